"""The text that leans a recogniser towards our words."""

from collections.abc import Sequence

MAX_NAMES = 12

_VOCABULARY = (
    "Pull up the chart. Add RSI, MACD, VWAP, EMA, SMA, ATR, Bollinger bands, stochastic, Heikin Ashi. "
    "Draw support, mark resistance."
)


def prompt_for(names: Sequence[str]) -> str:
    """It holds no number: digits in a prompt pull what is heard towards their shape."""
    return f"{', '.join(names[:MAX_NAMES])}. {_VOCABULARY}" if names else _VOCABULARY
