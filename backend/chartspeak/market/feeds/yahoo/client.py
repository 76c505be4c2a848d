"""Every request to Yahoo. These functions block, and fail only with `FeedError`."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import date, datetime
from pathlib import Path
from typing import Any

import numpy as np
import yfinance
from yfinance.data import YfData
from yfinance.exceptions import YFPricesMissingError, YFRateLimitError, YFTzMissingError

from chartspeak.core.instrument import Kind
from chartspeak.core.interval import Interval
from chartspeak.core.times import DAY_S, day_number
from chartspeak.market.bars import Bars, Dividend, Split
from chartspeak.market.clean import clean, with_unit_errors_found
from chartspeak.market.extended import with_extended_hours
from chartspeak.market.feeds.base import Down, FeedError, History, Missing, Throttled
from chartspeak.market.feeds.yahoo.currencies import JUDGED_BARS, with_true_closes
from chartspeak.market.headline import Headline
from chartspeak.market.instruments import instrument_of
from chartspeak.market.precision import without_float32_noise
from chartspeak.market.splits import adjusted
from chartspeak.market.symbols import Listing
from chartspeak.market.symbols.listings import UNRANKED

log = logging.getLogger(__name__)

TITLE = "Yahoo"
TIMEOUT_S = 8
CHART_URL = "https://query2.finance.yahoo.com/v8/finance/chart"
KINDS: dict[str, Kind] = {
    "EQUITY": "stock",
    "ETF": "etf",
    "MUTUALFUND": "etf",
    "INDEX": "index",
    "FUTURE": "future",
    "CURRENCY": "currency",
    "CRYPTOCURRENCY": "coin",
}


def configure(cache: Path) -> None:
    yfinance.set_tz_cache_location(str(cache))
    # Otherwise an outage and an unknown symbol both come back as an empty table.
    yfinance.config.debug.hide_exceptions = False


def history(symbol: str, interval: Interval, start: int | None, *, extended: bool = False) -> History:
    """Bars as traded: adjusted for splits, not for dividends. No start means all of them."""
    with _asking():
        ticker = yfinance.Ticker(symbol)
        late_closes = instrument_of(symbol, "yahoo").kind == "currency" and not interval.intraday
        if late_closes and start is not None:
            start -= 2 * JUDGED_BARS * DAY_S
        span = {"period": "max"} if start is None else {"start": start}
        try:
            table = ticker.history(
                interval=str(interval), auto_adjust=False, prepost=extended, timeout=TIMEOUT_S, **span
            )
        except (YFTzMissingError, YFPricesMissingError, OSError) as error:
            if _is_missing(symbol, error):
                raise Missing(TITLE) from error
            raise
        meta = ticker.get_history_metadata()
        index = table.index.tz_convert(None) if interval.intraday else table.index.tz_localize(None)
        times = index.to_numpy().astype("datetime64[s]").astype(np.int64)
        opening, high, low, close = (
            without_float32_noise(table[name].to_numpy(np.float64))
            for name in ("Open", "High", "Low", "Close")
        )
        instrument = instrument_of(symbol, "yahoo", meta["exchangeTimezoneName"], meta["currency"])
        instrument = with_extended_hours(instrument) if extended else instrument
        bars = clean(instrument, interval, times, opening, high, low, close, table["Volume"])
        if len(bars) == 0:
            raise Missing(TITLE)
        if not interval.intraday:
            paid = zip(times.tolist(), table["Dividends"].tolist(), strict=True)
            bars = replace(
                bars, dividends=tuple(Dividend(time, amount) for time, amount in paid if amount > 0)
            )
        last_trade = meta.get("regularMarketTime")
        if late_closes:
            on_last_day = (
                last_trade and instrument.hours.day_at(last_trade.timestamp()) * DAY_S == bars.time[-1]
            )
            bars = with_true_closes(bars, meta.get("regularMarketPrice") if on_last_day else None)
        if splits := _splits(table):
            # On the morning of a split, Yahoo may have the event and not yet have adjusted the history.
            bars = with_unit_errors_found(adjusted(bars, splits))
        regular = meta.get("currentTradingPeriod", {}).get("regular")
        session = regular and (int(regular["start"].timestamp()), int(regular["end"].timestamp()))
        return History(replace(bars, as_of=_as_of(bars, last_trade)), None if extended else session)


def search(text: str) -> list[Listing]:
    with _asking():
        found = yfinance.Search(text, news_count=0, lists_count=0, timeout=TIMEOUT_S).response["quotes"]
        return [
            Listing(
                symbol=quote["symbol"],
                name=" ".join((quote.get("longname") or quote.get("shortname") or quote["symbol"]).split()),
                kind=KINDS[quote["quoteType"]],
                rank=UNRANKED,
            )
            for quote in found
            if quote.get("quoteType") in KINDS and "symbol" in quote
        ]


def news(symbol: str) -> list[Headline]:
    with _asking():
        stories = [item["content"] for item in yfinance.Ticker(symbol).get_news()]
        headlines = [_headline(story) for story in stories if story["title"]]
        return sorted(headlines, key=lambda headline: -(headline.time or 0))


def earnings_dates(symbol: str) -> list[date]:
    with _asking():
        try:
            return sorted(yfinance.Ticker(symbol).get_calendar().get("Earnings Date", ()))
        except OSError as error:
            if _status(error) == 404:  # Funds, coins and indices have no calendar.
                return []
            raise


@contextmanager
def _asking() -> Iterator[None]:
    try:
        yield
    except Exception as error:
        # yfinance remembers some responses for ever, failures among them.
        YfData.cache_get.cache_clear()
        if isinstance(error, FeedError):
            raise
        if isinstance(error, YFRateLimitError):
            raise Throttled(TITLE) from error
        # An unofficial API fails in any way at all. The type alone is logged: a message may hold the crumb.
        log.warning("A request to Yahoo failed with %s.", type(error).__name__)
        raise Down(TITLE) from error


def _is_missing(symbol: str, error: Exception) -> bool:
    """Whether Yahoo is well and has nothing. yfinance says "possibly delisted" of outages too."""
    if isinstance(error, YFPricesMissingError):
        reason = (error.yahoo_reason or "no data").lower()
        return any(words in reason for words in ("no data", "doesn't exist", "not available"))
    if isinstance(error, YFTzMissingError) or _status(error) in (401, 404):
        return bool(YfData().get(f"{CHART_URL}/{symbol}", timeout=TIMEOUT_S).status_code == 404)
    return False


def _status(error: Exception) -> int | None:
    return getattr(getattr(error, "response", None), "status_code", None)


def _splits(table: Any) -> list[Split]:
    ratios = table["Stock Splits"]
    return [
        Split(day_number(when.date()) * DAY_S, float(ratio)) for when, ratio in ratios[ratios > 0].items()
    ]


def _as_of(bars: Bars, last_trade: datetime | None) -> int:
    """The last trade's time, unless the bar that would hold it came without prices."""
    last = int(bars.time[-1])
    traded = int(last_trade.timestamp()) if last_trade else last
    if bars.interval.intraday:
        return max(last, min(traded, last + bars.interval.seconds))
    hours = bars.instrument.hours
    return traded if hours.day_at(traded) <= last // DAY_S else hours.closes_at(last // DAY_S) - 1


def _headline(story: dict[str, Any]) -> Headline:
    url = (story["canonicalUrl"] or {}).get("url", "")
    return Headline(
        title=" ".join(story["title"].split())[:300],
        publisher=(story["provider"] or {}).get("displayName"),
        time=int(datetime.fromisoformat(story["pubDate"]).timestamp()) if story["pubDate"] else None,
        url=url if url.startswith(("https://", "http://")) else None,
    )
