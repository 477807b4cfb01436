"""Units learned by sentencepiece: phones merged into pieces, up to whole toned syllables."""

import io
from collections import Counter
from collections.abc import Iterable, Sequence

from asr.units import TonedUnits, Units, toned, toned_inventory
from lexicons.language import Language
from lexicons.words import Syllable

_FIRST_LETTER = 0x4E00  # sentencepiece merges characters, so each toned phone stands in as one


class PieceUnits(TonedUnits):
    """Every phone stays a unit, so syllables that training lacked can still be spelled."""

    @classmethod
    def learn(cls, language: Language, syllables: Iterable[Syllable], size: int) -> Units:
        import sentencepiece

        phones = toned_inventory(language)
        letters = {phone: chr(_FIRST_LETTER + number) for number, phone in enumerate(phones)}
        counts = Counter("".join(letters[p] for p in toned(s.phones, s.contour)) for s in syllables)
        model = io.BytesIO()
        sentencepiece.SentencePieceTrainer.train(
            sentence_iterator=counts.elements(),
            model_writer=model,
            model_type="bpe",
            vocab_size=max(size, len(phones)) + 3,
            hard_vocab_limit=False,
            character_coverage=1.0,
            normalization_rule_name="identity",
            add_dummy_prefix=False,
            minloglevel=2,
        )
        learned = sentencepiece.SentencePieceProcessor(model_proto=model.getvalue())
        pieces = [learned.id_to_piece(number) for number in range(3, learned.vocab_size())]
        merged = [" ".join(phones[ord(c) - _FIRST_LETTER] for c in p) for p in pieces if p[1:]]
        return cls(phones + merged[: max(size - len(phones), 0)])

    def spell(self, phones: Sequence[str], contour: str) -> tuple[int, ...]:
        """By longest match, so that decoding needs only the list of symbols."""
        left, units = toned(phones, contour), []
        while left:
            length = next(n for n in range(len(left), 0, -1) if " ".join(left[:n]) in self._numbers)
            units.append(self._numbers[" ".join(left[:length])])
            left = left[length:]
        return tuple(units)
