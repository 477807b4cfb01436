import pytest

from lexicons.errors import ToneasrError
from lexicons.language import get_language
from lexicons.nearest import nearest_of, read_nearest
from lexicons.tibetan.rules import DATA

BO = get_language("bo")
BUNDLED = (DATA / "nearest.txt").read_text(encoding="utf-8")


def test_tibetan_names_its_nearest_mandarin_sounds_and_mandarin_names_none():
    nearest = nearest_of(BO)
    assert (nearest.language, nearest.phones["ʈʂ"], nearest.contours["F"]) == (
        "zh",
        ("zh",),
        ("4",),
    )
    assert nearest_of(get_language("zh")) is None


def test_a_map_reads_the_same_as_an_editor_saves_it(tmp_path):
    path = tmp_path / "nearest.txt"
    path.write_bytes(BUNDLED.replace("\t", "  ").replace("\n", " \r\n").encode("utf-8-sig"))
    assert read_nearest(path, BO) == BO.nearest


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("ʈʂ\tzh\n", "ʈʂ\tdr\n", r':\d+: "dr" is not a phone of "zh"'),
        ("phone\tʈʂ\tzh\n", "", 'the phone "ʈʂ" has no line'),
        ("ʈʂ\tzh\n", "ʈʂ\n", "a sound, and its nearest ones"),
        ("language\tzh\n", "", 'expected "language"'),
    ],
)
def test_a_mistake_in_a_map_is_named(tmp_path, old, new, message):
    path = tmp_path / "nearest.txt"
    path.write_text(BUNDLED.replace(old, new), encoding="utf-8")
    with pytest.raises(ToneasrError, match=message):
        read_nearest(path, BO)
