"""Responses recorded from Yahoo, each read through yfinance and compared with its own JSON."""

import json
from datetime import datetime
from zoneinfo import ZoneInfo

import numpy as np
import pytest
from yfinance.live import BaseWebSocket

from chartspeak.core.errors import NoPrices, UnknownSymbol
from chartspeak.market.feeds.yahoo import client
from chartspeak.market.feeds.yahoo.stream import tick_of
from tests.market.stage import day


def recorded(shared, pattern):
    files = {path.stem: json.loads(path.read_text()) for path in sorted((shared / "yahoo").glob(pattern))}
    assert files
    return files


def closes_in(result):
    """By bar time, of the regular session."""
    meta = result["meta"]
    closes = {
        t: c for t, c in zip(result["timestamp"], result["indicators"]["quote"][0]["close"], strict=True) if c
    }
    if meta["dataGranularity"] == "1d":
        zone = ZoneInfo(meta["exchangeTimezoneName"])
        return {day(str(datetime.fromtimestamp(t, zone).date())): close for t, close in closes.items()}
    periods = meta["tradingPeriods"]
    sessions = [session for [session] in (periods["regular"] if isinstance(periods, dict) else periods)]
    return {t: close for t, close in closes.items() if any(s["start"] <= t < s["end"] for s in sessions)}


async def test_every_chart_gives_its_own_closes_or_a_plain_refusal(shared, yahoo, start, clock):
    market = await start("yahoo")
    for number, (name, response) in enumerate(recorded(shared, "chart_*").items()):
        [result] = response["chart"]["result"] or [None]
        if result is None:
            yahoo.charts[f"GONE{number}"] = int(name.split("_")[2]), response
            with pytest.raises((UnknownSymbol, NoPrices)) as refusal:
                await market.live.bars(f"GONE{number}", "1d")
            assert "delisted" not in str(refusal.value)
            continue
        meta = result["meta"]
        symbol, interval = f"R{number}{meta['symbol']}", meta["dataGranularity"]
        yahoo.charts[symbol] = 200, response
        if "timestamp" not in result:
            with pytest.raises(NoPrices, match="7 days"):
                await market.live.bars(symbol, interval)
            continue
        bars, closes = await market.live.bars(symbol, interval), closes_in(result)
        if meta["instrumentType"] == "CURRENCY":
            # Each close is given as about the day's own open. The next day's open tells the way that it went.
            rises, next_opens = bars.close[:-1] - bars.open[:-1], bars.open[1:] - bars.open[:-1]
            assert (rises * next_opens >= 0).all()
            assert np.median(np.abs(bars.close[:-1] - bars.open[1:])) == 0
            continue
        assert dict(zip(bars.time.tolist(), bars.close, strict=True)) == pytest.approx(closes, rel=2e-7), name
        assert (bars.timezone, bars.instrument.currency) == (meta["exchangeTimezoneName"], meta["currency"])
        assert max(len(str(close)) for close in bars.close.tolist()) <= 10
        assert not bars.unit_errors, name
        if interval == "1d":
            paid = sorted(
                result.get("events", {}).get("dividends", {}).values(), key=lambda each: each["date"]
            )
            assert [each.amount for each in bars.dividends] == pytest.approx(
                [each["amount"] for each in paid]
            ), name


def test_every_search_gives_its_listings(shared, yahoo):
    for name, response in recorded(shared, "search_*").items():
        yahoo.searches[name] = response
        expected = [
            each["symbol"] for each in response["quotes"] if each.get("quoteType", "OPTION") != "OPTION"
        ]
        assert [listing.symbol for listing in client.search(name)] == expected


def test_every_streamed_message_of_the_regular_session_is_a_tick(shared):
    for message in recorded(shared, "stream_*")["stream_messages"]:
        tick, decoded = (
            tick_of(BaseWebSocket()._decode_message(message["frame"]["message"])),
            message["decoded"],
        )
        if decoded["market_hours"] != 1:
            assert tick is None or tick.extended
            continue
        assert not tick.extended
        assert tick[:3] == (
            decoded["id"],
            decoded["time_ms"] / 1_000,
            pytest.approx(decoded["price"], rel=1e-7),
        )
        assert tick.day_volume == (None if decoded["exchange"] == "CCC" else decoded["day_volume"])
