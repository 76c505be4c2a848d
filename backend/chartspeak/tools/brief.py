"""The morning brief: the watchlist, ranked by what needs attention."""

import asyncio
import math
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from chartspeak.analysis.attention import Reason, pre_market_gap, reasons
from chartspeak.analysis.precision import rounded
from chartspeak.analysis.words import bar_date
from chartspeak.core.errors import Refused
from chartspeak.core.interval import DAILY
from chartspeak.core.times import DAY_S
from chartspeak.core.validation import Frozen
from chartspeak.core.words import change, counted, first_few, money, sentences
from chartspeak.formulas.drawn import price_now
from chartspeak.market.bars import Bars
from chartspeak.market.extended import is_pre_market
from chartspeak.market.quote import Quote
from chartspeak.tools.answer import Priced
from chartspeak.tools.context import Context
from chartspeak.tools.definition import tool
from chartspeak.tools.lists import list_called
from chartspeak.tools.many_symbols import Failure, ask_each, failures_text, source_of, stale_text
from chartspeak.tools.progress import LONG_TIMEOUT_S
from chartspeak.tools.splits import split_warning
from chartspeak.workspace.commands import PutItem, Rank
from chartspeak.workspace.drawings import Level, Plan
from chartspeak.workspace.workspace import MATCHES, Key

_SYMBOLS_SAID = 4
_REASONS_SAID = 2
_FIRED_WEIGHT = 1_000
_OLD_S = 4 * DAY_S
"""Prices this far behind the list's newest are dated in the brief."""
_SHORTEST_LINE_S = 4 * DAY_S
"""A sloping line shorter than this was drawn on intraday bars, and daily bars would misplace it."""


class BriefRow(Frozen):
    symbol: str
    quote: Quote
    reasons: tuple[str, ...]


class Brief(Priced):
    rows: tuple[BriefRow, ...]
    """Those that most need attention first."""
    failed: tuple[Failure, ...]


class _Entry(NamedTuple):
    quote: Quote
    daily: Bars
    reasons: list[Reason]

    @property
    def urgency(self) -> tuple[float, float]:
        return sum(reason.weight for reason in self.reasons), abs(self.quote.change_percent or 0)


@tool(timeout_s=LONG_TIMEOUT_S)
async def get_morning_brief(context: Context) -> Brief:
    """Rank the watchlist by what needs attention: fired alerts, big moves, gaps, volume, RSI and near levels.

    It puts the watchlist in that order, so step_watchlist then follows the brief.
    """
    symbols = list_called(context, None).symbols
    fired = await _unread_alerts(context)
    await context.follow_splits(*symbols)

    async def look_at(symbol: str) -> _Entry:
        daily = await context.bars(symbol, DAILY)
        if daily.time[-1] in daily.unit_errors:
            raise Refused(f"{symbol}'s last price looks like a unit error.")
        quote = await context.market.quote(symbol)
        found = await asyncio.to_thread(reasons, daily, quote, _drawn_lines(context, daily, quote))
        alerts = [Reason(_FIRED_WEIGHT, f"{counted(fired[symbol], 'alert')} fired")] if fired[symbol] else []
        return _Entry(quote, daily, alerts + found)

    entries, failed = await ask_each(context, symbols, look_at)
    pre_market, no_pre_market = await _pre_market_prices(context, list(entries))
    for symbol, price in pre_market.items():
        entries[symbol].reasons.extend(pre_market_gap(entries[symbol].daily, price))
        entries[symbol].reasons.sort(reverse=True)
    ranked = sorted(entries.values(), key=lambda entry: entry.urgency, reverse=True)
    order = (*(entry.quote.symbol for entry in ranked), *(failure.symbol for failure in failed))
    if context.workspace.matches:
        context.apply(PutItem(Key(MATCHES, ""), None), undoable=False)
    if order != context.chart.watchlist:
        context.apply(Rank(order), undoable=False)
    elsewhere = first_few([symbol for symbol in fired if symbol not in entries])
    text = sentences(
        _ranking_text(ranked),
        elsewhere and f"You also have unread alerts on {elsewhere}.",
        stale_text(entry.quote.symbol for entry in ranked if entry.quote.status == "stale"),
        failures_text(failed),
        no_pre_market
        and f"I have no pre-market prices for {first_few([each.symbol for each in no_pre_market])}.",
        split_warning(context, (entry.daily[-2:] for entry in ranked)),
    )
    rows = tuple(
        BriefRow(symbol=quote.symbol, quote=quote, reasons=tuple(reason.text for reason in found))
        for quote, _, found in ranked
    )
    return Brief(text=text, source=source_of(context, symbols), rows=rows, failed=failed)


