"""Turns a question into its tool's arguments. Whatever was said and has no place among them declines it."""

import math
import re
from collections.abc import Mapping
from dataclasses import replace
from datetime import date
from typing import Any

from chartspeak.core.interval import Interval
from chartspeak.formulas.charted import configure, is_overlay, main_line
from chartspeak.formulas.printing import text_of
from chartspeak.language.outcomes import ask, decline, refuse
from chartspeak.language.planning import alerts, backtests, figures, history, scans, searches
from chartspeak.language.planning.dates import between
from chartspeak.language.planning.draft import Draft
from chartspeak.language.planning.formulas import chart_bars, plotted, resolved
from chartspeak.language.planning.symbols import load
from chartspeak.language.planning.view import interval_of
from chartspeak.language.values import DRAWING_TOOLS, Dates, Duration, Formula, Said
from chartspeak.language.words.numbers import Number
from chartspeak.language.words.symbols import Mention
from chartspeak.workspace.drawings import PLAN_LINES
from chartspeak.workspace.indicators import Indicator

_FORMULAS = ("formula", "condition", "sort", "entry", "exit")
_OF_A_SYMBOL = (
    "get_value", "get_indicator_value", "get_stock_price", "find_bars", "get_performance", "get_extremes",
    "get_returns", "study_event", "backtest", "create_alert", "get_news", "get_next_earnings",
)  # fmt: skip
ON_DAILY_BARS = ("screen_watchlist", "study_event", "backtest")
_OF_A_DAY = ("volume", "open", "high", "low")
_PRICE_AND_NUMBER = re.compile(r"(?=.*\(close\))(\W|\d|close|cross\w*|low|high|not)*")
_WITHIN_A_DAY = re.compile(r"\b(vwap|opening_range)")
_TRADING_DAYS = {"day": 1, "week": 5, "month": 21, "year": 252}


def plan(tool: str, given: Mapping[str, Any], draft: Draft) -> None:
    said = {name: value for name, value in given.items() if value is not False or name in ("ascending", "on")}
    symbols = [each if isinstance(each, str) else draft.symbol(each) for each in said.pop("symbols", ())]
    if not symbols and "list" not in said and tool in _OF_A_SYMBOL:
        symbols = _spoken_of(said, draft)
    if isinstance(said.get("interval"), Duration):
        said["interval"] = interval_of(said["interval"])
    if said.get("list") is True or ("list" not in said and tool in ("screen_watchlist", "get_watchlist")):
        meant = scans.list_meant(draft)
        said |= {"list": meant} if "list" in said or meant != draft.chart.workspace.watchlist.name else {}
    goes_on = draft.calls or draft.text.lower().startswith("and ")
    if tool == "get_extremes" and goes_on and draft.just_did("mark_extremes"):
        tool = tool if "?" in draft.text else "mark_extremes"
    if second := said.pop("second", None):
        plan(tool, said | {"symbols": symbols}, draft)
        said["formula"] = second
    if said.pop("and_close", False):
        plan(tool, said | {"symbols": symbols}, draft)
        said["which"] = "close"
    if not symbols:
        tool, said = scans.for_each_of_a_list(tool, said, draft)
    if said.pop("in_money", False) and tool in ("get_returns", "get_performance") and "amount" not in said:
        raise decline()  # These answer in per cent.
    if tool == "screen_watchlist" and (over_dates := history.ranking(said, draft)):
        tool, said = "get_performance", over_dates | {"list": said.get("list") or scans.list_meant(draft)}
    if tool == "get_performance":
        return _call(*history.performance(said, symbols, draft), draft)
    if (symbols[1:] and tool in DRAWING_TOOLS) or (symbols and "list" in said):
        raise decline()
    for symbol in symbols or [""]:
        for one in figures.each_asked(said, draft) if tool == "get_value" else [said]:
            _ask(tool, {**one, "symbol": symbol} if symbol else dict(one), draft)


def _spoken_of(said: Said, draft: Draft) -> list[str]:
    """After "what is Tesla's RSI?", "it" is Tesla, and in "when it gets over 80" it is that RSI."""
    same_seasons = "focus" in said and "by" in said and draft.just_did("get_returns")
    if not (draft.calls or same_seasons or re.search(r"(?i)\b(it|its)\b", draft.text)):
        return []
    last = next(
        (
            call
            for call in (draft.calls or draft.earlier)[-1:]
            if call.name in (*_OF_A_SYMBOL, "watch_symbol")
        ),
        None,
    )
    symbol, formula = last.arguments.get("symbol") if last else None, said.get("formula")
    if isinstance(formula, Formula) and formula.number and _PRICE_AND_NUMBER.fullmatch(formula.text):
        line = None if draft.calls else draft.touched
        if last and last.name == "get_indicator_value":
            read = last.arguments
            line = configure(read["indicator"], read.get("interval"), period=read.get("period"))
        if (
            isinstance(line, Indicator)
            and not is_overlay(line)
            and not 0.5 < formula.number.value / (draft.latest(symbol).price or math.inf) < 2
        ):
            said["formula"] = replace(
                formula, text=formula.text.replace("(close)", f"({text_of(main_line(line))})")
            )
            said.setdefault("interval", line.interval)
    return [symbol] if symbol and symbol != draft.chart.symbol else []


