"""Answers that run no tool."""

from chartspeak.language.outcomes import Halt, Response

_PLAN = '"long at 252, stop 246.50, target 2R, risk $500"'

_ANSWERS = {
    "help": (
        'Name a symbol, a timeframe or an indicator, or all three: "Tesla, six months, RSI". I also draw '
        '("support at 180", "mark the key levels"), compare ("Apple versus Microsoft"), plan trades, '
        'set alerts ("alert me above 250") and keep a watchlist. "Undo" takes back a sentence.'
    ),
    "indicators": (
        "I have RSI, MACD, SMA, EMA, Bollinger bands, stochastic, ATR, OBV, VWAP and ADX by name, "
        "and more under Indicators."
    ),
    "greeting": 'Hello. Name a symbol, or say "help".',
    "thanks": "You're welcome.",
    "nothing": "Nothing has changed.",
    "volume": "Volume is always shown under the bars, where the source has it.",
}
_REFUSALS = {
    "order": f"I never send orders. To draw a trade and size it, say {_PLAN}.",
    "plan": f"No order is ever sent. A plan needs an entry, a stop, and a target or a risk, as in {_PLAN}.",
    "not_a_price": "A price must be a finite number above zero.",
    "unknown_indicator": f"I cannot add that one by name. {_ANSWERS['indicators']}",
}
COURTESIES = ("greeting", "thanks")
"""Answered when they stand alone, and passed over beside a request."""


def reply(topic: str) -> Halt:
    return Halt(Response(_ANSWERS[topic]) if topic in _ANSWERS else Response(_REFUSALS[topic], refused=True))
