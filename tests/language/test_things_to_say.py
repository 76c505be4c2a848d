"""docs/things-to-say.md and the examples that the page offers, through the whole application."""

import re
from datetime import date

from chartspeak.language import EXAMPLES, Situation, Understood
from tests.harness import ROOT
from tests.language.situations import chart_of

PAGE = (ROOT / "docs" / "things-to-say.md").read_text(encoding="utf-8")


def rows(second_column):
    tables = re.findall(rf"\| Say \| {second_column} \|\n\|[-|]+\|\n((?:\|.*\n)+)", PAGE)
    return [[cell.strip() for cell in row.split("|")[1:3]] for table in tables for row in table.splitlines()]


async def test_every_example_gives_the_commands_beside_it(chartspeak):
    assert len(rows("Commands")) > 50
    for number, (said, commands) in enumerate(rows("Commands")):
        for sentence in said.split(" » "):
            reply = await chartspeak.say(sentence, f"row{number}")
            assert (reply["model"], reply["error"]) == ("grammar", None), sentence
        wanted = re.escape(commands.replace("`", "")).replace("…", r".+")
        assert re.fullmatch(wanted, " ".join(reply["chart_commands"])), said
        assert reply["tools_used"], said


async def test_every_question_is_answered_by_the_tool_beside_it(chartspeak):
    assert len(rows("Tool")) > 20
    for number, (said, tool) in enumerate(rows("Tool")):
        for sentence in said.split(" » "):
            reply = await chartspeak.say(sentence, f"row{number}")
        assert (reply["tools_used"], reply["error"]) == ([tool.strip("`")], None), said


async def test_what_is_said_to_be_left_alone_runs_no_tool(chartspeak):
    assert len(rows("Why")) > 5
    for sentence, _ in rows("Why"):
        assert (await chartspeak.say(sentence))["tools_used"] == [], sentence


def test_every_example_on_the_page_is_planned(grammar):
    situation = Situation(chart_of(symbol="AAPL"), date(2026, 6, 15))
    assert [
        each for each in EXAMPLES if not isinstance(grammar.understand(each, situation), Understood)
    ] == []