async def _pre_market_prices(
    context: Context, symbols: Sequence[str]
) -> tuple[dict[str, float], tuple[Failure, ...]]:
    """The newest of each stock that has traded ahead of an open that is still to come."""
    market = context.market.for_many().with_extended_hours()

    async def newest(symbol: str) -> float | None:
        bars = await market.chart_bars(symbol, "1m")
        hours, last = bars.instrument.hours, int(bars.time[-1])
        is_todays = bars.interval.intraday and hours.day_at(last) == hours.day_at(market.now)
        return float(bars.close[-1]) if is_todays and is_pre_market(bars.instrument, last) else None

    waiting = [symbol for symbol in symbols if is_pre_market(market.instrument(symbol), market.now)]
    prices, failed = await ask_each(context, waiting, newest)
    return {symbol: price for symbol, price in prices.items() if price}, failed


async def _unread_alerts(context: Context) -> Counter[str]:
    alerts = () if context.workspace.replay else context.chart.alerts
    fired = await context.alerts.fired(context.session_id, alerts)
    return Counter(
        symbol for firings in fired.values() for symbol, firing in firings.items() if firing.unread
    )


def _drawn_lines(context: Context, daily: Bars, quote: Quote) -> dict[str, float]:
    """Where each line on the symbol's chart stands now, by the words for it."""
    lines: list[tuple[str, float]] = []
    for drawing in context.chart.drawings_on(daily.symbol):
        whose = "your" if drawing.author == "user" else "the"
        if isinstance(drawing, Level):
            lines.append((f"{whose} {drawing.type}", drawing.price))
        elif isinstance(drawing, Plan):
            names = ("your entry", "your stop", "your target")
            lines += zip(names, (point.price for point in drawing.points), strict=True)
        elif (
            not drawing.sloped or abs(drawing.points[:2][-1].time - drawing.points[0].time) > _SHORTEST_LINE_S
        ):
            for part in drawing.parts:
                name = f"{whose} {drawing.noun}" + (part and f"'s {part} edge")
                if not math.isnan(price := price_now(drawing, part, daily, context.chart.scale)):
                    lines.append((name, rounded(price, quote.decimals)))
    return {f"{name} at {money(price)}": price for name, price in lines}


def _ranking_text(ranked: list[_Entry]) -> str:
    notable = [entry for entry in ranked if entry.reasons]
    if not notable:
        return f"Nothing stands out among your {counted(len(ranked), 'symbol')}." if ranked else ""
    newest = max(entry.daily.time[-1] for entry in ranked)
    rest = first_few([entry.quote.symbol for entry in notable[_SYMBOLS_SAID:]], _SYMBOLS_SAID + 1)
    quiet = len(ranked) - len(notable)
    return sentences(
        *(
            _entry_text(entry, dated=bool(entry.quote.dated) or entry.daily.time[-1] < newest - _OLD_S)
            for entry in notable[:_SYMBOLS_SAID]
        ),
        rest and f"Also worth a look: {rest}.",
        f"The other {'one is' if quiet == 1 else f'{quiet} are'} quiet." if quiet else None,
        f'Say "next" to start with {ranked[0].quote.symbol}.',
    )


def _entry_text(entry: _Entry, dated: bool) -> str:
    quote, daily, found = entry
    move = "" if quote.change_percent is None else f", {change(quote.change_percent)}"
    when = f" on {bar_date(daily.time[-1], daily)}" if dated else ""
    return f"{quote.symbol}{move}{when}: {', '.join(reason.text for reason in found[:_REASONS_SAID])}."
