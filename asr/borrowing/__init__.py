"""Hearing a language that has no model of its own, through the network of another."""
