"""Whole sets of questions. docs/things-to-say.md describes the files."""

import re
import subprocess
import sys

import pytest

from chartspeak.language import Understood
from chartspeak.language.words.lists import DATA
from tests.harness import Server
from tests.language.stored import QUESTION_SETS, calls_of, situation_of
from tests.utterances.scoring import cases_in

CHANGING_NOTHING = ("get_", "undo")


@pytest.mark.parametrize("path", QUESTION_SETS, ids=lambda path: path.stem)
def test_each_question_that_was_answered_right_keeps_its_calls(grammar, path):
    pinned = [case for case in cases_in(path) if "calls" in case]
    made = [
        calls_of(
            grammar, case["say"], situation_of(grammar, case.get("symbol", "AAPL"), case.get("before", ()))
        )
        for case in pinned
    ]
    assert len(pinned) > 150
    assert [
        (case["say"], calls) for case, calls in zip(pinned, made, strict=True) if calls != case["calls"]
    ] == []


def test_the_practice_questions_are_answered(shared, tmp_path):
    with Server(tmp_path, "--data", str(shared / "market")) as server:
        command = [
            sys.executable,
            shared / "questions" / "score.py",
            server.url,
            shared / "questions" / "practice.jsonl",
        ]
        report = subprocess.run(command, capture_output=True, text=True, check=False).stdout
    right, asked, wrong = map(int, re.search(r"(\d+)/(\d+) answered right.* (\d+) wrong", report).groups())
    assert (right >= 0.95 * asked, wrong) == (True, 0), report


def test_talk_that_is_not_meant_for_a_chart_leaves_it_alone(grammar, shared):
    lines = (shared / "utterances" / "chatter.txt").read_text(encoding="utf-8").splitlines()
    outcomes = {line: grammar.understand(line, situation_of(grammar)) for line in lines}
    acted = [
        line
        for line, plan in outcomes.items()
        if isinstance(plan, Understood)
        and not all(call.name.startswith(CHANGING_NOTHING) for call in plan.calls)
    ]
    assert len(acted) <= 2, acted
    rules = " ".join(
        file.read_text(encoding="utf-8") for file in DATA.iterdir() if file.name.endswith(".rules")
    )
    assert [line for line in lines if len(line.split()) > 5 and line in rules] == []
