"""Applies the rules in `rules/` to a sentence's words."""
