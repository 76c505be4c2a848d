"""Judges cases by the chart that their sentences leave. docs/things-to-say.md describes the files."""

import json
import secrets
from collections import Counter
from pathlib import Path

from chartspeak.formulas.charted import configure

SETS = sorted(Path(__file__).parent.glob("*.jsonl"))
FRESH_CHART = {"interval": "auto", "style": "candles", "scale": "linear", "compare": [], "drawings": []}


def cases_in(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines() if line.strip()]


def _indicator(text):
    name, _, period = text.partition(":")
    return name, int(period) if period else configure(name).period


def _drawing(kind, prices):
    prices = [round(float(price), 10) for price in prices]
    return kind, sorted(prices) if kind == "fibonacci" else prices


def _as_labelled(fields):
    return fields | {
        "indicators": sorted(map(_indicator, fields["indicators"])),
        "compare": sorted(fields["compare"]),
        "drawings": sorted(
            _drawing(kind, prices) for kind, *prices in (d.split(":") for d in fields["drawings"])
        ),
    }


def _as_shown(chart):
    return {field: chart[field] for field in ("symbol", "timeframe", "interval", "style", "scale")} | {
        "indicators": sorted((item["indicator"], item["period"]) for item in chart["indicators"]),
        "compare": sorted(chart["compare"]),
        "drawings": sorted(
            _drawing(item["type"], [point["price"] for point in item.get("points", [item])])
            for item in chart["drawings"]
        ),
    }


async def judge(case, say):
    """The verdict, and a line about it. `say(sentence, session, **fields)` gives a turn's response."""
    context = {"symbol": "AAPL", "timeframe": "1Y", "indicators": []} | case.get("start", {})
    chart, goal = _as_labelled(FRESH_CHART | context), _as_labelled(FRESH_CHART | context | case["expect"])
    if "interval" in case["expect"] and "timeframe" not in case["expect"]:
        del goal["timeframe"]
    session, moved, replies = secrets.token_hex(8), [], []
    for sentence in case["say"]:
        reply = await say(sentence, session, **({} if moved else {"chart_context": context}))
        before, chart = chart, _as_shown(reply["chart_state"])
        moved.append(chart != before)
        replies.append(" ".join(reply["chart_commands"]) or reply["text"][:50])
    reached = goal.items() <= chart.items()
    if case["kind"] == "hold":
        verdict = "right" if reached else "wrong"
    elif not any(moved):
        verdict = "declined"
    else:
        verdict = "right" if reached else "wrong" if all(moved) else "partial"
    return verdict, f"{verdict}: {case['say']} gave {replies}; wanted {case['expect']}"


async def score(path, say):
    """How many cases ended each way, and a line for each that is not right."""
    judged = [await judge(case, say) for case in cases_in(path)]
    return Counter(verdict for verdict, _ in judged), [line for verdict, line in judged if verdict != "right"]
