"""Reading, printing and describing formulas, and that no bar sees a later one."""

import random
from dataclasses import replace

import numpy as np
import pytest

from chartspeak.core.interval import DAILY
from chartspeak.formulas.describe import described_formula
from chartspeak.formulas.evaluate import values_on
from chartspeak.formulas.parse import BadFormula, parse
from chartspeak.formulas.printing import text_of
from chartspeak.formulas.reference import vocabulary
from tests.formulas.random_formulas import (
    CONDITION_FORMS,
    CONDITIONS,
    ELSEWHERE_FORMS,
    INDICATOR_LINES,
    NUMBER_FORMS,
    filled,
)
from tests.formulas.textbook import sample
from tests.market.trading_days import daily, five_minutes


@pytest.mark.parametrize("seed", range(3))
def test_a_printed_formula_reads_as_the_same_tree_and_can_be_described(seed):
    chance = random.Random(seed)
    for form in [*NUMBER_FORMS, *CONDITION_FORMS, *ELSEWHERE_FORMS] * 4:
        tree = parse(filled(chance, form, 2, ELSEWHERE_FORMS))
        assert parse(text_of(tree)) == tree
        assert described_formula(tree, DAILY)


@pytest.mark.parametrize(("frequency", "interval"), [("daily", "1d"), ("minute", "1m")])
def test_changing_later_bars_changes_no_earlier_value(frequency, interval):
    chance, (bars, _) = random.Random(1), sample(frequency, interval, 500)
    for form in [*INDICATOR_LINES, *CONDITIONS, *NUMBER_FORMS, *CONDITION_FORMS]:
        formula, kept = filled(chance, form, 1), chance.randint(260, 490)
        factor = np.where(
            np.arange(len(bars)) < kept, 1, np.random.default_rng(kept).uniform(0.5, 2, len(bars))
        )
        changed = replace(
            bars,
            **{name: getattr(bars, name) * factor for name in ("open", "high", "low", "close", "volume")},
        )
        whole = values_on(bars, formula)
        for other in (changed, bars[:kept]):
            np.testing.assert_allclose(
                values_on(other, formula)[:kept], whole[:kept], rtol=1e-9, err_msg=formula
            )
        np.testing.assert_array_equal(values_on(bars, formula, 3), whole[-3:], err_msg=formula)


@pytest.mark.parametrize("interval", ["5m", "1d"])
async def test_other_symbols_and_longer_bars_show_nothing_later(open_app, tmp_path, interval):
    chance, found = random.Random(2), []
    formulas = [
        f"roc({filled(chance, form, 0).replace('year', 'close')}, 1) >= 0" for form in ELSEWHERE_FORMS * 3
    ]
    formulas += [f"close > {form.replace('S)', 'close)')}" for form in ELSEWHERE_FORMS]
    for factor in (1, 2):
        (folder := tmp_path / str(factor)).mkdir()
        for seed, symbol in enumerate(("AAPL", "MSFT")):
            fives = five_minutes(seed)
            fives.loc["2024-05-16":] *= factor
            fives.to_csv(folder / f"{symbol}_5m.csv")
            daily(fives).to_csv(folder / f"{symbol}.csv")
        app = await open_app(data=str(folder), home=folder)
        calls = [
            await app.call("find_bars", formula=each, interval=interval, end="2024-05-15")
            for each in formulas
        ]
        found.append([call["result"]["times"] for call in calls])
    assert found[0] == found[1]
    assert sum(map(bool, found[0])) > 10


def test_any_text_gives_a_value_or_a_refusal_that_points_into_it():
    chance, (bars, _) = random.Random(3), sample(rows=60)
    pieces = [
        *"()[],.+-*/<>=!'\"%$&|_ \n\x00\u2264\u0663",
        "and",
        "not",
        "lambda",
        "if",
        "1e999",
        "0x1f",
        "1j",
        "99999",
        "__import__",
        "ta.",
        "True",
        "None",
        "**",
        "==",
    ]
    outcomes = set()
    for _ in range(3_000):
        text = filled(chance, chance.choice([*NUMBER_FORMS, *CONDITION_FORMS]), 1)
        for _ in range(chance.randint(0, 3)):
            at = chance.randrange(len(text) + 1)
            text = (
                text[:at]
                + chance.choice(pieces) * chance.choice([1, 1, 1, 2, 400])
                + text[at + chance.choice([0, 1, 5]) :]
            )
        try:
            outcomes.add(len(values_on(bars, parse(text), 1)))
        except BadFormula as bad:
            outcomes.add(0 <= bad.start <= bad.end <= len(text) and "refused")
    assert outcomes == {1, "refused"}


@pytest.mark.parametrize(
    ("text", "at_fault", "advice"),
    [
        ("close > smaa(200)", "smaa", "Did you mean sma?"),
        ("close > sma200", "sma200", "sma(200)"),
        ("close[-1] > 5", "-1", "no bar sees a later one"),
        ("roc(1) > 5%", "%", "plain number"),
        ("close = 5", "=", '"=="'),
        ("(close > 5", "(", "never closed"),
        ("macd().upper", "macd().upper", "macd, signal and histogram"),
        ("rsi(1)", "1", "at least 2"),
        ("close and up", "close", "condition is needed"),
        ("of(SPY, close)", "SPY", "quotation marks"),
        ("(" * 21 + "close" + ")" * 21, "(", "20 deep"),
    ],
)
def test_an_error_points_at_the_place_and_says_what_would_work(text, at_fault, advice):
    with pytest.raises(BadFormula) as caught:
        parse(text)
    assert text[caught.value.start : caught.value.end] == at_fault
    assert advice in caught.value.reason


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("TA.SMA(Close, 200) < CLOSE", "the 200-day average is below the close"),
        ("low <= ema(21) <= high", "the price touches the 21-day EMA"),
        ("abs(close / sma(50) - 1) <= 0.03", "the close is within 3% of the 50-day average"),
        ("crossover(rsi(), 30)", "RSI 14 crosses above 30"),
        ('on("1wk", close > sma(30))', "the close is above the 30-week average on weekly bars"),
    ],
)
def test_a_formula_is_described_in_plain_words(text, words):
    assert described_formula(parse(text), DAILY) == words


def test_each_whole_completion_is_a_formula():
    own = {"my pullback": "up"}
    whole = [word.insert for word in vocabulary(own) if not word.insert.endswith("(")]
    assert len([parse(text, own) for text in whole]) > 150
