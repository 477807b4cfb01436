import random
import subprocess
import sys
from itertools import islice

import pytest

from egs.benchmarks import everyday_text, expected_tones
from lexicons.language import get_language
from lexicons.mandarin.dictionary import Costs, bundled
from lexicons.mandarin.syllables import PHONES, base_of, characters_covered

zh = get_language("zh")


@pytest.fixture(scope="module")
def common():
    return [entry.word for entry in islice(zh.vocabulary(), 3000)]


def test_the_phone_lists_share_no_symbol():
    symbols = [*zh.onsets, *zh.rimes, *zh.codas]
    assert len(set(symbols)) == len(symbols)


def test_every_bundled_reading_fits_its_word_and_the_syllable_table():
    for word, _, _, readings, _ in islice(bundled(), 0, None, 7):
        assert sum(readings.values()) == pytest.approx(1, abs=0.03)
        for sounds in map(str.split, readings):
            assert characters_covered(sounds) == len(word)
            assert PHONES.keys() >= set(map(base_of, sounds))


def test_words_have_a_part_of_speech_and_a_class(common):
    tags = {word.text: (word.pos, word.function) for word in common}
    assert tags["的"] == ("uj", True)
    assert tags["学校"] == ("n", False)


def test_whatever_sandhi_gives_is_a_variant_that_allows_the_next_word(common):
    chooser = random.Random(0)
    changeable = [word for word in common if set(word.text) & set("一不个很好")]
    for _ in range(3000):
        words = [chooser.choice(chooser.choice([common, changeable])) for _ in range(3)]
        for word, said, after in zip(words, zh.sandhi(words), words[1:], strict=False):
            contours = tuple(one.contour for one in said.syllables)
            following = after.syllables[0].citation
            assert any(
                variant.contours == contours and following in (variant.before or zh.tones)
                for variant in zh.variants(word)
            ), [one.text for one in words]


def test_the_cut_with_the_least_cost_wins_over_the_longest_first_word():
    costs = Costs({}, {"研究": 5.0, "研究生": 8.0, "生命": 5.0, "命": 9.0})
    assert costs.cut("研究生命") == ["研究", "生命"]


def test_toned_readings_and_sandhi_load_no_dictionary():
    script = (
        "import sys; from lexicons.language import get_language;"
        "from lexicons.mandarin.dictionary import bundled; zh = get_language('zh');"
        "zh.sandhi(zh.pronounce('你好', 'nǐhǎo') + zh.pronounce('WiFi', 'wai1 fai1'));"
        "print(bundled.cache_info().currsize, 'opencc' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "0 False\n"


def test_expected_tones_agree_with_peoples_pinyin(shared_data):
    rows = expected_tones.rows(shared_data / "zh" / "baker" / "dev.tsv")
    pairs = [
        p for text, said in rows for p in expected_tones.pairs(said, expected_tones.ours(text))
    ]
    assert sum(ours[-1] == theirs[-1] for theirs, ours in pairs) / len(pairs) >= 0.96


def test_sentences_that_were_once_wrong_stay_right(shared_data):
    outcomes = everyday_text.outcomes(shared_data / "zh" / "reference" / "failing-text.tsv")
    assert [text for _, text, _, is_right in outcomes if not is_right] == []
