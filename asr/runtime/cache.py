"""Moved to `lexicons.support.cache`; goes once its last user has followed."""

from lexicons.support.cache import cache_folder  # noqa: F401
