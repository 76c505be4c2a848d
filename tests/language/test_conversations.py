"""Conversations that were once answered wrongly or declined. Each keeps its last turn's calls."""

from pathlib import Path

from tests.utterances.scoring import cases_in


async def test_each_conversation_ends_in_its_calls(chartspeak):
    """An argument that depends on the day is left out of a case."""
    misses = []
    for number, case in enumerate(cases_in(Path(__file__).with_name("conversations.jsonl"))):
        for sentence in case["say"]:
            reply = await chartspeak.say(sentence, f"case-{number}")
        made = [[call["name"], call["arguments"]] for call in reply["tool_calls"]]
        for _, arguments in made:
            arguments |= {name: "any" for name in case.get("daily", ()) if name in arguments}
        misses += [(case["say"], made)] * (made != case["calls"])
    assert misses == []
