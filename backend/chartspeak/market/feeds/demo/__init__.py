"""Simulated prices for any symbol in the directory: the same for the same times, in any process."""
