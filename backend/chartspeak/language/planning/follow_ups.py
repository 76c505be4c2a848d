"""Going on from the last question: "and in 2021?", "only those above the 200 day", "alert me on that"."""

import json
import math
import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from chartspeak.formulas.charted import configure, main_line
from chartspeak.formulas.parse import is_condition, other_symbols
from chartspeak.formulas.printing import text_of
from chartspeak.formulas.terms import sides, with_threshold
from chartspeak.formulas.tree import Apply, Chain, Name, Node, rewritten, walk
from chartspeak.formulas.tree import Number as Constant
from chartspeak.formulas.units import unit_of
from chartspeak.language.outcomes import Situation, decline, refuse
from chartspeak.language.parsing.formulas import filled, is_indicator
from chartspeak.language.planning import questions, symbols
from chartspeak.language.planning.draft import Draft
from chartspeak.language.planning.formulas import parsed
from chartspeak.language.values import Dates, Duration, Formula, Said
from chartspeak.language.words.dates import Dated
from chartspeak.language.words.numbers import Number
from chartspeak.sessions.conversation import Call

_NAMES_THE_PRICE = re.compile(r"(?i)\b(price|clos|trad|dollar)|\$")
_MAIN = {"screen_watchlist": "condition", "backtest": "entry"} | dict.fromkeys(
    ("get_value", "find_bars", "study_event", "create_alert", "plot_formula"), "formula"
)
"""The argument that holds each tool's condition."""
_ASKING = frozenset(
    {
        *_MAIN,
        "get_indicator_value",
        "get_stock_price",
        "get_performance",
        "get_extremes",
        "get_returns",
        "get_news",
        "get_next_earnings",
    }
)
_STEPPING = frozenset({"step_watchlist", "get_matches"})
_DATES = ("start", "end", "timeframe", "period", "date")
_REPLACES = {
    "dates": _DATES,
    "date": _DATES,
    "period": _DATES,
    "symbols": ("list",),
    "list": ("symbols",),
    "sort": ("ascending",),
    "by": ("focus",),
}


def last_asked(situation: Situation) -> list[Call]:
    """The questions that a follow-up would go on from. Stepping through a scan's matches does not end it."""
    calls = [call for call in situation.previous.tool_calls if call.ok] if situation.previous else []
    if calls and calls[-1].name in _STEPPING and (scan := _last_scan(situation)):
        return scan
    if any(
        call.name in ("load_chart", "compare_symbol") for call in calls
    ):  # "And Google" is then for the chart.
        return []
    return [call for call in calls if call.name == calls[-1].name and call.name in _ASKING]


def _last_scan(situation: Situation) -> list[Call]:
    if not (scan := situation.chart.workspace.matches) or not scan.formula:
        return []
    arguments = {"condition": scan.formula, "list": scan.among, "interval": scan.interval}
    return [Call(name="screen_watchlist", arguments=arguments)]


def plan(tool: str | None, given: Mapping[str, Any], draft: Draft) -> None:
    said, asked = dict(given), last_asked(draft.situation)
    if said.pop("it", False):
        return _with_it(str(tool), said, asked, draft)
    narrow, same = said.pop("narrow", False), said.pop("same", False)
    said.pop("again", None)
    is_after_a_scan = any(call.name == "screen_watchlist" for call in asked)
    names_the_scan = same and re.search(r"(?i)\bsame (scan|screen)\b", draft.text)
    # A turn that ran nothing leaves "those" as it was.
    if (narrow and not draft.earlier) or (names_the_scan and not is_after_a_scan):
        asked = _last_scan(draft.situation)
    if is_after_a_scan and [each.symbols for each in said.get("symbols", ())] == [("^GSPC",)]:
        said["list"] = "sp500"
        del said["symbols"]
    if said.pop("another", False):
        return _another_alert(said, asked, draft)
    if tool and not narrow and asked:  # "And how did Berkshire do over that same year?"
        period = {name: value for name, value in asked[-1].arguments.items() if name in _DATES}
        if period and "dates" not in said:
            return questions.plan(tool, period | said, draft)
        raise decline()
    if (said.pop("or_all", False) or (narrow and "sort" in said)) and not any(
        call.name == "screen_watchlist" for call in asked
    ):
        return questions.plan("screen_watchlist", said, draft)
    ranked = [call.result for call in draft.earlier[-1:] if call.name == "get_performance" and call.result]
    if narrow and ranked and said.keys() == {"limit"} and draft.chart.compare and not draft.calls:
        return symbols.keep_only([row["symbol"] for row in ranked[0]["changes"]][: said["limit"]], draft)
    if not asked or draft.calls:
        raise decline()
    name, result = asked[-1].name, getattr(asked[-1], "result", None) or {}
    if (
        name == "create_alert"
        and not same
        and said
        and said.keys() <= {"repeat", "expires", "trigger", "extended"}
    ):
        return draft.call("change_alert", id=result["id"], **said)
    if (
        (narrow and name != "screen_watchlist")
        or (name in ("create_alert", "plot_formula") and not (same or said.keys() & {"others", "smoothing"}))
        or (name == "create_alert" and "formula" not in _as_said(asked[-1])[1])
    ):
        raise decline()
    done: list[tuple[str, Said]] = []
    for call in asked:
        if (question := _changed(*_as_said(call), dict(said), draft)) not in done:
            done.append(question)
            questions.plan(*question, draft)


