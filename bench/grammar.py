"""How long the grammar takes to build and to read a sentence: python -m bench.grammar

The baseline is the work that every turn does anyway: validating its request.
"""

import gc
import sys
import time
from datetime import date
from statistics import median

from chartspeak.agent.request import TurnRequest
from chartspeak.formulas.charted import configure
from chartspeak.language import Declined, Grammar, Situation
from chartspeak.market.symbols import directory
from chartspeak.tools.registry import BUILT_IN
from tests.language.awkward import AWKWARD
from tests.language.situations import chart_of
from tests.utterances.scoring import SETS, cases_in

ROUNDS = 3
SITUATION = Situation(chart_of(symbol="AAPL", indicators=(configure("RSI"),)), date(2026, 6, 15))


def milliseconds(work, *arguments):
    """By this thread's own clock, which other programs on the machine do not move."""
    started = time.thread_time()
    work(*arguments)
    return (time.thread_time() - started) * 1_000


def validate(sentence):
    TurnRequest.model_validate({"query": sentence})


def answer(grammar, text):
    outcome = grammar.understand(text, SITUATION)
    return grammar.with_advice(outcome, text, SITUATION) if isinstance(outcome, Declined) else outcome


def main():
    listings = directory()
    gc.freeze()
    started = time.thread_time()
    grammar = Grammar(listings, BUILT_IN)
    build = (time.thread_time() - started) * 1_000

    sentences = [sentence for path in SETS for case in cases_in(path) for sentence in case["say"]]
    rounds, baseline = [], []
    for _ in range(ROUNDS):
        rounds.append([])
        for sentence in sentences:
            baseline.append(milliseconds(validate, sentence))
            rounds[-1].append(milliseconds(grammar.understand, sentence, SITUATION))
    warm = [min(times) for times in zip(*rounds[1:], strict=True)]
    long = {name: milliseconds(answer, grammar, text) for name, text in AWKWARD.items()}
    worst = max(long, key=long.get)

    rows = [
        ("Build", build, 300),
        (f"Median of {len(sentences)} sentences, each seen for the first time", median(rounds[0]), 1),
        ("Median, seen again", median(warm), 1),
        ("Slowest of them, seen again", max(warm), 100),
        (f"Slowest of {len(long)} awkward texts of up to 2,000 characters ({worst})", long[worst], 100),
    ]
    unit = median(baseline)
    print(f"{'':<80}{'ms':>8}{'target':>8}{'x baseline':>12}")
    for name, measured, target in rows:
        print(f"{name:<80}{measured:>8.2f}{target:>8}{measured / unit:>12.0f}")
    return int(any(measured >= target for _, measured, target in rows))


if __name__ == "__main__":
    sys.exit(main())
