"""Answers that run no tool."""

from chartspeak.core.words import capitalized, listed
from chartspeak.formulas.charted import row_of
from chartspeak.formulas.indicators import INDICATORS
from chartspeak.formulas.named import NAMED
from chartspeak.language.examples import TOPICS
from chartspeak.language.outcomes import Halt, Response, decline
from chartspeak.language.values import Formula, Indicators
from chartspeak.sessions.conversation import Choice

_PLAN = '"long at 252, stop 246.50, target 2R, risk $500"'

_ANSWERS = {
    "help": " ".join(
        [*(f"{topic}: “{first}”." for topic, (first, *_) in TOPICS.items()), "“Undo” takes back a sentence."]
    ),
    "indicators": (
        f"I have {listed([row.title for row in INDICATORS.values()])}, and any formula of your own."
    ),
    "greeting": 'Hello. Name a symbol, or say "help".',
    "thanks": "You're welcome.",
    "nothing": "Nothing has changed.",
    "dated_notes": "I find notes by symbol or by words, not by date. Open Notes to see their dates.",
    "volume": "Volume is always shown under the bars, where the source has it.",
}
_REFUSALS = {
    "order": f"I never send orders. To draw a trade and size it, say {_PLAN}.",
    "plan": f"No order is ever sent. A plan needs an entry, a stop, and a target or a risk, as in {_PLAN}.",
    "no_data": "I have prices and volume alone: no company accounts, options, order books or positions.",
    "not_a_price": "A price must be a finite number above zero.",
    "side": f"Long or short? Say which, as in {_PLAN}.",
}


def reply(topic: str) -> Halt:
    choices = tuple(Choice(label=first, sentence=first) for first, *_ in TOPICS.values() if topic == "help")
    return Halt(
        Response(_ANSWERS[topic], choices) if topic in _ANSWERS else Response(_REFUSALS[topic], refused=True)
    )


def definition(about: Indicators | Formula) -> Halt:
    """One line on what an indicator or a named condition is."""
    if isinstance(about, Formula):
        named, title = NAMED.get(about.text), about.text.replace("_", " ").capitalize()
        return Halt(
            Response(
                f"{title} here means {named.formula}."
                if named
                else f"{title} is the candle pattern as TA-Lib defines it."
            )
        )
    if about.partial or about.periods or about.unit or about.source:
        return decline()
    row = row_of(about.name or "SMA")
    now = [Choice(label="Its value now", sentence=f"what is the {row.words[0]}?")] * (not about.is_average)
    return Halt(Response(f"{capitalized(row.words[0])} ({row.title}): {row.about}", tuple(now)))
