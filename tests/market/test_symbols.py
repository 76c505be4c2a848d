import re
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from chartspeak.core.errors import Refused
from chartspeak.market.symbols import directory, name_key, spell

SPELLINGS = {
    "BRK-B": ["brk.b", "BRK/B", "brk b", "NYSE:BRK.B", "BRK-B", "brk-b.us"],
    "TSLA": ["tsla", " TSLA ", "NASDAQ:TSLA", "nasdaq: tsla", "$tsla", "TSLA.US"],
    "HSBA.L": ["LSE:HSBA", "hsba.l", "LON:HSBA"],
    "BT-A.L": ["LSE:BT.A", "BT.A.L"],
    "BP.L": ["LSE:BP."],
    "7203.T": ["7203.t", "TSE:7203"],
    "0700.HK": ["HKEX:700"],
    "BTC-USD": ["BINANCE:BTCUSDT", "COINBASE:BTCUSD", "btcusdt", "BTC/USD", "BTC/USDT", "BYBIT:BTCUSDT.P"],
    "ES=F": ["/ES", "ES1!", "CME_MINI:ES1!", "es=f", "$ES_F"],
    "GC=F": ["GC=F", "COMEX:GC1!"],
    "EURUSD=X": ["EUR/USD", "eurusd", "FX:EURUSD", "EUR.USD", "EURUSD=X"],
    "USDJPY=X": ["USD/JPY", "JPY=X"],
    "USDCAD=X": ["USDCAD"],
    "^GSPC": ["^gspc"],
    "DX-Y.NYB": ["dx-y.nyb"],
}


def symbols(listings):
    return [listing.symbol for listing in listings]


@pytest.mark.parametrize("symbol", SPELLINGS)
def test_symbols_take_yahoos_spelling(symbol):
    assert {text: spell(text) for text in SPELLINGS[symbol]} == dict.fromkeys(SPELLINGS[symbol], symbol)


@pytest.mark.parametrize(
    "text",
    [
        "",
        "  ",
        "$",
        "..",
        "../etc",
        "a/b/c",
        "-rf",
        "=1+1",
        "A:B:C",
        "AAPL?x=1",
        "AAPL\nMSFT",
        "<b>",
        "ß",
        "A" * 33,
    ],
)
def test_what_cannot_be_a_symbol_is_refused(text):
    with pytest.raises(Refused):
        spell(text)


def test_an_unknown_exchange_is_refused_rather_than_read_as_a_us_ticker():
    with pytest.raises(Refused, match="'EURONEXT' is not an exchange"):
        spell("EURONEXT:MC")


PIECES = [
    *"ABCLX1.-/^=$:!_ @%\n",
    "USD",
    "EUR",
    "USDT",
    "=X",
    "=F",
    ".US",
    "LSE:",
    "CME:",
    "BINANCE:",
    "NYSE:",
]


@given(st.text() | st.lists(st.sampled_from(PIECES), max_size=7).map("".join))
def test_a_spelled_symbol_is_safe_anywhere_and_stays_as_it_is(text):
    try:
        symbol = spell(text)
    except Refused:
        return
    assert re.fullmatch(r"\^?[A-Z0-9][A-Z0-9._=-]{0,31}", symbol)
    assert ".." not in symbol
    assert spell(symbol) == symbol


def test_every_listed_symbol_means_itself():
    assert [listing.symbol for listing in directory() if directory().find(listing.symbol) != (listing,)] == []


def test_every_name_is_a_key_and_every_listing_has_a_readable_name():
    assert [key for key in directory().names if key != name_key(key)] == []
    filed = re.compile(r"/[A-Z]{2}/|\b(CORP|INC|LTD)\b|^$")
    assert [listing.name for listing in directory() if filed.search(listing.name)] == []


@pytest.mark.parametrize(
    ("symbol", "name"),
    [
        ("AAPL", "Apple"),
        ("NVDA", "NVIDIA"),
        ("BAC", "Bank of America"),
        ("PSA-PG", "Public Storage (preferred)"),
    ],
)
def test_names_read_as_people_write_them(symbol, name):
    assert directory().get(symbol).name == name


def test_things_resolve_from_what_people_call_them():
    lines = (Path(__file__).parent / "spoken_names.txt").read_text("utf-8").splitlines()
    pairs = [entry.split(" ", 1) for line in lines if line[:1] != "#" for entry in line.split(", ") if entry]
    assert len(pairs) > 500
    found = {said: symbols(directory().find(said)) for _, said in pairs}
    assert {said: found[said] for symbol, said in pairs if found[said] != [symbol]} == {}


def test_only_a_few_names_are_ambiguous():
    ambiguous = {key: symbols(listings) for key, listings in directory().names.items() if len(listings) > 1}
    assert ambiguous == {
        "constellation": ["STZ", "CEG"],
        "marathon": ["MARA", "MPC"],
        "viking": ["VKTX", "VIK"],
    }


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("ES", ["ES"]),
        ("es", ["ES=F"]),
        ("$es", ["ES"]),
        ("DOW", ["DOW"]),
        ("Dow", ["^DJI"]),
        ("GOLD", ["GC=F"]),
        ("TVC:GOLD", ["GC=F"]),
        ("$BTC", ["BTC-USD"]),
        ("on", ["ON"]),
        ("TSX:AAPL", []),
        ("SOL-EUR", []),
        ("ZZZZQ", []),
        ("apple and", []),
        ("digital", []),
        ("", []),
    ],
)
def test_tickers_and_names_that_collide_are_told_apart(text, found):
    assert symbols(directory().find(text)) == found


@pytest.mark.parametrize(
    ("text", "first"),
    [
        ("nvi", "NVDA"),
        ("nvidai", "NVDA"),
        ("microsfot", "MSFT"),
        ("APPL", "AAPL"),
        ("sachs", "GS"),
        ("f", "F"),
    ],
)
def test_near_completes_and_corrects(text, first):
    assert symbols(directory().near(text))[0] == first


def test_near_gives_distinct_listings_up_to_the_limit_and_nothing_for_noise():
    assert len(set(symbols(directory().near("bank", 20)))) == 20
    assert directory().near("qzxwvkjqzx") == directory().near("?!") == directory().near("x" * 10**6) == ()


def test_the_directory_and_the_reader_do_not_import_pandas():
    code = (
        "import sys, chartspeak.market.pricefile; from chartspeak.market.symbols import directory;"
        "directory().near('apple'); sys.exit('pandas' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
