"""The text that biases a recogniser towards our words."""

import re
from collections.abc import Sequence

_NAMES_CHARACTERS = 120  # Each token of the prompt adds to the wait.
_ECHO_WORDS = 4

# It reads as speech, which works better than a list. It has no numbers, which would pull prices their way.
_VOCABULARY = (
    "Go to chart. Pull up stochastic, Bollinger, Heikin Ashi, log scale. Add VWAP, EMA, MACD, SMA, RSI. "
    "Scan oversold, backtest drawdown. Put a line, draw support, mark resistance."
)


def prompt_for(names: Sequence[str]) -> str:
    listed = f"{', '.join(names)}, "[:_NAMES_CHARACTERS].rpartition(", ")[0]
    return f"{listed}. {_VOCABULARY}" if listed else _VOCABULARY


def echoes(prompt: str, words: str) -> bool:
    """Whether the recogniser, unable to make the speech out, has recited the prompt instead."""
    return not _runs(prompt).isdisjoint(_runs(words))


def _runs(text: str) -> set[tuple[str, ...]]:
    words = re.findall(r"\w+", text.lower())
    return {tuple(words[i : i + _ECHO_WORDS]) for i in range(len(words) - _ECHO_WORDS + 1)}
