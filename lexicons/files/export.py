"""Writing entries as Kaldi, k2 and Montreal Forced Aligner dictionaries."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from math import exp
from typing import NamedTuple

from lexicons.errors import ToneasrError
from lexicons.language import Language
from lexicons.words import Entry


class Pronunciation(NamedTuple):
    word: str
    phones: tuple[str, ...]  # the rime has its contour appended
    probability: float  # 1 for a word's likeliest
    rimes: tuple[tuple[str, str], ...] = ()  # each rime apart from its contour


def pronunciations(
    entries: Iterable[Entry], language: Language, sandhi: bool = False
) -> list[Pronunciation]:
    """Each word as said alone and, with `sandhi`, as its neighbours can change it."""
    found: dict[str, dict[tuple[str, ...], float]] = {}
    rimes: dict[tuple[str, ...], tuple[tuple[str, str], ...]] = {}
    for entry in entries:
        word = entry.word
        patterns = [([one.contour for one in word.syllables], 0.0)]
        if sandhi:
            patterns += [(list(one.contours), one.log_prob) for one in language.variants(word)]
        scores = found.setdefault("_".join(word.text.split()), {})
        for contours, log_prob in patterns:
            phones = tuple(
                phone + contour if place == 1 else phone
                for one, contour in zip(word.syllables, contours, strict=True)
                for place, phone in enumerate(one.phones)
            )
            rimes[phones] = tuple(
                zip((one.phones[1] for one in word.syllables), contours, strict=True)
            )
            scores[phones] = max(entry.weight * exp(log_prob), scores.get(phones, 0.0))
    return [
        Pronunciation(word, phones, score / max(scores.values()), rimes[phones])
        for word, scores in found.items()
        for phones, score in scores.items()
    ]


def _text(lines: Iterable[str]) -> str:
    return "".join(f"{line}\n" for line in lines)


def _lexicon(listed: Iterable[Pronunciation], separator: str = " ") -> str:
    return _text(f"{word}{separator}{' '.join(phones)}" for word, phones, *_ in listed)


def _lexiconp(listed: Iterable[Pronunciation]) -> str:
    return _text(
        f"{word} {max(probability, 1e-4):.4f} {' '.join(phones)}"
        for word, phones, probability, _ in listed
    )


def _phones(listed: Iterable[Pronunciation]) -> list[str]:
    return sorted({phone for one in listed for phone in one.phones})


def _kaldi(listed: Sequence[Pronunciation]) -> dict[str, str]:
    """A `dict` folder for prepare_lang.sh.

    A rime's tones share a line, and so a tree root. A question for each tone can then part them.
    """
    parts = {rime + contour: (rime, contour) for one in listed for rime, contour in one.rimes}
    roots: dict[str, list[str]] = {}
    tones: dict[str, list[str]] = {"silence": ["sil", "spn"]}
    for phone in _phones(listed):
        root, contour = parts.get(phone, (phone, ""))
        roots.setdefault(root, []).append(phone)
        tones.setdefault(contour, []).append(phone)
    everything = [Pronunciation("<unk>", ("spn",), 1.0), *listed]
    return {
        "lexicon.txt": _lexicon(everything),
        "lexiconp.txt": _lexiconp(everything),
        "nonsilence_phones.txt": _text(map(" ".join, roots.values())),
        "silence_phones.txt": "sil\nspn\n",
        "optional_silence.txt": "sil\n",
        "extra_questions.txt": _text(map(" ".join, tones.values())),
    }


def _kaldi_with_probabilities(listed: Sequence[Pronunciation]) -> dict[str, str]:
    files = _kaldi(listed)
    return {"lexiconp.txt": files.pop("lexiconp.txt")} | files


def _k2(listed: Sequence[Pronunciation]) -> dict[str, str]:
    """The text files of an icefall `lang` folder."""
    everything = [Pronunciation("<UNK>", ("SPN",), 1.0), *listed]
    marked = list(_disambiguated(everything))
    marks = sorted({"#0", *(p for p in _phones(marked) if p[0] == "#")}, key=lambda p: int(p[1:]))
    words = sorted({one.word for one in everything})
    return {
        "lexicon.txt": _lexicon(everything),
        "lexicon_disambig.txt": _lexicon(marked),
        "tokens.txt": _numbered(["<eps>", "SIL", *_phones(everything), *marks]),
        "words.txt": _numbered(["<eps>", *words, "#0", "<s>", "</s>"]),
    }


def _numbered(symbols: Iterable[str]) -> str:
    return _text(f"{symbol} {number}" for number, symbol in enumerate(symbols))


def _disambiguated(listed: Sequence[Pronunciation]) -> Iterator[Pronunciation]:
    """End homophones and prefixes with #1, #2 and so on, so that the transducer determinises."""
    counts = Counter(one.phones for one in listed)
    prefixes = {phones[:end] for phones in counts for end in range(1, len(phones))}
    used: Counter[tuple[str, ...]] = Counter()
    for one in listed:
        if counts[one.phones] > 1 or one.phones in prefixes:
            used[one.phones] += 1
            one = one._replace(phones=(*one.phones, f"#{used[one.phones]}"))
        yield one


def _mfa(listed: Sequence[Pronunciation]) -> dict[str, str]:
    return {"lexicon.dict": _lexicon(listed, "\t")}


Exporter = Callable[[Sequence[Pronunciation]], dict[str, str]]
EXPORTERS: dict[str, Exporter] = {
    "kaldi": _kaldi,
    "lexiconp": _kaldi_with_probabilities,
    "k2": _k2,
    "mfa": _mfa,
}


def exporter(format: str) -> Exporter:
    """A function that gives the text of each of the format's files by name, the lexicon first."""
    if format not in EXPORTERS:
        raise ToneasrError(f'unknown export format "{format}": choose from {", ".join(EXPORTERS)}')
    return EXPORTERS[format]
