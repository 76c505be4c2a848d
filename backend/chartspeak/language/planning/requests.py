"""Requests that a rule spelled out whole. Most name a tool.

`reply`, `step`, `replay`, `define` and `trade` are the grammar's own.
"""

from typing import Any

from chartspeak.formulas.printing import text_of
from chartspeak.language.outcomes import decline, refuse
from chartspeak.language.planning import (
    drawings,
    follow_ups,
    layouts,
    questions,
    referents,
    replay,
    symbols,
    trades,
)
from chartspeak.language.planning.draft import Draft
from chartspeak.language.planning.formulas import parsed
from chartspeak.language.replies import definition, reply
from chartspeak.language.values import Lines, Request

_MOST_STEPS = 20
_MOVING = ("get_performance", "get_extremes", "get_returns", "find_bars", "study_event", "backtest")
"""Answers that may move the chart, with no step to undo."""


def run(request: Request, draft: Draft) -> None:
    said = dict(request.arguments)
    if said.keys() & {"again", "narrow", "it"}:
        return follow_ups.plan(request.tool, said, draft)
    match request.tool:
        case None:
            raise decline()
        case "reply":
            raise reply(said["topic"])
        case "define":
            raise definition(said["about"]) if len(said) == 1 else decline()
        case "step":
            _step(said["way"], said.get("count", 1), draft)
        case "replay":
            replay.plan(said, draft)
        case "trade":
            trades.plan(said, draft)
        case "watch_symbol" if said.pop("last_list", False):
            if not (calls := draft.just_did("watch_symbol")):
                raise decline()
            named = {name: value for name, value in calls[-1].arguments.items() if name == "list"}
            symbols.watch(said | named, draft)
        case "watch_symbol" if said.keys() <= {
            "symbols",
            "list",
            "on",
            "all",
            "spared",
            "matches",
            "limit",
            "empty",
            "source",
        }:
            symbols.watch(said, draft)
        case "define_formula" if "list" in said["name"].split():
            raise decline()
        case "screen_watchlist" if "scan again" in draft.text.lower():
            raise decline("I cannot tell which earlier scan that is. Ask it in full.")
        case "define_formula" if "formula" in said and not said["formula"].lines:
            draft.call("define_formula", name=said["name"], formula=text_of(parsed(said["formula"].text)))
        case "set_layout" | "select_chart" | "close_chart" | "load_setup":
            layouts.plan(request.tool, said, draft)
        case "change_alert":
            alert = referents.the_one(referents.alerts(said.pop("which"), draft), draft, "", "alert")
            questions.plan("change_alert", said | {"id": alert.id}, draft)
        case "label_drawing":
            draft.call(
                "label_drawing", id=drawings.one_of(said["lines"], draft, "remove the label from {}").id
            )
        case "list_notes" if said.pop("shown", False):
            draft.call("list_notes", symbol=draft.chart.symbol)
        case "delete_note" if "symbol" in said:
            notes = [each for each in draft.chart.workspace.notes() if each.symbol in said["symbol"].symbols]
            if len(notes) != 1:
                raise refuse(
                    f"There are {len(notes)} notes on it. Open Notes to pick one."
                    if notes
                    else "There is no note on it."
                )
            draft.call("delete_note", id=notes[0].id)
        case "delete_note":
            draft.call("delete_note", id=f"n{said['id']}" if said else None)
        case "explain_level":
            draft.call("explain_level", id=_level_to_explain(said, draft))
        case "step_watchlist" if said == {"direction": "next"} and draft.just_did("get_morning_brief"):
            draft.call("step_watchlist", direction="first")
        case tool:
            questions.plan(tool, said, draft)


def _step(way: str, count: float, draft: Draft) -> None:
    if draft.calls and draft.calls[-1].name not in ("undo", "redo"):
        raise decline()  # "Add RSI, undo that" takes back a part of this sentence, not the last one.
    if way == "normal":
        return _back_to_normal(draft)
    previous, earlier = draft.situation.previous, {call.name for call in draft.earlier}
    if way == "retract" and not (previous and previous.chart_commands):
        raise reply("nothing")
    if (
        way == "undo"
        and "back" in draft.text.lower()
        and draft.just_did(*_MOVING)
        and getattr(draft.chart.workspace.highlight, "came_from", None)
    ):
        return draft.call("go_back")
    tool = "redo" if way == "redo" or (way == "restore" and "undo" in earlier) else "undo"
    if (way == "restore" and not earlier) or (
        way == "symbol" and earlier - {"step_watchlist"} != {"load_chart"}
    ):
        raise decline()
    if count not in range(1, _MOST_STEPS + 1):
        raise refuse(f"I can {tool} from 1 to {_MOST_STEPS} steps at a time.")
    for _ in range(int(count)):
        draft.call(tool)


def _back_to_normal(draft: Draft) -> None:
    log, styled = draft.chart.scale == "log", draft.chart.style != "candles"
    if log and (draft.just_did("set_chart_scale") or not styled):
        draft.call("set_chart_scale", scale="linear")
    if styled and (draft.just_did("set_chart_style") or not log):
        draft.call("set_chart_style", style="candles")
    if not draft.calls:
        raise decline()


def _level_to_explain(said: dict[str, Any], draft: Draft) -> str | None:
    """A bare "why?" is about a level only when one has just been found, or is selected."""
    if said.pop("bare", False) and not (
        draft.selected or draft.just_did("find_levels", "find_trendlines", "explain_level")
    ):
        raise decline()
    if not said:
        return draft.selected.id if draft.selected else None
    return drawings.one_of(
        Lines(said.get("kind", "line"), (said["price"],) if "price" in said else ()), draft, "explain {}"
    ).id
