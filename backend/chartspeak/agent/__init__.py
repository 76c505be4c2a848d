"""Turns a sentence into tool calls, by the grammar or else by a model."""
