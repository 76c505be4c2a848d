"""Nothing is misread in silence: a fault is reported with its line, or the file is refused with the cause."""

import gzip
from itertools import pairwise

import pytest

from chartspeak.core.errors import Refused
from chartspeak.market.pricefile import MAX_BYTES, read_price_file

HEADER = "Date,Open,High,Low,Close,Volume"


def read(*lines, symbol="ACME"):
    return read_price_file("\n".join(lines).encode(), symbol)


def days(*rows, separator=","):
    return [f"2024-03-{day:02}{separator}{row}" for day, row in enumerate(rows, start=1)]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("2024-02-30,10,12,9,11,5", "a date or time that cannot be read, such as '2024-02-30'"),
        ("2024-03-03 25:00,10,12,9,11,5", "a date or time"),
        (HEADER, "a date or time"),
        ("2024-03-03,10,12,9,abc,5", "not a number"),
        ("2024-03-03,inf,12,9,11,5", "not a number"),
        ("2024-03-03,#VALUE!,12,9,11,5", "not a number"),
        ('2024-03-03,10,12,9,"11,5",5', "not a number"),
        ("2024-03-03,null,null,null,null,null", "no close"),
        ("2024-03-03,0,0,0,0,0", "no close"),
        ("2024-03-03,10,12", "no close"),
        ("2024-03-03,10,1,200.5,9,11,5", "more or fewer cells"),
        ("2024-03-03,10,9,11,5000", "more or fewer cells"),
        ('2024-03-03,"oops', "not a number"),
    ],
)
def test_a_bad_row_is_skipped_and_its_line_named(row, cause):
    good = days(*["10.5,12.25,9.5,11.5,5"] * 5)
    file = read(HEADER, *good[:2], "", row, *good[3:])
    assert file.bars.close.tolist() == [11.5] * 4
    [warning] = file.warnings
    assert "Skipped 1 row (line 5)" in warning
    assert cause in warning


@pytest.mark.parametrize("row", ["yesterday,10,12,9,11,5", "2024-02-01,x,x,x,x,x"])
def test_a_bad_first_or_last_row_is_not_taken_for_a_title(row):
    assert "2 rows (lines 2 and 6)" in read(HEADER, row, *days(*["10,12,9,11,5"] * 3), row).warnings[0]
    assert "1 row (line 1)" in read(row, *days(*["10,12,9,11,5"] * 3)).warnings[0]


def test_many_skipped_rows_make_one_short_warning():
    [warning] = read(HEADER, *days("10,12,9,11,5", *["null,null,null,null,null"] * 25)).warnings
    assert warning == "Skipped 25 rows (lines 3, 4, 5, 6, 7, 8, 9, 10, 11, 12 and 15 more) with no close."


@pytest.mark.parametrize(
    ("row", "bar", "warning"),
    [
        ("10,12,9,13,5", (10, 13, 9, 13, 5), "Widened the high or low"),
        (",12,9,11,5", (11, 12, 9, 11, 5), "The close stands in"),
        ("10,12,9,11,lots", (10, 12, 9, 11, 0), "Could not read the volume"),
    ],
)
def test_a_mended_row_is_reported(row, bar, warning):
    file = read(HEADER, *days("10,12,9,11,5", row, "10,12,9,11,5"))
    bars = file.bars
    assert (bars.open[1], bars.high[1], bars.low[1], bars.close[1], bars.volume[1]) == bar
    assert warning in file.warnings[0]
    assert "line 3" in file.warnings[0]


def test_negative_prices_are_kept():
    assert read(HEADER, *days("17.7,17.9,-40.3,-37.63,5", "(14.0),13.9,(16.7),10,5")).bars.low.tolist() == [
        -40.3,
        -16.7,
    ]


def test_of_two_rows_for_one_time_the_fuller_stays():
    file = read(HEADER, *days("10,12,9,11,900", "10,12,9,11,5"), "2024-03-01,10,10,10,10,3")
    assert file.bars.volume.tolist() == [900, 5]
    assert file.warnings == ("Skipped 1 row (line 4) repeating another row's time, with other prices.",)


@pytest.mark.parametrize("heading", ["Close", "Adj Close", "SP500", "Price"])
def test_a_file_of_closes_alone_gives_flat_bars_and_says_so(heading):
    file = read(f"Date,{heading}", *days("10.5", "11.5"))
    assert file.bars.open.tolist() == file.bars.high.tolist() == file.bars.close.tolist() == [10.5, 11.5]
    assert file.warnings == (f"The file has no open, high or low. Its '{heading}' column stands in.",)


def test_a_column_of_closes_for_each_symbol_gives_the_one_asked_for():
    lines = ("Date,A,ACME,C,D", *days("10,40,5,20", "11,41,6,21"))
    assert read(*lines).bars.close.tolist() == [40, 41]
    with pytest.raises(Refused, match="None of the headings on line 1 means the close"):
        read(*lines, symbol="OTHER")