def _another_alert(said: Said, asked: list[Call], draft: Draft) -> None:
    """On the last one's symbol. After one on an indicator, a bare number is a value of that."""
    last = asked[-1].arguments if asked and asked[-1].name == "create_alert" else {}
    if last.get("price") is None:
        raise decline()
    if last.get("indicator") and (level := said["formula"]).reaching and level.number:
        return draft.call("create_alert", **last | {"price": level.number.value, "direction": None})
    symbols = [last["symbol"]] if "symbol" in last else []
    questions.plan("create_alert", {"symbols": symbols} | said, draft)


def _as_said(call: Call) -> tuple[str, Said]:
    said, result = dict(call.arguments), getattr(call, "result", None) or {}
    if "symbol" in said:
        said["symbols"] = [said.pop("symbol")]
    if call.name == "get_indicator_value":
        return "get_value", {
            "formula": text_of(main_line(configure(said.pop("indicator"), period=said.pop("period", None)))),
            **said,
        }
    if call.name == "create_alert" and said.get("indicator"):
        said = {
            name: value
            for name, value in said.items()
            if name not in ("indicator", "period", "price", "direction")
        } | {"formula": result.get("formula")}
    if call.name == "screen_watchlist" and said.pop("period", None):
        said["condition"] = result.get("formula")
    return call.name, said


