import pytest

from lexicons.language import get_language
from lexicons.words import Entry


@pytest.mark.parametrize(
    ("text", "tones"),
    [
        ("ma", "R"),
        ("nyi ma", "LH"),
        ("ma thub", "HF"),
        ("dgos pa", "LH"),
        ("dgos pa chen po yod", "LH HH L"),
        ("nga la dgos pa med", "R 0 LH L"),
        ("nga 'gro dgos pa red", "R R R 0 L"),
        ("tshod lta", "HH"),
        ("tshod lta byed", "HH L"),
        ("khos tshod lta dgos", "F F H R"),
        ("bzhin", "R"),
        ("nya khrab", "LF"),
        ("ka kha", "HH"),
        ("re ba", "LH"),
        ("rgya gar", "LR"),
        ("nga", "R"),
        ("ngas", "L"),
        ("dgos", "R"),
        ("mig", "F"),
        ("nga dang khyod", "R R F"),
    ],
)
def test_the_papers_examples(units, text, tones):
    assert units(text) == tones


@pytest.mark.parametrize(
    ("text", "tones"),
    [
        ("mi 'dug", "LF"),
        ("mi che", "HH"),
        ("ma byung", "LR"),
        ("ma byas pa", "LF 0"),
        ("ma thub na", "HF 0"),
        ("bltas na", "HH"),
        ("chung na", "HH"),
        ("'gro skabs", "LF"),
        ("slebs dus", "HF"),
        ("bsgrub phyir", "LR"),
        ("byed kyi yod", "LH L"),
        ("'thung gi yin", "HH R"),
        ("lta gin", "HH"),
        ("byed rgyu", "LH"),
        ("byed rgyu'i", "LR"),
        ("byed rgyus", "LF"),
        ("byas pa", "L 0"),
        ("phyin pa'i", "H 0"),
        ("byung bas", "R 0"),
        ("byed bzhin", "L 0"),
        ("byed bzhin 'dug", "L 0 0"),
        ("'gro bzhin yod", "R 0 0"),
        ("slob sbyong byed kyi yod", "HH LH L"),
    ],
)
def test_constructions_and_prefabs(units, text, tones):
    assert units(text) == tones


@pytest.mark.parametrize(
    ("text", "tones"),
    [
        ("bod kyi", "L 0"),
        ("bod kyis", "L 0"),
        ("phyogs su", "F 0"),
        ("'og tu", "L 0"),
        ("lha sa nas", "HH 0"),
        ("nga ni", "R 0"),
        ("lags so", "L 0"),
        ("byung ngo", "R 0"),
        ("'tshal lam", "H 0"),
        ("yod dam", "L 0"),
        ("nas", "L"),  # barley
        ("kyi", "H"),  # named, as in a lesson
        ("nga'i so", "R H"),  # tooth
        ("kho su red", "H H L"),  # who
        ("'di lam red", "R R L"),  # road
    ],
)
def test_an_enclitic_is_toneless_only_where_it_can_lean(units, text, tones):
    assert units(text) == tones


def test_a_pause_blocks_sandhi(bo, units):
    assert units("ma/ thub") == "R F"
    assert [word.pause for word in bo.read("ང་འགྲོ། ཁོ་འདུག ཁོ").words] == [0, 1, 0, 1, 0]


@pytest.mark.parametrize(
    ("word", "readings"),
    [
        ("dgos pa", {("LH", ("se2",)), ("R0", ("se1", "se0"))}),
        ("tshod lta", {("HH", ("se2",)), ("FH", ("se1", "se1"))}),
        ("bzhin", {("R", ("se1",)), ("0", ("se0",))}),
        ("tshod lta byed", {("HHL", ("se2", "se1"))}),
    ],
)
def test_a_homograph_keeps_all_its_readings(bo, word, readings):
    found = {("".join(s.expected for s in w.syllables), w.se) for w in bo.pronounce(word)}
    assert found == readings


