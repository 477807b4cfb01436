"""A model folder, and running its acoustic network."""

DEFAULT_MODEL = "zh-base"
