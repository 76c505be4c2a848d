"""Loading, comparing and listing symbols."""

import re
from collections.abc import Mapping
from typing import Any

from chartspeak.language.outcomes import ask, decline, refuse
from chartspeak.language.planning.draft import Draft
from chartspeak.language.values import REMOVING_ACTS, Change, It
from chartspeak.language.words.symbols import Mention
from chartspeak.sessions.conversation import Choice
from chartspeak.workspace.commands import Compare, Load

_INTO_IT = frozenset({"in", "on", "to", "it", "there", "instead", "its", "place"})
"""What may end "take Apple off my list and put Amazon in"."""
_BESIDE_A_COMPARISON = ("get_performance", "set_chart_timeframe", "set_chart_range")


def plan(said: Change, mention: Mention, draft: Draft, alone: bool) -> None:
    """`alone` says that the sentence asks for nothing but symbols."""
    chart = draft.chart
    if said.act in REMOVING_ACTS:
        if (said.act == "unwant" or not alone or "chart" in draft.text.lower()) and {
            *chart.compare,
            chart.symbol,
        }.isdisjoint(mention.symbols):
            raise decline()
        return _remove(_among(mention, (*chart.compare, *chart.watchlist), draft), draft)
    symbol, listed = (
        draft.symbol(mention),
        draft.just_did("watch_symbol", "get_watchlist", "change_list", "screen_watchlist", "undo"),
    )
    if (
        listed and not draft.calls and re.search(r"(?i)\bto (it|that)\b", draft.text)
    ):  # The list, or the chart?
        if listed[-1].name in ("screen_watchlist", "undo"):
            raise ask("To the chart, or to a list? Say which.")
        return draft.call("watch_symbol", symbol=symbol, list=listed[-1].arguments.get("list"))
    around = draft.text[: mention.span[0]].lower().split()[-1:] + re.findall(
        r"\w+", draft.text[mention.span[1] :]
    )
    if (
        draft.calls
        and listed == draft.calls[-1:]
        and around[:1] in (["put"], ["add"])
        and _INTO_IT.issuperset(around[1:])
    ):
        return draft.call("watch_symbol", symbol=symbol, list=listed[-1].arguments.get("list"))
    if gone := [each for each in getattr(said.old, "symbols", ()) if each in chart.compare]:
        compare(gone[0], draft, on=False)
        compare(symbol, draft)
    elif said.act == "compare":
        if "instead" in said.marks and chart.compare:
            compare(_last_compared(draft), draft, on=False)
        compare(symbol, draft)
    elif not (alone and _goes_on(said, symbol, draft)):
        if said.act == "swap" and isinstance(said.old, Mention) and chart.symbol not in said.old.symbols:
            raise refuse(f"{said.old.symbols[0]} is not on the chart.")
        load(symbol, draft)


def compare(symbol: str, draft: Draft, on: bool = True) -> None:
    draft.call("compare_symbol", symbol=symbol, on=None if on else False)
    draft.simulate(Compare, symbol, on)


def load(symbol: str, draft: Draft) -> None:
    if draft.calls and draft.calls[-1].name == "load_chart" and symbol != (first := draft.chart.symbol):
        options = {
            "Compare them": f"compare ${first} and ${symbol}",
            first: f"show ${first}",
            symbol: f"show ${symbol}",
        }
        raise ask(
            f"A chart has one main symbol. Which would you like: {' or '.join(options)}?",
            *(Choice(label=label, sentence=each) for label, each in options.items()),
        )
    draft.call("load_chart", symbol=symbol)
    draft.simulate(Load, symbol)


def keep_only(symbols: list[str], draft: Draft) -> None:
    """Of those on the chart. If the main one goes, the first takes its place."""
    if draft.chart.symbol not in symbols:
        load(symbols[0], draft)
    for symbol in dict.fromkeys([*draft.chart.compare, *symbols]):
        if symbol != draft.chart.symbol and (symbol in symbols) != (symbol in draft.chart.compare):
            compare(symbol, draft, on=symbol in symbols)


def watch(said: Mapping[str, Any], draft: Draft) -> None:
    workspace, on = draft.chart.workspace, said.get("on")
    held = getattr(
        workspace.list_named(said["list"]) if "list" in said else workspace.watchlist, "symbols", ()
    )
    symbols = [_among(each, held if on is False else (), draft) for each in said.get("symbols", ())]
    if "matches" in said:
        is_scan = workspace.matches and (not draft.chart.compare or draft.just_did("screen_watchlist"))
        symbols = (
            list(workspace.matches.symbols)
            if workspace.matches and is_scan
            else [draft.chart.symbol, *draft.chart.compare]
        )
        if not is_scan and not symbols[1:]:
            raise ask("Which symbols?")
        symbols = symbols[: said.get("limit")]
    if "empty" in said and re.search(r"(?i) (from|of|with|by) ", said["list"]):
        raise decline()  # The rest of the sentence is no name.
    if "all" in said:
        spared = {symbol for mention in said.get("spared", ()) for symbol in mention.symbols}
        if not (symbols := [symbol for symbol in held if symbol not in spared]):
            raise refuse("That list has nothing to remove.")
    several = symbols if symbols or "empty" in said else None
    named = {"symbol": symbols[0]} if len(symbols) == 1 else {"symbols": several}
    if "source" in said:
        draft.call("watch_symbol", **named, on=False, list=said["source"])
    draft.call("watch_symbol", **named, on=on, list=said.get("list"))


def _among(mention: Mention, known: tuple[str, ...], draft: Draft) -> str:
    return next((symbol for symbol in mention.symbols if symbol in known), None) or draft.symbol(mention)


def _remove(symbol: str, draft: Draft) -> None:
    chart = draft.chart
    if symbol in (chart.symbol, *chart.compare):
        if not chart.compare:
            raise decline()
        keep_only([each for each in (chart.symbol, *chart.compare) if each != symbol], draft)
    elif symbol in chart.watchlist:
        draft.call("watch_symbol", symbol=symbol, on=False)
    else:
        raise refuse(f"{symbol} is neither compared nor on the watchlist.")


def _goes_on(said: Change, symbol: str, draft: Draft) -> bool:
    """ "And Google", "no, Google": do with this symbol what the last turn did with another."""
    last = next(
        (call for call in reversed(draft.calls or draft.earlier) if call.name not in _BESIDE_A_COMPARISON),
        None,
    )
    correcting = "instead" in said.marks or isinstance(said.old, Mention)
    adding = "too" in said.marks or (said.verbless and "and" in said.marks)
    if last is None or last.arguments.get("on") is False:
        return False
    if last.name == "compare_symbol" and (adding or (correcting and (said.verbless or said.old == It()))):
        if isinstance(said.old, Mention) and _last_compared(draft) not in said.old.symbols:
            return False
        if correcting:
            compare(_last_compared(draft), draft, on=False)
        compare(symbol, draft)
    elif last.name == "watch_symbol" and (adding or (correcting and "symbols" not in last.arguments)):
        if correcting:
            draft.call("watch_symbol", **last.arguments, on=False)
        draft.call("watch_symbol", symbol=symbol, list=last.arguments.get("list"))
    else:
        return False
    return True


def _last_compared(draft: Draft) -> str:
    return draft.touched if isinstance(draft.touched, str) else draft.chart.compare[-1]
