"""Numbers from digits to the characters that are said, and back."""
