"""Workbooks, vendors' layouts, prices in fractions, and what a file's money is."""

import io
import zipfile
from datetime import UTC, date, datetime, time

import openpyxl
import pytest

from chartspeak.core.errors import Refused
from chartspeak.market.pricefile import read_price_file
from tests.market.stage import at, csv, day, rows, table_of

HEADINGS = ["Date", "Open", "High", "Low", "Close", "Volume"]
DAYS = rows(day("2026-06-01"), 86_400, [100.125, 101, 1_102.5])
FIVES = rows(at("2026-06-01 09:30", "UTC"), 300, [100, 101, 102, 103])


def wall(seconds):
    return datetime.fromtimestamp(seconds, UTC).replace(tzinfo=None)


def workbook(**sheets):
    book, saved = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for name, table in sheets.items():
        sheet = book.create_sheet(name)
        for row in table:
            sheet.append(row)
    book.save(saved)
    return saved.getvalue()


def read(data, symbol="ACME"):
    return read_price_file(data if isinstance(data, bytes) else "\n".join(data).encode(), symbol)


SHEET = [HEADINGS, *([wall(when).date(), *rest] for when, *rest in DAYS)]


@pytest.mark.parametrize(
    ("sheets", "expected"),
    [
        ({"Sheet1": SHEET}, DAYS),
        ({"Notes": [["Saved on", date(2026, 6, 4)]], "Empty": [], "Data": SHEET}, DAYS),
        ({"OTHER": [HEADINGS, [date(2026, 6, 1), 5, 6, 4, 5, 1]], "acme": SHEET}, DAYS),
        ({"Data": [[None, "Acme, daily"], [], *([None, *row] for row in SHEET)]}, DAYS),
        ({"Text": [[str(cell) for cell in row] for row in SHEET]}, DAYS),
        ({"Unsplit": [[line] for line in csv(DAYS).decode().splitlines()]}, DAYS),
        ({"Data": [HEADINGS, *([wall(when - 0.002), *rest] for when, *rest in FIVES)]}, FIVES),
        (
            {
                "Data": [
                    ["Date", "Time", *HEADINGS[1:]],
                    *([wall(t).date(), wall(t).time(), *r] for t, *r in FIVES),
                ]
            },
            FIVES,
        ),
    ],
)
def test_a_workbook_is_read_however_it_is_laid_out(sheets, expected):
    assert table_of(read(workbook(**sheets)).bars) == expected


def test_a_workbooks_faults_are_named():
    bad_row = [[], *SHEET, [date(2026, 6, 4), 1, 1, 1, "oops", time(0)]]
    assert "(line 6)" in read(workbook(Data=bad_row)).warnings[0]
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as zipped:
        zipped.writestr("ACME.csv", csv(DAYS))
    for data, reason in [
        (workbook(A=SHEET, B=SHEET), r"Several sheets hold prices \('A', 'B'\)"),
        (workbook(Data=SHEET)[:900], "cannot be opened as a workbook"),
        (archive.getvalue(), "unpack it"),
        (workbook(Data=[["Hello"]]), "no rows of prices"),
    ]:
        with pytest.raises(Refused, match=reason):
            read(data)


async def test_a_folder_serves_a_workbook_unless_it_has_the_csv_too(start, tmp_path):
    for name, data in [
        ("A.xlsx", workbook(Data=SHEET)),
        ("B.xlsx", workbook(Data=SHEET)),
        ("B.csv", csv(DAYS[:2])),
    ]:
        (tmp_path / name).write_bytes(data)
    market = (await start(tmp_path)).live
    assert [table_of(await market.bars(symbol, "1d")) for symbol in "AB"] == [DAYS, DAYS[:2]]


@pytest.mark.parametrize(
    ("heading", "table", "shift_s", "unit"),
    [
        ("window_start", FIVES, 0, 10**9),
        ("window_start", DAYS, 4 * 3_600, 10**9),
        ("Window Start", FIVES, 0, 1_000),
    ],
)
def test_polygons_flat_files(heading, table, shift_s, unit):
    lines = [
        f"{ticker},{volume},{opening},{close},{high},{low},{(when + shift_s) * unit},7"
        for ticker in ("A", "ACME")
        for when, opening, high, low, close, volume in table
    ]
    assert table_of(read([f"ticker,volume,open,close,high,low,{heading},transactions", *lines]).bars) == table


