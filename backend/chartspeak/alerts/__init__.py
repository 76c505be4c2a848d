"""Checks alert rules against prices, fires each once, and delivers it."""