def _changed(tool: str, old: Said, new: Said, draft: Draft) -> tuple[str, Said]:
    given = set(new)
    if tool == "get_stock_price" and new.keys() & {"dates", "date", "swap"}:
        if "swap" not in new:
            raise decline()
        tool, old = "get_value", old | {"formula": "close"}
    if tool != "get_performance" and new.get("focus") in ("drawdown", "annual", "volatility"):
        tool, old = "get_performance", {name: old[name] for name in old.keys() & {"symbols", "start", "end"}}
    month = getattr(new.get("dates"), "start", None)
    if old.get("by") == "month_of_year" and month and month == Dated(month=month.month):
        return tool, old | {name: new[name] for name in new.keys() - {"dates"}} | {"focus": month.month}
    main = _MAIN.get(tool, "")
    if (
        new.pop("only", False)
        and isinstance(new.get("swap"), Formula)
        and is_condition(parsed(new["swap"].text))
    ):
        new[main] = new.pop("swap")
    if (
        new.get("side") == "short" != old.get("side")
        and "exit" in old
        and new.keys().isdisjoint({"entry", "exit"})
    ):
        old["entry"], old["exit"] = old["exit"], old["entry"]  # The short side is in while the long is out.
    if shift := new.pop("shift", 0):
        if old.get("start", "")[4:] != "-01-01" or old.get("end") != f"{old['start'][:4]}-12-31":
            raise decline()
        new["dates"] = Dates(Dated(int(old["start"][:4]) + int(shift)))
    if (
        main in old
        and len(new.get("others", ())) == 1
        and len(others := other_symbols(parsed(old[main]))) == 1
    ):
        old[main] = old[main].replace(f'"{others[0]}"', json.dumps(draft.symbol(new.pop("others")[0])))
    if new.pop("opposite", False):
        tree = parsed(old.get(main, "up"))
        if (
            not isinstance(tree, Chain)
            or tree.operators not in ((">",), ("<",))
            or (tree.operators == (">",)) == (new.pop("above", False))
        ):
            raise decline()
        return tool, old | new | {
            main: text_of(replace(tree, operators=("<" if tree.operators == (">",) else ">",)))
        }
    if "length" in new and tool in ("get_value", "plot_formula"):
        new["formula"] = _with_length(parsed(old["formula"]), new.pop("length"))
    if length := new.pop("length", None):
        new[{"study_event": "horizon", "backtest": "max_bars"}.get(tool, "dates")] = (
            length if tool in ("study_event", "backtest") else Dates(length=length, counted="past")
        )
    if tool == "screen_watchlist" and "sort" not in new and new.keys() & {"dates", "over"}:
        if "condition" in old or not re.fullmatch(
            r"roc\([^,]*\)|100 \* \(close / previous\(.*", old.get("sort", "")
        ):
            raise decline()
        new |= {"sort": True, "ascending": old.get("ascending", False)}
    if "condition" in new and "limit" in old:
        raise refuse(
            "I can narrow a whole scan, but not its top few. Say “save them as picks”, and scan that list."
        )
    if smoothing := new.pop("smoothing", None):
        if tool != "plot_formula" or len(smoothing.periods) != 1:
            raise decline()
        return tool, {
            "formula": f"{(smoothing.name or 'SMA').lower()}({old['formula']}, {smoothing.periods[0]})"
        }
    if main in new and main in old and "length" not in given:
        new[main] = filled({"text": "({a}) and {b}", "a": Formula(old[main]), "b": new[main]})
    if new.keys() & {"reordered", "reversed"}:
        if "sort" not in old:
            raise decline()
        new.pop("reordered", None)
        new["ascending"] = (
            not old.get("ascending") if new.pop("reversed", False) else new.get("ascending", False)
        )
    if new.keys() & {"swap", "percent"}:
        main = "sort" if tool == "screen_watchlist" and ("condition" not in old) else main
        if main not in old or (isinstance(new.get("swap"), Number) and tool in ("study_event", "backtest")):
            raise decline()
        new[main] = _swapped(
            parsed(old[main]), new.pop("swap", None), new.pop("percent", None), tool, draft.text
        )
        if "exit" in old:  # "Try the 100 day" is for both ends of the rule.
            new["exit"] = _alike(parsed(old[main]), parsed(new[main].text), parsed(old["exit"]))
        if new[main].daily and "interval" not in new and old.get("interval") != "1d":
            old.pop("interval", None)
    gone = {name for said in new for name in _REPLACES.get(said, ())}
    return tool, {name: value for name, value in old.items() if name not in gone} | new


def _alike(entry: Node, new_entry: Node, leaving: Node) -> Formula:
    """The exit, with whatever was replaced in the entry replaced in it too."""
    pairs = zip(sides(entry), sides(new_entry), strict=False)
    changed: dict[Node, Node] = {
        old: new for old, new in pairs if old != new and not isinstance(old, Constant)
    }
    if not changed and any(
        is_indicator(node) and node not in walk(new_entry) for node in set(walk(entry)) & set(walk(leaving))
    ):
        raise decline()
    return Formula(text_of(rewritten(leaving, lambda node: changed.get(node, node))))


def _with_length(old: Node, length: Duration) -> Formula:
    """Only where it has one length, so that there is no doubt which."""
    calls = {
        node.arguments[-1]
        for node in walk(old)
        if isinstance(node, Apply)
        and node.arguments
        and node.name not in ("min", "max")
        and not is_condition(node)
    }
    lengths = {node for node in calls if isinstance(node, Constant) and node.value > 1}
    if len(lengths) != 1 or length.unit not in ("day", "bar"):
        raise decline()
    return Formula(
        text_of(rewritten(old, lambda node: Constant(length.count) if node in lengths else node)),
        daily=length.unit == "day",
    )