@pytest.mark.parametrize(
    "studies", ["Open, High, Low, Last", "Open, High, Low, Close", "Delta, High, Low, Volume, Close"]
)
def test_sierra_charts_studies_never_stand_in_for_the_prices(studies):
    lines = [
        f"2026-6-1, {wall(when):%H:%M:%S}.000000, {', '.join(map(str, rest))}, 3, 40, 60"
        + ", -7" * len(studies.split())
        for when, *rest in FIVES
    ]
    file = read(
        [f"Date, Time, Open, High, Low, Last, Volume, # of Trades, Bid Volume, Ask Volume, {studies}", *lines]
    )
    assert table_of(file.bars) == FIVES
    assert any("headings repeat" in warning for warning in file.warnings)


@pytest.mark.parametrize(("encoding", "line"), [("cp1252", 3), ("utf-16", 1), ("mac_roman", 3)])
def test_a_file_that_is_not_utf8_is_refused_as_that(encoding, line):
    with pytest.raises(Refused, match=f"not UTF-8 text: line {line} "):
        read("Date,Close\n2026-06-01,5\n2026-06-02,£6\n".encode(encoding))


def bar_at(price, heading="Close"):
    return [f"Date,Open,High,Low,{heading}", *(f"2026-06-0{n}" + f",{price}" * 4 for n in (1, 2))]


@pytest.mark.parametrize(
    ("symbol", "written", "price"),
    [
        ("ZN=F", "110'205", 110.640625),
        ("ZN", "110-20+", 110.640625),
        ("ZNZ26", "110-205s", 110.640625),
        ("ZN=F", "110'20.5", 110.640625),
        ("ZB=F", "117\u201902", 117.0625),
        ("ZF=F", "108^077", 108.2421875),
        ("ZT=F", "104'038", 104.12109375),
        ("ZN=F", "110.640625", 110.640625),
        ("ZC=F", "450'2", 450.25),
        ("ZS=F", "1050-6", 1_050.75),
        ("BTC-USD", "110'205", 110_205),
        ("MYFUND", "110'985", 110_985),
        ("MYFUND", "12'205", 12_205),
    ],
)
def test_a_fraction_is_read_as_its_market_writes_it(symbol, written, price):
    assert table_of(read(bar_at(written), symbol).bars)[0][1:5] == (price,) * 4


@pytest.mark.parametrize("volume", ["120.000", "120,000", "120000.0"])
def test_a_futures_volume_is_whole_whatever_marks_its_prices_have(volume):
    assert read(["Date;Close;Volume", f"2026-06-01;110'205;{volume}"], "ZN=F").bars.volume[0] == 120_000


def test_doubtful_32nds_are_refused():
    with pytest.raises(Refused, match="may be in 32nds"):
        read(bar_at("110'205"), "TNOTE")
    with pytest.raises(Refused, match="not a number"):
        read(bar_at("110'405"), "ZN=F")


@pytest.mark.parametrize(
    ("symbol", "lines", "currency"),
    [
        ("VUSA.L", bar_at(95), "GBP"),
        ("HSBA.L", bar_at(884), "GBp"),
        ("ISF.L", bar_at(884), None),
        ("NPN.JO", bar_at(884), None),
        ("RELIANCE", bar_at(1_375), None),
        ("^MINE", bar_at(1_375), None),
        ("TCS.NS", bar_at(3_000), "INR"),
        ("MYFUND", bar_at("$12.30"), None),
        ("HSBA.L", bar_at("£8.84"), "GBP"),
        ("MYFUND", bar_at(5, "Close (EUR)"), "EUR"),
        ("INFY", ["Date,series,PREV. CLOSE,ltp,close", "01-Jun-2026,EQ,1499,1501,1500"], "INR"),
    ],
)
def test_a_files_currency_is_known_or_left_unknown(symbol, lines, currency):
    assert read(lines, symbol).bars.instrument.currency == currency
