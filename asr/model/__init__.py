"""A model folder, and running its acoustic network."""
