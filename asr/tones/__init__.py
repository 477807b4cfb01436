"""`tones`: what was heard in each syllable, beside what the text expects."""
