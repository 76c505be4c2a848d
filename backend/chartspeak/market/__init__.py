"""Symbols and their prices, from live feeds, files or the demo."""
