"""Merging the sources' readings, and composing them for words that no source reads."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate, pairwise
from pathlib import Path

from pypinyin.phrases_dict import phrases_dict
from pypinyin.pinyin_dict import pinyin_dict
from pypinyin_dict.pinyin_data import ktghz2013

from egs.mandarin import sources
from egs.mandarin.sources import Sounds
from lexicons.mandarin.dictionary import GUESSED, HINTED, LISTED, SURE, Record
from lexicons.mandarin.entries import dictionary_word
from lexicons.mandarin.polyphones import by_rule
from lexicons.mandarin.sandhi import sandhi, spoken_alone
from lexicons.mandarin.syllables import PHONES, base_of, sound_of, spell_out
from lexicons.support.textfile import read_lines

PARTICLES = "的了着们么吗呢吧啊"
ALWAYS_NEUTRAL = PARTICLES + "得地不子头"  # where a source says so; other neutrals are optional
BY_GRAMMAR = "只还都种为谁这那哪和中大说看要会没"
COMPLEMENTS = "来去上下里面边个过住到开出起是得儿"
# CC-CEDICT gives these only a neutral tone, but careful speakers mostly say them in full.
OPTIONAL = re.findall(
    "..",
    "多少任务说道土地力量女人书记别人太阳势力夫人态度说法开通味道小姐照顾不了情形大人道理逻辑好处言语尺寸"
    "教训粒子温和讲究利害应付大王年份得罪老公神父冷战穿着价钱势头口音报酬下水相公方丈跟前延误牡丹近乎公道"
    "把手琉璃迷惑弥撒摸索松散仁义宽敞款式下场大意德行啊哟执事篇幅天呀帅气用处份量拍打当头虾子操持咚咚槟榔"
    "熟识受用咖哩益处眉目端详估量用钱灌肠坏处难处日头枇杷活路节气标致拜拜孝道丧气憨厚气数私房度数回回利得"
    "到了中的天哪妈咪蓬蓬拉手哪吒",
)
NUMERAL = "[一二两三四五六七八九十百千万]"
NAMES = ("nr", "ns", "nt", "nz")


class Readings:
    def __init__(self, reference: Path, tags: dict[str, str]) -> None:
        self._tags = tags
        self.corrections = sources.corrections()
        self.cedict, self.names = sources.cedict(reference / "cc-cedict.txt.xz")
        self.phrases = sources.phrases(phrases_dict)
        self.neutral = set(read_lines(reference / "neutral-tone-words.txt"))
        self.neutral |= {word for word in self.cedict if self._is_only_light(word)}
        self._take_erhua = {
            one.text[0]
            for word, listed in self.cedict.items()
            for one in spell_out(word, listed[0])
            if len(one.text) == 2
        }
        self.characters = self._characters()
        listed = {*self.cedict, *self.phrases, *self.corrections, *self.neutral}
        self.words = {word: self._merged(word) for word in sorted(listed) if len(word) > 1}
        self._in_compounds = defaultdict(Counter)  # by character, and whether it ends the word
        for word, (best, *_) in self.words.items():
            for place, one in enumerate(spell_out(word, best), 1):
                self._in_compounds[one.text, place == len(best)][one.base + one.citation] += 1

    def said(self, word: str, pos: str, parts: list[str], hint: Sounds) -> tuple[list[str], str]:
        """The readings of `word` as spoken alone, and how sure each character's first one is.

        `parts` are listed words that spell it, and `hint` is its reading in a noisier source.
        """
        if len(word) == 1:
            return [" ".join(sounds) for sounds in self.characters[word]], ""
        if word in self.words:
            listed, origins = self.words[word], self._origins(word)
            if (
                pos == "v" and len(word) == 3 and word[1:] in self.neutral and word[1:] in parts
            ):  # 打哈欠
                listed = [(*listed[0][:-2], *self.words[word[1:]][0]), *listed]
        else:
            sounds, origins = self._composed(
                word, pos, parts, hint if len(hint) == len(word) else ()
            )
            listed = [sounds]
        origins = "".join(
            origin if len(self.characters[character]) > 1 else SURE
            for character, origin in zip(word, origins, strict=True)
        )
        said = dict.fromkeys(_inflected(word, parts, self._curled(word, pos, s)) for s in listed)
        return list(said), origins.rstrip(SURE)

    def is_idiom(self, word: str) -> bool:
        """Of a word that jieba takes for a number. CC-CEDICT lists 十万八千里, but no amounts."""
        looks_like_one = len(word) > 2 and re.search(f"{NUMERAL}点?{NUMERAL}", word)
        is_one = re.fullmatch(f"第.*|{NUMERAL}+(?:[日点岁年条吨多]|年代|世纪|月份?)|.*分之.*", word)
        return bool(looks_like_one and not is_one and word in self.cedict)

    def _is_only_light(self, word: str) -> bool:
        """Whether CC-CEDICT gives a word of two syllables a neutral tone, and no other reading."""
        is_light = all(len(one) == 2 and one[1][-1] == "5" for one in self.cedict[word])
        return len(word) == 2 and is_light and word[1] not in COMPLEMENTS and word not in OPTIONAL

    def _curled(self, word: str, pos: str, sounds: Sounds) -> Sounds:
        """Some sources spell a final erhua as a syllable of its own, as in 那会儿."""
        if len(sounds) < 2 or word[-1] != "儿" or sounds[-1] not in ("er2", "er5"):
            return sounds
        is_a_child = any(
            one[-1] == "er2" for end in (word, word[-2:]) for one in self.cedict.get(end, ())
        )
        is_name = pos.startswith(NAMES) and not {word[-2:], word[:-1]} & self.cedict.keys()
        is_name = is_name and word[0] != "小"
        base = base_of(sounds[-2])
        if is_a_child or is_name or word[-2] not in self._take_erhua or f"{base}r" not in PHONES:
            return sounds
        return (*sounds[:-2], f"{base}r{sounds[-2][len(base) :]}")

    def _characters(self) -> dict[str, list[Sounds]]:
        standard = sources.characters(ktghz2013.pinyin_dict)
        found = {}
        for character, (usual, *_) in sources.characters(pinyin_dict).items():
            listed = [*standard.get(character, []), *self.cedict.get(character, [])]
            listed = sorted(listed, key=lambda sounds: sounds != usual) or [usual]
            found[character] = self.corrections.get(character) or list(dict.fromkeys(listed))
        return found

    def _merged(self, word: str) -> list[Sounds]:
        if word in self.corrections:
            return self.corrections[word]
        found = list(self.cedict.get(word, []))
        if other := self.phrases.get(word):
            found.insert(0 if other in found and "5" not in "".join(found[0]) else 1, other)
        found = found or [tuple(self.characters[one][0][0] for one in word)]
        if word in self.neutral:
            light = [sounds for sounds in found if any(one[-1] == "5" for one in sounds)]
            found.insert(0, light[0] if light else (*found[0][:-1], found[0][-1][:-1] + "5"))
        elif not any(word[at : at + 2] in self.neutral for at in range(len(word) - 1)):
            found.insert(0, tuple(self._with_full_tones(word, found[0])))
        return list(dict.fromkeys(found))

    def _with_full_tones(self, word: str, sounds: Sounds) -> Iterator[str]:
        """Careful speech gives most optional neutrals their tones. 个 keeps its for sandhi."""
        other = self.phrases.get(word, ())
        syllables = spell_out(word, sounds)
        for place, (one, sound) in enumerate(zip(syllables, sounds, strict=True)):
            repeats = place and syllables[place - 1].text == one.text
            options = [
                *other[place : place + 1],
                *(s for (s,) in self.characters.get(one.text, [])),
            ]
            full = next((s for s in options if s[:-1] == one.base and s[-1] != "5"), None)
            if one.citation != "5" or not full or one.text in ALWAYS_NEUTRAL or repeats:
                yield sound
            else:
                yield f"{full}5" if one.text == "个" else full

    def _origins(self, word: str) -> str:
        """A character is sure if it has one full tone here. In a name, both sources must agree."""
        if word in self.corrections or word in self.neutral:
            return SURE * len(word)
        heard = [{s for s in column if s[-1] != "5"} for column in _columns(word, self.words[word])]
        trusted = word not in self.names or word in self.phrases
        return "".join(SURE if trusted and len(sounds) <= 1 else LISTED for sounds in heard)

    def _composed(self, word: str, pos: str, parts: list[str], hint: Sounds) -> tuple[Sounds, str]:
        sounds, origins = [], ""
        sentence = [self._record(part) for part in parts]
        for index, part in enumerate(parts):
            start = len(origins)
            curled = f"{base_of(sounds[-1])}r" if sounds else ""
            if part == "儿" and curled in PHONES and not pos.startswith(NAMES):
                sounds[-1] = curled + sounds[-1][len(curled) - 1 :]
                origins += SURE
            elif len(part) == 1:
                sound, origin = self._character(word, start, pos, hint)
                is_phrase = origin == GUESSED and part in BY_GRAMMAR and not pos.startswith(NAMES)
                if is_phrase and (ruled := by_rule(sentence, index)):
                    sound, origin = ruled, SURE
                sounds.append(sound)
                origins += origin
            else:
                span = hint[start : start + len(part)]
                is_whole = span in self.words[part] and "5" not in "".join(self.words[part][0])
                sounds += span if is_whole and "5" not in "".join(span) else self.words[part][0]
                origins += self._origins(part)
        return tuple(sounds), origins

    def _record(self, word: str) -> Record:
        readings = {" ".join(sounds): 1.0 for sounds in self.characters.get(word, [])}
        return Record(word, 0.0, self._tags.get(word, "n"), readings)

    def _character(self, word: str, place: int, pos: str, hint: Sounds) -> tuple[str, str]:
        character, ends = word[place], place == len(word) - 1
        options = [sounds[0] for sounds in self.characters[character]]
        if character in "一不" or (
            place and character in PARTICLES and word[place - 1] not in "不得"
        ):
            return options[0], SURE
        if character == "个":
            return "ge45" if place else "ge4", SURE
        if character == "子" and ends and not pos.startswith("nr"):
            return "zi5", SURE
        if hint and hint[place] in options and (hint[place][-1] != "5" or character in "得地"):
            return hint[place], HINTED
        full = [one for one in options if one[-1] != "5" or (place and character == "得")]
        best = max(full or options, key=self._in_compounds[character, ends].__getitem__)
        if ends and word == character * 2 and pos == "v":
            return f"{best[: len(base_of(best)) + 1]}5", SURE
        return best, GUESSED


def _columns(word: str, readings: list[Sounds]) -> Iterator[tuple[str, ...]]:
    """The sounds that the readings give each character."""
    rows = ([sound_of(one) for one in spell_out(word, s) for _ in one.text] for s in readings)
    return zip(*rows, strict=True)


def _inflected(word: str, parts: list[str], sounds: Sounds) -> str:
    """Sandhi inside each part of several characters, then between the parts."""
    whole = dictionary_word(word, sounds, "")
    edges = pairwise(accumulate(map(len, parts), initial=0))
    cuts = {edge for start, end in edges if end - start > 1 for edge in (start, end)}
    pieces, place = [[]], 0
    for one in whole.syllables:
        if place in cuts - {0}:
            pieces.append([])
        pieces[-1].append(one)
        place += len(one.text)
    words = [
        replace(whole, syllables=spoken_alone(tuple(piece)), pos="m" * (piece[-1].text == "十"))
        for piece in pieces
    ]
    return " ".join(sound_of(one) for piece in sandhi(words) for one in piece.syllables)
