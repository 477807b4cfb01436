"""Build lexicons/mandarin/data/regional.txt.gz: CC-CEDICT's Taiwan and colloquial readings.

python -m egs.mandarin.build_regional [--data ../shared/data]
"""

import re
from collections import defaultdict
from pathlib import Path

from egs.mandarin.data import arguments, write_data
from egs.mandarin.sources import CEDICT_LINE, citation_sounds, is_word
from lexicons.support.textfile import read_lines

OTHER = re.compile(r"(?:^|/)(?:Taiwan|also|colloquial|coll\.) pr\. \[(.*?)\]([^/]*)")


def build(cedict: Path) -> str:
    """A character's other tone holds in all its words, unless a remark ties it to one sense.

    That of a name, such as 法 for France, holds in the names that start with it.
    """
    tones, of_names, readings = defaultdict(str), {}, defaultdict(list)
    for match in filter(None, map(CEDICT_LINE.match, read_lines(cedict))):
        word, pinyin, senses = match.groups()
        if (
            not is_word(word)
            or word == "一"
            or not (usual := citation_sounds(word, pinyin.lower()))
        ):
            continue
        is_name = pinyin[0].isupper()
        if is_name and (first := of_names.get(word[0] + usual[0])):
            readings[word].append(" ".join([first, *usual[1:]]))
        for other, remark in OTHER.findall(senses):
            if not (sounds := citation_sounds(word, other.lower())):
                continue
            if len(word) > 1 or remark:
                readings[word].append(" ".join(sounds))
            elif is_name:
                of_names[word + usual[0]] = sounds[0]
            else:
                tones[word + usual[0]] += sounds[0][-1]
    table = tones | {word: "|".join(dict.fromkeys(listed)) for word, listed in readings.items()}
    return "".join(f"{key}\t{value}\n" for key, value in sorted(table.items()))


if __name__ == "__main__":
    data, _ = arguments(__doc__)
    write_data("regional.txt.gz", build(data / "reference" / "cc-cedict.txt.xz"))
