"""The API, one module for each family of paths."""
