"""The stored sentences, put to the grammar alone."""

import json
from datetime import date
from pathlib import Path

from chartspeak.language import Situation, Understood
from chartspeak.sessions.conversation import Exchange, ToolCall
from tests.language.situations import chart_of
from tests.utterances.scoring import cases_in

QUESTION_SETS = sorted((Path(__file__).parents[1] / "questions").glob("*.jsonl"))
QUESTIONS = [case for path in QUESTION_SETS for case in cases_in(path)]
LAST_BAR = date(2026, 7, 10)


def situation_of(grammar, symbol="AAPL", before=(), **settings):
    """As if the earlier sentences' calls had run. Their changes to the chart are left out."""
    situation = Situation(chart_of(symbol, **settings), LAST_BAR)
    for sentence in before:
        plan = grammar.understand(sentence, situation)
        calls = [ToolCall(**dict(call), ok=True, result={"id": "a1"}) for call in getattr(plan, "calls", ())]
        turn = Exchange(
            query=sentence, text="", model="grammar", request_id="r", timestamp=0, tool_calls=calls
        )
        situation = Situation(situation.chart, LAST_BAR, previous=turn)
    return situation


def calls_of(grammar, sentence, situation):
    """As JSON has them. None for a sentence that runs nothing."""
    plan = grammar.understand(sentence, situation)
    return (
        json.loads(json.dumps([[call.name, call.arguments] for call in plan.calls]))
        if isinstance(plan, Understood)
        else None
    )
