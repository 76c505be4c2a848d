"""Symbols and their prices, from Yahoo, files or the demo."""
