"""Keeps what a session has priced on the same split basis as its prices."""
