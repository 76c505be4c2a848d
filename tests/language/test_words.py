import pytest

from chartspeak.language.words.numbers import read_number
from chartspeak.language.words.sentence import Sentence


@pytest.mark.parametrize(
    ("said", "value"),
    [
        ("$1,250.75", 1250.75),
        ("182,50", 182.5),
        (".55", 0.55),
        ("-50", -50),
        ("112.5k", 112_500),
        ("1.2 million", 1_200_000),
        ("1e9", 1e9),
        ("40 cents", 0.4),
        ("one eighty two fifty", 182.5),
        ("three oh seven", 307),
        ("seventy eight forty", 78.4),
        ("thirty one hundred", 3100),
        ("two hundred and five", 205),
        ("a hundred and eighty five dollars and fifty cents", 185.5),
        ("sixty five thousand five hundred", 65_500),
        ("one point oh eight five", 1.085),
        ("182 and a half", 182.5),
    ],
)
def test_a_number_is_read_to_its_end(said, value):
    words = Sentence(said).words
    assert read_number(words, 0)[:2] == (len(words), value)


@pytest.mark.parametrize(
    ("said", "first"),
    [("one hundred and two hundred", 100), ("sixty thousand and sixty five thousand", 60_000)],
)
def test_a_number_stops_where_the_next_begins(said, first):
    assert read_number(Sentence(said).words, 0).value == first


@pytest.mark.parametrize(
    ("said", "price", "meant"),
    [("nine seventy five", 11, 9.75), ("nine seventy five", 900, 975), ("one oh eight fifty", 1.1, 1.085)],
)
def test_an_unsaid_point_goes_where_the_price_is(said, price, meant):
    assert read_number(Sentence(said).words, 0).nearest(price) == meant


def test_a_written_number_is_never_moved_towards_the_price():
    assert read_number(["975"], 0).nearest(11) == 975