def test_rows_of_other_symbols_are_left_out():
    lines = ("Date,Ticker,Close", *days("BRK.B,400", "BRK.B,401"), *days("KO,60", "KO,61"))
    file = read(*lines, symbol="BRK-B")
    assert file.bars.close.tolist() == [400, 401]
    assert file.warnings[0] == "Skipped 2 rows (lines 4 and 5) of symbols other than BRK-B."
    with pytest.raises(Refused, match=r"several symbols \('BRK.B', 'KO'\), and none is ACME"):
        read(*lines)


def test_a_file_that_names_another_symbol_is_read_with_a_warning():
    assert "prices of 'KO'" in read("Date,Symbol,Close", *days("KO,60", "KO,61")).warnings[0]
    assert (
        "prices of 'KO'"
        in read("Price,Close,Open", "Ticker,KO,KO", "Date,,", *days("6,6", "7,7")).warnings[0]
    )


@pytest.mark.parametrize(
    ("separator", "rows", "closes", "warned"),
    [
        (",", ["1.234,5", "1.236,5"], [1.234, 1.236], False),
        (",", ['"1,234",5', "998,5"], [1234, 998], False),
        (";", ["1.234;5", "998;5"], [1234, 998], False),
        (";", ["1,034;5", "1;5"], [1.034, 1], False),
        (";", ["1,234;5", "1,23;5"], [1.234, 1.23], False),
        (";", ["1,234;5", "0,998;5"], [1.234, 0.998], False),
        (",", ['"71,500",1.25M', '"71,600",1.5M'], [71500, 71600], True),
        (";", ["71.500;1.250.000", "71.600;5"], [71500, 71600], True),
        (";", ["1,234;5", "1,236;5"], [1.234, 1.236], True),
        (";", ["1.234;5", "1.236;5"], [1.234, 1.236], True),
    ],
)
def test_the_decimal_mark_is_decided_from_the_whole_file(separator, rows, closes, warned):
    file = read(separator.join(["Date", "Close", "Volume"]), *days(*rows, separator=separator))
    assert file.bars.close.tolist() == closes
    assert any("Read prices such as" in warning for warning in file.warnings) == warned


@pytest.mark.parametrize("order", [(0, 1, 2, 3), (3, 1, 2, 0), (2, 1, 0, 3), (3, 0, 1, 2)])
def test_unnamed_prices_are_told_apart_by_their_values(order):
    closes = [100 + (n * 7) % 11 for n in range(21)]
    bars = [(start, max(start, end) + 1, min(start, end) - 1, end) for start, end in pairwise(closes)]
    file = read(*days(*(",".join(str(bar[column]) for column in order) for bar in bars)))
    assert list(zip(file.bars.open, file.bars.high, file.bars.low, file.bars.close, strict=True)) == bars
    assert bool(file.warnings) == (order != (0, 1, 2, 3))


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        ([], "empty"),
        ([HEADER], "no rows of prices"),
        (["<html><body>Sign in</body></html>"], "no rows of prices"),
        (["Date,Open,High,Low,Volume", *days("10,12,9,500")], "means the close"),
        (["Dag,Een,Twee,Drie,Vier", *days("10,12,9,11")], "means the close"),
        ([HEADER, "1,10,12,9,11,5", "2,10,12,9,11,5"], "no column of dates: line 2 has '1'"),
        ([HEADER, *["1.63305E+12,10,12,9,11,5"] * 3], "no column of dates"),
        (["Date,Close", *days('"1,234"', '"1,236"')], "'1,234' on line 2 could mark decimals or thousands"),
        ([HEADER, *days(*["10,5,12,5,9,5,11,5,100"] * 3)], "10 cells under 6 headings"),
        (["Date,Open,High,Low,Adj Close", *days(*["10,12,9,5"] * 3)], "only some may be adjusted"),
        (["Date,Close,Close", *days("10,50")], "Columns 2 and 3 are both closes"),
        (
            [HEADER, *days(*["10,12,9,11,5"] * 2), *days(*["50,52,49,51,5"] * 2)],
            "lines 2 and 4.*several symbols",
        ),
        ([HEADER, *days("10,12,9,11,5", "10,12,9,x,5", "10,12,9,y,5")], "Most of the file cannot be read"),
        (days("10,12,9", "10,12,9"), "3 numbers a row are not a bar"),
        (["x" * 200_000], "Line 1 is over 100,000 characters"),
    ],
)
def test_a_file_that_cannot_be_read_safely_is_refused_with_the_cause(lines, cause):
    with pytest.raises(Refused, match=cause):
        read(*lines)


@pytest.mark.parametrize(
    "encode", [lambda text: text.encode("utf-16"), lambda text: gzip.compress(text.encode(), mtime=0)]
)
def test_what_is_not_utf8_text_is_refused_with_what_would_work(encode):
    with pytest.raises(Refused, match="not UTF-8 text: line 1"):
        read_price_file(encode("\n".join([HEADER, *days(*["10,12,9,11,5"] * 9)])), "ACME")


def test_a_file_past_the_limit_is_refused():
    with pytest.raises(Refused, match="limit of 50 MB"):
        read_price_file(bytes(MAX_BYTES + 1), "ACME")