def _ask(tool: str, said: Said, draft: Draft) -> None:
    if tool in DRAWING_TOOLS and (symbol := said.pop("symbol", None)) not in (None, draft.chart.symbol):
        load(symbol, draft)
    if tool == "get_extremes" and history.over_bars(said):
        tool = "get_value"
    if tool in ("get_extremes", "mark_extremes"):
        history.name_period(said)
    if tool == "screen_watchlist":
        scans.fill_in_order(said, draft)
    if (
        tool == "get_value"
        and getattr(said["formula"], "reaching", False)
        and getattr(said["formula"].lines, "part", None) in PLAN_LINES
    ):
        if not draft.chart.workspace.replay:  # The last bar alone cannot say whether a plan's line was hit.
            raise refuse("I follow a plan's fills only in a replay. Say “alert me if it hits my target”.")
        return draft.call("get_replay")
    if tool == "find_bars":
        said["formula"] = searches.condition(said["formula"], draft)
    length = getattr(said.get("dates"), "length", None)
    is_short = length and length.unit in ("day", "week", "bar") and "horizon" not in said
    if tool == "study_event" and is_short and not re.search(r"(?i)\b(last|past|this|today)\b", draft.text):
        said["horizon"] = said.pop("dates").length  # "Over 10 days" is no sample to study.
    if tool == "backtest":
        backtests.fill_in_exit(said, draft)
        if backtests.is_a_study(said, draft):
            tool, said["formula"] = "study_event", said.pop("entry")
    if tool == "create_alert" and "formula" not in said:
        raise ask("At what price?")
    formulas = {
        name: Formula(each) if isinstance(each, str) else each
        for name in _FORMULAS
        if (each := said.get(name))
    }
    if tool == "plot_formula":
        said["formula"] = plotted(formulas["formula"], said.pop("interval", None), draft)
    elif formulas:
        usual = "1d" if tool in ON_DAILY_BARS else None
        trees, symbol, interval = resolved(
            formulas,
            draft,
            said.get("symbol"),
            said.get("interval") or _implied_bars(tool, list(formulas.values()), draft),
            usual,
            one_symbol=tool != "screen_watchlist" and "list" not in said,
        )
        said |= {name: text_of(tree) for name, tree in trees.items()} | {
            "symbol": symbol,
            "interval": interval,
        }
        if tool == "create_alert":
            said |= {"trigger": "close"} if formulas["formula"].closing else {}
            if "list" not in said:
                said |= {"formula": None} | alerts.target(
                    trees["formula"], formulas["formula"], symbol, draft
                )
        elif (
            tool == "get_value"
            and "date" not in said
            and figures.read_plainly(trees["formula"], symbol, interval, draft)
        ):
            return None
    for name in said.keys() & {"horizon", "max_bars"}:
        said[name] = _bars_in(said[name], said.get("interval") or "1d")
    if dates := said.pop("dates", None):
        said["start"], said["end"] = between(dates, draft, said.get("symbol"))
    if isinstance(said.get("date"), Dates):
        said["date"] = between(said["date"], draft, said.get("symbol"))[1]
    _call(tool, said, draft)


def _implied_bars(tool: str, formulas: list[Formula], draft: Draft) -> str | None:
    """Today's volume is a day's on any chart, and VWAP is that of an intraday chart."""
    if tool == "get_value" and "today" in draft.text.lower() and formulas[0].text in _OF_A_DAY:
        return "1d"
    within_a_day = any(_WITHIN_A_DAY.search(each.text) for each in formulas)
    would_be_daily = tool in ON_DAILY_BARS or any(each.daily for each in formulas)
    if not (within_a_day and would_be_daily and Interval(chart_bars(draft)).intraday):
        return None
    if any(each.daily and " and " in each.text for each in formulas):
        raise decline("That mixes a day's figures with one within the day. Ask for each by itself.")
    return chart_bars(draft)


def _call(tool: str, said: Said, draft: Draft) -> None:
    arguments = {name: _plain(value, draft) for name, value in said.items() if value is not None}
    if arguments.keys() - draft.parameters[tool]:
        raise decline()
    draft.call(tool, **arguments)


def _plain(value: object, draft: Draft) -> object:
    match value:
        case Mention():
            return draft.symbol(value)
        case Number():
            return value.plain
    return str(value) if isinstance(value, date) else value


def _bars_in(length: Duration | int, interval: str) -> float:
    """A week later is 5 daily bars, and a month 21."""
    if not isinstance(length, Duration):
        return length
    bars = Interval(interval)
    if length.unit in ("bar", bars.unit_name):
        count = length.count / (1 if length.unit == "bar" else bars.size)
    elif length.unit in _TRADING_DAYS and bars.unit_name in _TRADING_DAYS:
        count = length.count * _TRADING_DAYS[length.unit] / (_TRADING_DAYS[bars.unit_name] * bars.size)
        count = (
            round(length.count * (52 if length.unit == "year" else 13 / 3) / bars.size)
            if bars.unit_name == "week" and length.unit != "day"
            else count
        )
    else:
        raise decline()
    if count % 1:
        raise refuse(f"That is not a whole number of {bars.bars_name}.")
    return int(count)
