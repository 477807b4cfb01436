"""Finding which layers of a pretrained encoder know tone."""
