"""Finding a given text's syllables in the network's outputs."""
