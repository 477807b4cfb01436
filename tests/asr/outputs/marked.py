"""Results whose verdicts don't depend on how sure the examiner must be."""

from dataclasses import replace

from tests.asr.tones.acted import analyse


def marked(script, text):
    """As `analyse`, but every tone that isn't right is wrong."""

    def sure(syllable):
        if syllable.verdict not in ("unsure", "wrong"):
            return syllable
        return replace(syllable, verdict="wrong", reason="it fell")

    result = analyse(script, text)
    words = (replace(word, syllables=tuple(map(sure, word.syllables))) for word in result.words)
    return replace(result, words=tuple(words))
