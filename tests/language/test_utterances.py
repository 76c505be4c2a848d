"""Whole sets of sentences, judged by the chart that they leave."""

import pytest

from tests.utterances.scoring import SETS, cases_in, judge, score


@pytest.mark.parametrize("path", SETS, ids=lambda path: path.stem)
async def test_each_stored_case_keeps_its_verdict(chartspeak, path):
    judged = [(case["verdict"], *await judge(case, chartspeak.say)) for case in cases_in(path)]
    assert [f"was {pinned}, is {line}" for pinned, verdict, line in judged if verdict != pinned] == []
    assert "wrong" not in {pinned for pinned, _, _ in judged}


async def test_the_practice_set_is_all_right(chartspeak, shared):
    _, misses = await score(shared / "utterances" / "practice.jsonl", chartspeak.say)
    assert misses == []
