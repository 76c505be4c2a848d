"""No word that matters is dropped: change one, or add what no tool can do, and the calls must change or none
be made. Each stored case gets one such change, and with EVERY_WORD=1, all that it can have.
"""

import os
import random
import re

import pytest

from chartspeak.formulas.charted import configure
from chartspeak.language.words.sentence import Sentence
from tests.language.stored import QUESTIONS, calls_of, situation_of
from tests.utterances.scoring import SETS, cases_in

PARTS = 8
SWAPS = [
    ("above", "below"), ("crossover", "crossunder"), ("highest", "lowest"), ("best", "worst"),
    ("rises", "falls"), ("oversold", "overbought"), ("bullish", "bearish"), ("golden", "death"),
    ("support", "resistance"), ("upper", "lower"), ("weekly", "hourly"), ("monthly", "hourly"),
    ("months", "weeks"), ("years", "months"), ("March", "August"), ("fifty", "sixty"), ("twenty", "thirty"),
    ("five", "nine"), *((name, "Netflix") for name in ("Tesla", "Apple", "Nvidia", "Microsoft", "Amazon")),
    *((ticker, "IWM") for ticker in ("SPY", "QQQ", "AMD", "TSLA", "NVDA")),
]  # fmt: skip
OTHER = {second.lower(): first for first, second in SWAPS} | {
    first.lower(): second for first, second in SWAPS
}
CHANGEABLE = re.compile(rf"(?<![\d.,])\d+(?![\d,]|\.\d)|\b(?:{'|'.join(OTHER)})\b", re.IGNORECASE)
UNDOABLE = (
    " and email it to my broker",
    " with a P/E under 20",
    " if insiders are buying",
    " and the analysts' price target",
)
SECOND_THOUGHT = re.compile(
    r"(?i).*\b(no|not|wait|sorry|mean|meant|actually|rather|scratch|make (it|that)|instead "
    r"of|from|uh|um|er|i\.e)\b"
)
"""What is said before one of these may be taken back, or be only how things were."""


SIGNED = re.compile(r"(?i)how far|how many ATRs|what percent")
"""A distance is answered with its sign, whichever side was asked about."""
KEPT = re.compile(r"(?i)\bkeep the $")


def indicators_of(start):
    names = [text.partition(":") for text in start.get("indicators", ())]
    return tuple(
        configure(name, period=int(period) if period else None).but(id=f"i{number}")
        for number, (name, _, period) in enumerate(names, 1)
    )


def stored(grammar, part):
    """Each sentence, its situation, and its calls if they are pinned."""
    for case in QUESTIONS[part::PARTS]:
        situation = situation_of(grammar, case.get("symbol", "AAPL"), case.get("before", ()))
        yield case["say"], situation, case.get("calls")
    for case in (case for path in SETS for case in cases_in(path)[part::PARTS]):
        start = case.get("start", {})
        for turn, sentence in enumerate(case["say"]):
            symbol, shown = start.get("symbol", "AAPL"), indicators_of(start)
            yield sentence, situation_of(grammar, symbol, case["say"][:turn], indicators=shown), None


def changed(sentence):
    """Each number, symbol, period, interval and direction, with the sentence in which it is changed."""
    taken_back = SECOND_THOUGHT.match(sentence)
    for found in CHANGEABLE.finditer(sentence, taken_back.end() if taken_back else 0):
        signed = found[0] in ("above", "below") and SIGNED.search(sentence)
        if not signed and not KEPT.search(sentence[: found.start()]):
            other = str(int(found[0]) + 3) if found[0].isdigit() else OTHER[found[0].lower()]
            yield Sentence(found[0]).words[0], sentence[: found.start()] + other + sentence[found.end() :]


@pytest.mark.parametrize("part", range(PARTS))
def test_a_changed_word_or_an_impossible_clause_changes_the_calls(grammar, part):
    chance, understood, unnoticed = random.Random(part), 0, []
    for sentence, situation, pinned in stored(grammar, part):
        others = [*changed(sentence), (None, sentence.rstrip(".?! ") + chance.choice(UNDOABLE))]
        for word, other in others if os.environ.get("EVERY_WORD") else [chance.choice(others)]:
            calls = calls_of(grammar, other, situation)
            understood += bool(calls)
            same = calls and calls == (pinned or calls_of(grammar, sentence, situation))
            is_a_reason = "to see if" in other
            if same and not is_a_reason and word not in grammar.understand(sentence, situation).passed_over:
                unnoticed.append((sentence, other))
    assert understood > 200
    assert unnoticed == []