def _swapped(
    old: Node, new: Formula | Number | None, percent: Number | None, tool: str, said: str
) -> Formula:
    """ "What about the 50 day" takes the place of the one average.

    Another condition takes the place of the whole.
    """
    if isinstance(new, Formula):
        tree = parsed(new.text) if not new.lines else None
        inner = tree.arguments[1] if isinstance(tree, Apply) and tree.name == "on" else tree
        if isinstance(inner, Apply) and is_indicator(inner):
            alike = {
                node
                for node in walk(old)
                if isinstance(node, Apply)
                and is_indicator(node)
                and (node.name == inner.name or unit_of(node) == unit_of(inner) == "price")
            }
            if len(alike) == 1 and tree:
                tree = (
                    replace(inner, name=next(iter(alike)).name)
                    if new.kindless and {"ema"} == {node.name for node in alike}
                    else tree
                )
                return replace(
                    new, text=text_of(rewritten(old, lambda node: tree if node in alike else node))
                )
        if isinstance(tree, Chain) and _is_a_bare_level(tree) and not _NAMES_THE_PRICE.search(said):
            return Formula(text_of(_with_level(old, tree)))
        if (
            isinstance(tree, Name)
            and tree.name in ("gap_up", "gap_down", "up", "down")
            and not isinstance(old, Name)
        ):
            raise decline()  # After "gaps down 5%", "and gaps up?" may mean by 5%.
        if tool == "get_value" or (tree and is_condition(tree) == is_condition(old)):
            return new
        raise decline()
    shares = {
        node for node in walk(old) if isinstance(node, Constant) and 0 < node.value < 2 and node.value != 1
    }
    if percent and len(shares) == 1 and "volume" not in text_of(old):  # 0.97, 1.03 or 0.03 for 3%.
        (share,) = (node.value for node in shares)
        size = percent.value / 100
        moved = Constant(round(size if share < 0.5 else 1 + math.copysign(size, share - 1), 10))
        return Formula(text_of(rewritten(old, lambda node: moved if node in shares else node)))
    pairs = [pair for pair in map(sides, walk(old)) if len(pair) == 2 and isinstance(pair[1], Constant)]
    if (
        len(pairs) != 1
        or not isinstance(level := pairs[0][1], Constant)
        or not (number := new or percent)
        or (percent and unit_of(pairs[0][0]) != "percent")
        or 0 < abs(level.value) < 1
    ):
        raise decline()
    return Formula(text_of(with_threshold(old, math.copysign(number.value, level.value)) or old))


def _is_a_bare_level(tree: Chain) -> bool:
    return tree.operands[0] == Name("close") and isinstance(tree.operands[-1], Constant)


def _with_level(old: Node, level: Chain) -> Chain:
    """After "RSI under 35", "try under 50" is still of the RSI."""
    if not (isinstance(old, Chain) and len(sides(old)) == 2):
        raise decline()
    return replace(level, operands=(old.operands[0], *level.operands[1:]))


def _schedule(said: Said, asked: list[Call], draft: Draft) -> None:
    last = next(reversed(draft.calls or asked or draft.earlier), None)
    if last is None or last.name not in ("screen_watchlist", "get_morning_brief"):
        raise refuse("I can send a scan or the morning brief at set times. Run one first.")
    draft.call("schedule_report", **_as_said(last)[1], **said)


def _with_it(tool: str, said: Said, asked: list[Call], draft: Draft) -> None:
    """The last condition, put to another use."""
    if tool == "schedule_report":
        return _schedule(said, asked, draft)
    if len(asked) != 1 or draft.calls:
        raise decline()
    was, old = _as_said(asked[0])
    if (was, tool) == ("get_extremes", "plot_formula"):
        return questions.plan("mark_extremes", old, draft)
    formula = old.get(_MAIN.get(was, "")) or (
        old.get("sort") if tool in ("plot_formula", "define_formula") else None
    )
    if not formula or (
        tool not in ("plot_formula", "define_formula", "get_value") and not is_condition(parsed(formula))
    ):
        raise decline()
    if tool == "define_formula":
        interval = old.get("interval", "1d")
        return draft.call(
            tool, name=said["name"], formula=formula if interval == "1d" else f'on("{interval}", {formula})'
        )
    where: Said = (
        {"list": old.get("list", True)}
        if was == "screen_watchlist"
        else {name: old[name] for name in ("symbols", "list") if name in old}
    )
    if (
        said.keys() & {"symbols", "list"}
        or ("list" in where and "list" not in draft.parameters[tool])
        or ("symbols" in where and tool == "screen_watchlist")
    ):
        where = {}
    bars = old.get("interval") or ("1d" if was in questions.ON_DAILY_BARS else None)
    questions.plan(tool, {_MAIN[tool]: formula, "interval": bars, **where, **said}, draft)
