"""Loading, comparing and watching symbols."""

from chartspeak.language.outcomes import decline, refuse
from chartspeak.language.planning.draft import Draft, which_one
from chartspeak.language.sense.requests import Request
from chartspeak.language.terms import It, Symbol
from chartspeak.workspace.commands import Compare, Load


def plan(request: Request, thing: Symbol, draft: Draft, alone: bool) -> None:
    """`alone` says that the sentence asks for nothing but symbols."""
    known = [
        symbol for symbol in thing.mention.symbols if symbol in (*draft.chart.compare, *draft.chart.watchlist)
    ]
    leaving = request.act in ("remove", "drop", "unwant", "unwatch")
    symbol = known[0] if leaving and known else draft.symbol(thing.mention)
    replaced = request.old.mention.symbols if isinstance(request.old, Symbol) else ()
    if request.act in ("watch", "unwatch"):
        draft.call("watch_symbol", symbol=symbol, on=None if request.act == "watch" else False)
    elif leaving:
        _remove(symbol, draft)
    elif gone := [each for each in replaced if each in draft.chart.compare]:
        compare(gone[0], draft, on=False)
        compare(symbol, draft)
    elif request.act == "compare":
        if "instead" in request.marks and draft.chart.compare:
            compare(_last_compared(draft), draft, on=False)
        compare(symbol, draft)
    elif not (alone and _follow_on(request, symbol, draft)):
        load(symbol, draft)


def compare(symbol: str, draft: Draft, on: bool = True) -> None:
    draft.call("compare_symbol", symbol=symbol, on=None if on else False)
    draft.simulate(Compare, symbol, on)


def load(symbol: str, draft: Draft) -> None:
    if draft.calls and draft.calls[-1].name == "load_chart" and symbol != draft.chart.symbol:
        first = draft.chart.symbol
        options = {
            "Compare them": f"compare ${first} and ${symbol}",
            first: f"show ${first}",
            symbol: f"show ${symbol}",
        }
        raise which_one("A chart has one main symbol. Which would you like", options)
    draft.call("load_chart", symbol=symbol)
    draft.simulate(Load, symbol)


def _remove(symbol: str, draft: Draft) -> None:
    if symbol in draft.chart.compare:
        compare(symbol, draft, on=False)
    elif symbol in draft.chart.watchlist and symbol != draft.chart.symbol:
        draft.call("watch_symbol", symbol=symbol, on=False)
    elif symbol == draft.chart.symbol:
        raise decline()
    else:
        raise refuse(f"{symbol} is neither compared nor on the watchlist.")


def _follow_on(request: Request, symbol: str, draft: Draft) -> bool:
    """ "And Google", "no, Google": do with this symbol what the last turn did with another."""
    last = next(reversed(draft.calls or draft.earlier), None)
    correcting = "instead" in request.marks or isinstance(request.old, Symbol)
    adding = "too" in request.marks or (request.verbless and "and" in request.marks)
    if last is None or last.arguments.get("on") is False:
        return False
    if last.name == "compare_symbol" and (
        adding or (correcting and (request.verbless or request.old == It()))
    ):
        if correcting:
            compare(_last_compared(draft), draft, on=False)
        compare(symbol, draft)
    elif last.name == "watch_symbol" and (adding or correcting):
        if correcting:
            draft.call("watch_symbol", **last.arguments, on=False)
        draft.call("watch_symbol", symbol=symbol)
    elif last.name in (
        "get_stock_price",
        "get_indicator_value",
        "get_performance",
        "get_news",
        "get_next_earnings",
    ):
        if "symbol" not in last.arguments or not (
            request.verbless and (adding or correcting or "likewise" in request.marks)
        ):
            return False
        draft.call(last.name, **last.arguments | {"symbol": symbol})
    else:
        return False
    return True


def _last_compared(draft: Draft) -> str:
    return draft.touched if isinstance(draft.touched, str) else draft.chart.compare[-1]


def clear_watchlist(draft: Draft) -> None:
    if not draft.chart.watchlist:
        raise refuse("Your watchlist is already empty.")
    draft.call("watch_symbol", symbols=list(draft.chart.watchlist), on=False)