@pytest.mark.parametrize(
    "text", ["ma thub", "ma btang", "bltas na", "byed rgyus", "mi red", "bod kyi"]
)
def test_words_that_the_decoder_found_apart_get_the_same_tones(bo, text):
    apart = [bo.read(f"ni {syllable} yang").words[1] for syllable in text.split()]
    joined = [s for word in bo.sandhi(apart) for s in word.syllables]
    together = [s for word in bo.read(text).words for s in word.syllables]
    assert [s.contour for s in joined] == [s.contour for s in together]
    for word, syllable in zip(apart, joined, strict=True):
        assert (syllable.contour,) in [variant.contours for variant in bo.variants(word)]


def test_the_citation_baseline_has_the_same_phones_and_no_sandhi(bo):
    text = "nyi ma la ma thub"
    ours, plain = (
        [s for word in language.read(text).words for s in word.syllables]
        for language in (bo, get_language("bo-citation"))
    )
    assert [s.expected for s in plain] == list("RRRRF")
    assert [s.phones for s in plain] == [s.phones for s in ours]
    readings = get_language("bo-citation").pronounce("tshod lta")
    assert {"".join(s.expected for s in word.syllables) for word in readings} == {"FH"}


@pytest.mark.parametrize(
    ("text", "tones"),
    [
        ("deb klog na", "L HH"),
        ("deb klog dus", "L HF"),
        ("btang gar 'gro gi yin", "H 0 LH R"),
        ("gzhas gtong gi red", "L HH L"),
        ("ja ma 'thung", "R HH"),
        ("grong khyer na yod", "LR 0 L"),  # a common noun holds together, though khyer is a verb
        ("bla ma phebs", "HH F"),
    ],
)
def test_a_rare_word_does_not_swallow_half_of_a_construction(units, text, tones):
    assert units(text) == tones


def test_a_users_word_is_never_split_for_a_construction(bo, units):
    assert units("deb klog na", [Entry(word) for word in bo.pronounce("deb klog", "LF")]) == "LF 0"


@pytest.mark.parametrize(
    ("text", "tones"),
    [("yong ba'i bar du", "R 0 R 0"), ("slebs bar du", "F R 0"), ("'gro bar byed", "R 0 L")],
)
def test_bar_is_a_noun_after_a_genitive_or_before_a_case(units, text, tones):
    assert units(text) == tones


@pytest.mark.parametrize(
    ("text", "tones"),
    [
        ("bstan 'dzin lags kyi deb", "HH 0 0 L"),
        ("rgan lags kyi deb", "R 0 0 L"),
        ("a ma lags", "HH 0"),
        ("bla ma lags so", "HH L 0"),
    ],
)
def test_honorific_lags_leans_on_a_name(units, text, tones):
    assert units(text) == tones


@pytest.mark.parametrize(
    ("text", "tones"),
    [
        ("ma btang", "LR"),
        ("ma mthong", "HH"),
        ("'gro yag la", "LF 0"),
        ("bzhugs rogs gnang", "LF H"),
        ("yod tsang", "L 0"),
    ],
)
def test_rules_that_speech_settled(units, text, tones):
    assert units(text) == tones


@pytest.mark.parametrize(
    ("pos", "words"),
    [
        ("PRON", "ngas, khos, sus, nga'i"),
        ("DET", "des, 'dir"),
        ("ADJ", "yag po, tsha po, mtho po, dga' po, snying rje po"),
        ("NOUN", "rgyal po, grogs po, gzugs po, zhing las"),
    ],
)
def test_parts_of_speech(bo, pos, words):
    assert {word.pos for text in words.split(", ") for word in bo.read(text).words} == {pos}


def test_a_syllable_lists_the_other_tones_that_natives_use(bo):
    horse, enclitic, verb = (s for word in bo.read("rta la phebs").words for s in word.syllables)
    assert horse.also == ("F",)
    assert {enclitic.expected, *enclitic.also} == set(bo.tones)
    assert set(verb.also) == {"H", "0"}


def test_a_sentence_is_outlined_by_its_units(bo):
    words = bo.read("ཁོས་མ་ཐུབ་པ་རེད ok").words
    assert bo.writing.outline(words) == "khos[F] ma-thub[HF]+pa[0] red[L] ok"
