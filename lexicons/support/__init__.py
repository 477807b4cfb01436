"""Plumbing that every package shares: files and plug-ins."""
