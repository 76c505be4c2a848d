"""Whole tool calls that a phrase spelled out, and steps through the history."""

from chartspeak.language.outcomes import decline, refuse
from chartspeak.language.planning import drawings
from chartspeak.language.planning.draft import Draft
from chartspeak.language.planning.view import timeframe_of
from chartspeak.language.replies import reply
from chartspeak.language.sense.requests import Request
from chartspeak.language.terms import Command, Duration, Lines, Question, Step, Symbol
from chartspeak.language.words.numbers import Number
from chartspeak.language.words.symbols import Mention

_MOST_STEPS = 20


def run(command: Command, request: Request, draft: Draft) -> None:
    arguments = {name: _plain(value, draft) for name, value in command.arguments.items()}
    named = [draft.symbol(each.mention) for each in request.about if isinstance(each, Symbol)]
    times = [each for each in request.about if isinstance(each, Duration)]
    if command.tool == "get_performance" and len(times) == 1 and timeframe_of(times[0]):
        arguments["timeframe"] = timeframe_of(times.pop())
    if set(times) - {Duration(role="span")} or (
        not isinstance(command, Question) and set(named) - {draft.chart.symbol}
    ):
        raise decline()
    if command.tool == "explain_level":
        arguments = _level_to_explain(arguments, draft)
    if arguments == {"direction": "next"} and draft.latest("get_morning_brief"):
        arguments = {"direction": "first"}
    for symbol in named if named and isinstance(command, Question) else [arguments.pop("symbol", None)]:
        draft.call(command.tool, **arguments | {"symbol": symbol})


def step(move: Step, draft: Draft) -> None:
    if draft.calls and draft.calls[-1].name not in ("undo", "redo"):
        raise decline()  # "Add RSI, undo that" takes back a part of this sentence, not the last one.
    if move.way == "normal":
        return _back_to_normal(draft)
    previous = draft.situation.previous
    if move.way == "retract" and not (previous and previous.chart_commands):
        raise reply("nothing")
    earlier = {call.name for call in draft.earlier}
    way = "redo" if move.way == "redo" or (move.way == "restore" and "undo" in earlier) else "undo"
    if move.way == "restore" and way == "undo" and not earlier:
        raise decline()
    if move.way == "symbol" and earlier - {"step_watchlist"} != {"load_chart"}:
        raise decline()
    if move.count not in range(1, _MOST_STEPS + 1):
        raise refuse(f"I can {way} from 1 to {_MOST_STEPS} steps at a time.")
    for _ in range(int(move.count)):
        draft.call(way)
    return None


def _back_to_normal(draft: Draft) -> None:
    log, styled = draft.chart.scale == "log", draft.chart.style != "candles"
    if log and (draft.latest("set_chart_scale") or not styled):
        draft.call("set_chart_scale", scale="linear")
    if styled and (draft.latest("set_chart_style") or not log):
        draft.call("set_chart_style", style="candles")
    if not draft.calls:
        raise decline()


def _plain(value: object, draft: Draft) -> object:
    if isinstance(value, Mention):
        return draft.symbol(value)
    return value.value if isinstance(value, Number) else value


def _level_to_explain(said: dict[str, object], draft: Draft) -> dict[str, object]:
    """A bare "why?" is about a level only when one has just been found, or is selected."""
    if said.pop("bare", False) and not (
        draft.selected or draft.latest("find_levels", "find_trendlines", "explain_level")
    ):
        raise decline()
    if not said:
        return {"id": draft.selected.id} if draft.selected else {}
    price = said.get("price")
    lines = Lines(said.get("kind", "line"), (Number(0, price),) if isinstance(price, float) else ())  # type: ignore[arg-type]
    return {"id": drawings.one_of(lines, draft, "explain {}").id}
