"""The periods that questions about performance and about highs and lows are asked over."""

import re
from typing import Any

from chartspeak.language.outcomes import ask, decline, refuse
from chartspeak.language.parsing.formulas import gain_over
from chartspeak.language.planning.dates import between
from chartspeak.language.planning.draft import Draft
from chartspeak.language.planning.view import timeframe_of
from chartspeak.language.values import Dates, Duration
from chartspeak.market.symbols.built_in import BUILT_IN_LISTS, built_in_list

Asked = tuple[str, dict[str, Any]]

_PERIODS = {
    ("this", 1, "day"): "today", ("last", 1, "day"): "yesterday", ("last", 1, "week"): "last_week",
    ("last", 1, "month"): "last_month", ("this", 1, "year"): "ytd", ("past", 1, "max"): "all_time",
    ("past", 1, "year"): "52_weeks", ("past", 12, "month"): "52_weeks", ("past", 52, "week"): "52_weeks",
}  # fmt: skip


def performance(said: dict[str, Any], symbols: list[str], draft: Draft) -> Asked:
    last = next((call.arguments for call in draft.just_did("get_performance")), {})
    asks_which = re.match(r"(?i)(and )?(which|who)\b", draft.text) and not (symbols or said.get("dates"))
    if last and asks_which and ("list" not in said or re.search(r"(?i)\bof (those|them)\b", draft.text)):
        kept = {name: value for name, value in last.items() if name != "focus"}
        return "get_performance", kept | {name: said[name] for name in said.keys() - {"list", "dates"}}
    if name := said.pop("list", None):
        symbols = symbols + _members(name, draft)
    if others := said.pop("others", ()):
        symbols = [*(symbols or [draft.chart.symbol]), *map(draft.symbol, others)]
    symbol, dates = next(iter(symbols), None), said.pop("dates", None)
    period = _period(dates)
    money = getattr(said.get("amount"), "unit", None)
    if money and (money != "USD" or "." in (symbol or draft.chart.symbol)):
        said["currency"] = money
    if dates and dates.length and dates.length.unit in ("minute", "hour") and not (said or symbols[1:]):
        return "get_value", {"symbol": symbol, "formula": getattr(gain_over(dates), "text", None)}
    if period == "today" and not said and len(symbols) < 2 and (symbols or not draft.chart.compare):
        return "get_stock_price", {"symbol": symbol}
    if not dates and not said.keys() & {"start", "end", "timeframe"}:
        if "amount" in said:
            raise ask("Invested when? Give a year or a date.")
        said["timeframe"] = "MAX" if said.get("focus") in ("drawdown", "annual") else None
    elif timeframe := {"today": "1D", "ytd": "YTD"}.get(period or "") or (
        dates and dates.length and dates.counted == "past" and timeframe_of(dates.length)
    ):
        said["timeframe"] = timeframe
    elif dates:
        said["start"], said["end"] = between(dates, draft, symbol)
    return "get_performance", said | ({"symbols": symbols} if symbols[1:] else {"symbol": symbol})


def ranking(said: dict[str, Any], draft: Draft) -> dict[str, Any] | None:
    """A scan sees only the last bar and counts back in bars, so some rankings are left to get_performance."""
    sort, dates = said.get("sort"), said.get("over") or said.get("dates")
    written = getattr(sort, "text", "")
    if not said.keys().isdisjoint({"condition", "either_way"}):
        return None
    if written == "100 * (close / highest(close) - 1)" and re.search(
        r"(?i)\b(had|max|maximum)\b", draft.text
    ):
        return {"dates": dates, "focus": "drawdown"}
    if years := re.fullmatch(r'roc\("(\d+)y"\)', written):
        sort, dates = True, Dates(length=Duration(int(years[1]), "year"), counted="past")
    if sort is not True or not dates:
        return None
    is_long = dates.length and dates.length.unit == "year" and dates.length.count > 1
    is_whole = said.get("limit") in (None, 1) and not said.get("ascending")
    return {"dates": dates} if dates.start or (is_long and is_whole) else None


def over_bars(said: dict[str, Any]) -> bool:
    """Whether the high or low of a count of bars is asked for. It is then made a formula."""
    dates, function = said.get("dates"), {"high": "highest", "low": "lowest"}.get(said.get("which", ""))
    if not (function and dates and dates.length and dates.length.unit == "bar"):
        return False
    series = "close, " if said.pop("on_closes", False) else ""
    said["formula"] = f"{function}({series}{dates.length.count:g})"
    del said["dates"], said["which"]
    return True


def name_period(said: dict[str, Any]) -> None:
    """Where the tools for highs and lows have a name for the dates, they are given that."""
    if period := _period(said.get("dates")):
        del said["dates"]
        if said.setdefault("period", period) != period:
            raise decline()


def _period(dates: Dates | None) -> str | None:
    return (
        _PERIODS.get((dates.counted or "", int(dates.length.count), dates.length.unit))
        if dates and dates.length and not dates.length.count % 1
        else None
    )


def _members(name: str, draft: Draft) -> list[str]:
    if name in BUILT_IN_LISTS:
        return sorted(draft.situation.own_symbols) if name == "all" else list(built_in_list(name))
    if not (symbols := getattr(draft.chart.workspace.list_named(name), "symbols", ())):
        raise refuse("That list is empty.")
    return list(symbols)
