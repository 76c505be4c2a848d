"""Whole sets of sentences, judged by the chart that they leave."""

import pytest

from tests.utterances.scoring import SETS, score

FEWEST_RIGHT = 0.88


@pytest.mark.parametrize("path", SETS, ids=lambda path: path.stem)
async def test_a_set_stays_right_and_is_never_wrong(chartspeak, path):
    verdicts, misses = await score(path, chartspeak.say)
    assert [miss for miss in misses if miss.startswith("wrong")] == []
    assert verdicts["right"] >= FEWEST_RIGHT * verdicts.total(), misses


async def test_the_practice_set_is_all_right(chartspeak, shared):
    _, misses = await score(shared / "utterances" / "practice.jsonl", chartspeak.say)
    assert misses == []
