"""The docs' examples run, their links hold, and what is generated is fresh.

docs/contributing.md says how a page marks its examples. The tables of docs/things-to-say.md are run by
tests/language/test_things_to_say.py.
"""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import typer

from chartspeak.cli import app as command_line
from chartspeak.cli import serve as serve_command
from chartspeak.formulas.parse import parse
from chartspeak.market.symbols.spelling import spell
from chartspeak.settings import Settings
from chartspeak.web.app import create_app
from scripts.generate import GENERATED
from tests.harness import ROOT, Server, clean_environment
from tests.receiver import Receiver

DOCS = ROOT / "docs"
PACKAGE = ROOT / "backend" / "chartspeak"
PAGES = {
    path.stem: path.read_text(encoding="utf-8")
    for path in [ROOT / "README.md", *sorted(DOCS.glob("*.md"))]
    if path not in GENERATED
}
FENCE = re.compile(r"^ *```(\w*)\n(.*?)^ *```", re.M | re.S)
PRICES = "Date,Open,High,Low,Close\n2024-01-02,10,11,9,10\n2024-01-03,10,12,9,11\n"

WALK_THROUGH_TOOLS = {
    "Show me Nvidia": "load_chart",
    "Add the 50 day and RSI": "add_chart_indicator",
    "Mark the key levels": "find_levels",
    "Clear your lines": "clear_chart",
    "Undo": "undo",
    "Add Nvidia, Apple, Microsoft, Amazon, Tesla and Costco to my watchlist": "watch_symbol",
    "Which of mine are above the 200 day?": "screen_watchlist",
    "Rank the sectors by 3 month performance": "screen_watchlist",
    "Next": "step_watchlist",
    "What happens after RSI drops under 30?": "study_event",
    "Alert me on that": "create_alert",
    "Alert me when it closes below the 50 day": "create_alert",
    "Replay from March 2020": "set_replay",
    "Long here, stop 5%, target 2R": "plan_trade",
    "Forward 10 bars": "step_replay",
    "What's my score?": "get_replay",
    "End the replay": "set_replay",
}
SAID_FIRST = {
    "support at 180": ["alert me on this line"],
    "alert me at 215": ["Move the alert to 212", "Delete the fired alerts"],
    "zone from 180 to 185": [
        "alert me when it hits the zone",
        "alert me when it breaks above the zone",
        "alert me when it closes below the zone",
        "alert me when it leaves the zone",
    ],
    "channel along the lows": ["alert me when it enters the channel"],
    "ray from the April low": ["alert me when it touches the ray"],
    "long at 252, stop 246.50, target 2R, risk $500": ["alert me when it hits my stop", "lock in 1R"],
    # In a replay, since today's price may be under the last swing low.
    "replay from March 2024 » my account is 50k, I risk 1%": [
        "long here, stop under the last swing low, target 3R"
    ],
    "my account is 50k, I risk 1% » long at 252, stop 246.50": ["Risk 2%"],
    "/ES » long at 6000, stop 5980, risk $500": ["use the micro"],
    "long at 252, stop 246.50, risk 50000 yen": ["risk $330"],
    "which sectors are oversold?": ["run that every day after the close", "run that every week"],
    "which sectors are oversold? » run that every day after the close": ["stop the daily scan"],
    "is it oversold?": ["call that my pullback"],
    "how did Tesla do in 2020?": ["go back"],
    "mark the key levels": ["why that one?", "clear your lines"],
    "compare with SPY": ["who leads?"],
    "watch Nvidia and AMD": [
        *["remove NVDA from my watchlist", "morning brief", "send me the brief every morning"],
        *["next", "Next", "previous"],
    ],
    "compare with MSFT, NVDA and TSLA": ["Compare these four in a grid"],
    "two charts": [
        *["Link the charts", "Close the right chart", "back to one chart", "chart 2"],
        *["switch to the right chart", "Add RSI on the right", "make the left chart weekly"],
        *["Add the 50 day on all", "candles on both", "AAPL on the left and MSFT on the right"],
    ],
    "daily and weekly side by side": ["unlink the charts", "Show TSLA on the right"],
    "four charts": ["Show TSLA on chart 3", "log scale on the bottom right"],
    "two charts » add RSI on the right": ["Remove it", "no, MACD"],
    "save this as swing": ["Load swing", "delete the swing set-up"],
    "note: chased it": [
        *["change note 1 to: waited", "change the last note to: waited", "delete note 1"],
        *["delete the last note", "search my notes for chased", "export my notes"],
    ],
    "replay from March 2020": [
        *["next bar", "forward a week", "back 3 bars", "play", "pause", "play at 5 bars a second"],
        *["faster", "slower", "what's my score?", "end the replay", "back to live"],
    ],
    "replay from March 2020 » long here, stop 5%, target 2R": ["close the trade", "exit at market"],
    "replay from March 2020 » support at 20": ["keep this line", "keep my practice drawings"],
}
"""What must have been said for a quoted sentence to make sense. Any other is said to a new chart."""
TURNED_DOWN = {
    "Any news?": "comes from Yahoo",
    "when are earnings?": "come from Yahoo",
    "alert me at 215, including pre-market": "no pre-market or after-hours prices",
    "adjust NVDA for the split": "do not come from a file",
    "remove the split adjustment from NVDA": "do not come from a file",
    "Buy 100 shares": "never send orders",
}
"""Quoted sentences that the demo must turn down, with words from the reply."""


def blocks(page, language):
    return [code for name, code in FENCE.findall(PAGES[page]) if name == language]


def quoted(page):
    """Whatever stands in double quotes outside code. What "How well it does" quotes is no example."""
    prose = re.sub(r"`[^`]*`", "", FENCE.sub("", PAGES[page])).partition("## How well it does")[0]
    if page == "things-to-say":
        prose = re.sub(r"^\|.*", "", prose, flags=re.M)
    return list(dict.fromkeys(" ".join(words.split()) for words in re.findall(r'"([^"]+)"', prose)))


def rows(page, first_heading):
    table = re.search(rf"^\| {first_heading} \|.*\n.*\n((?:\|.*\n)+)", PAGES[page], re.M)[1]
    return [row.strip("| ").split(" | ") for row in table.splitlines()]


def programs(page):
    shell = [code for code in blocks(page, "sh") if not code.startswith("make ")]
    python = [code for code in blocks(page, "python") if not code.startswith("# From ")]
    return [["sh", "-ec", code.replace("curl ", "curl --fail ")] for code in shell] + [
        [sys.executable, "-c", code] for code in python
    ]


def is_understood(reply):
    return (reply["model"], reply["error"]) == ("grammar", None)


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("docs")
    (folder / "my_tools.py").write_text(blocks("tools", "python")[0])
    for name in ("TSLA", "EURUSD240", "short"):
        (folder / f"{name}.csv").write_text(PRICES)
    with Server(folder, "--tools", "my_tools.py") as server:
        yield server


@pytest.fixture
def receiver():
    with Receiver() as receiver:
        yield receiver


def test_every_block_is_of_a_kind_that_is_checked():
    checked = {"sh", "python", "console", "say", "formula", "json", "diff", "dotenv", "log"}
    others = [(page, name) for page in PAGES for name, _ in FENCE.findall(PAGES[page]) if name not in checked]
    assert others == [("architecture", "text")] * 3 + [("prices", "text")], "only diagrams are plain text"


@pytest.mark.parametrize("page", [page for page in PAGES if programs(page)])
def test_a_pages_programs_run(server, page):
    environment = clean_environment(
        PATH=os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]]),
        CHARTSPEAK_HOME=str(server.folder),
        CHARTSPEAK_PORT=str(server.port),
        CHARTSPEAK_DATA="demo",
    )
    for *runner, code in programs(page):
        command = [*runner, code.replace("127.0.0.1:8000", f"127.0.0.1:{server.port}")]
        done = subprocess.run(command, cwd=server.folder, env=environment, capture_output=True, text=True)
        assert done.returncode == 0, code + done.stdout + done.stderr


async def test_every_quoted_sentence_is_understood(open_app, receiver):
    chartspeak = await open_app(webhook_url=f"http://{receiver.address}/")
    first = {sentence: said.split(" » ") for said, sentences in SAID_FIRST.items() for sentence in sentences}
    own_tests = ("contributing", "tools", "voice")
    sentences = dict.fromkeys(each for page in PAGES if page not in own_tests for each in quoted(page))
    assert {*first, *TURNED_DOWN} <= set(sentences)
    wrong = {}
    for number, sentence in enumerate(sentences):
        for earlier in first.get(sentence, ()):
            assert (await chartspeak.say(earlier, f"s{number}"))["tools_used"], earlier
        view = {"pointer": {"time": 1_710_460_800, "price": 180}} if sentence.endswith(" here") else {}
        reply = await chartspeak.say(sentence, f"s{number}", view=view)
        if sentence in TURNED_DOWN:
            is_right = TURNED_DOWN[sentence] in reply["text"]
        else:
            is_right = is_understood(reply) and not reply["text"].endswith("?")
        if not is_right:
            wrong[sentence] = reply["text"]
    assert wrong == {}


def test_a_table_of_things_to_say_quotes_them_so_that_they_are_run():
    for page in PAGES.keys() - {"things-to-say"}:
        tables = re.findall(r"^\| Say \|.*\n.*\n((?:\|.*\n)+)", PAGES[page], re.M)
        assert [row for row in "".join(tables).splitlines() if not row.startswith('| "')] == []


async def test_every_conversation_is_understood(chartspeak):
    for page in PAGES.keys() - {"walk-through"}:
        for sentence in "".join(blocks(page, "say")).splitlines():
            reply = await chartspeak.say(sentence, page)
            assert is_understood(reply), sentence
            assert reply["tools_used"], sentence


async def test_the_walk_through_is_answered_by_the_right_tools(chartspeak):
    sentences = "".join(blocks("walk-through", "say")).splitlines()
    assert set(sentences) == set(WALK_THROUGH_TOOLS)
    for sentence in sentences:
        reply = await chartspeak.say(sentence)
        assert (set(reply["tools_used"]), reply["error"]) == ({WALK_THROUGH_TOOLS[sentence]}, None), sentence


async def test_the_sentences_on_the_alerts_page_each_set_an_alert(chartspeak):
    await chartspeak.call("mark_price_level", price=100)
    sentences = re.findall(r'^\| "(.+?)" \|', PAGES["alerts"].partition("\n## ")[0], re.M)
    replies = [await chartspeak.say(sentence, view={"selected": "d1"}) for sentence in sentences]
    assert [reply["tools_used"] for reply in replies] == [["create_alert"]] * 5
    assert len(replies[-1]["chart_state"]["alerts"]) == 5


async def test_the_plan_is_sized_as_the_manual_says(chartspeak):
    sentence, reply = re.search(r'Say "(long at .+?)".+?\n> (.+?)\n', PAGES["analysis"], re.S).groups()
    assert (await chartspeak.say(sentence))["text"].startswith(reply)


async def test_mishearings_end_as_the_voice_page_says(open_app, tmp_path):
    (tmp_path / "prices").mkdir()
    for symbol in ("NVDA", "TSLA", "XLE", "XLI", "XLU"):
        (tmp_path / "prices" / f"{symbol}.csv").write_text("Date,Close\n2024-01-02,182\n2024-01-03,183\n")
    app = await open_app(data=str(tmp_path / "prices"))
    outcomes = {}
    for number, heard in enumerate(quoted("voice")):
        await app.call("load_chart", f"s{number}", symbol="NVDA")
        reply = await app.say(heard, f"s{number}", spoken=True)
        asks = reply["choices"] and reply["text"].endswith("?")
        outcomes[heard] = " ".join(reply["chart_commands"]) or ("asks" if asks else "no change")
    assert list(outcomes.values()) == [
        *["LOAD:TSLA", "SUPPORT:175.00", "asks"],
        *["SUPPORT:182.50"] * 3,
        *["asks"] * 3,
        *["no change"] * 2,
    ], outcomes


async def test_each_name_and_spelling_of_a_symbol_is_known(chartspeak):
    names, spellings = (rows("symbols", heading) for heading in ("Kind", "You write"))
    for name in ", ".join(examples for _, examples in names).split(", "):
        assert (await chartspeak.say(f"show me {name}"))["tools_used"] == ["load_chart"], name
    for written, meant in spellings:
        found = [spell(text) for text in re.findall(r"`(.+?)`", written)]
        assert list(dict.fromkeys(found)) == re.findall(r"`(.+?)`", meant)


async def test_each_formula_in_the_manual_has_a_value(chartspeak):
    formulas = [line for page in PAGES for code in blocks(page, "formula") for line in code.splitlines()]
    replies = [await chartspeak.say(formula) for formula in formulas]
    assert [reply["tool_calls"][0]["result"]["formula"] for reply in replies] == formulas


def test_each_piece_of_a_formula_in_the_manual_parses():
    pieces = re.findall(r"`(.+?)`", " ".join(use for _, use in rows("formulas", "To write")))
    for piece in set(pieces) - {"+ - * /", "< <= > >= == !=", "and", "or", "not", "highest", "lowest"}:
        parse(piece)


def test_the_example_tool_draws_by_its_phrase(server, session):
    (sentence,) = quoted("tools")
    assert server.say(sentence, session)["chart_state"]["drawings"][0]["label"] == "Midpoint"


def test_the_additions_on_the_contributing_page_work(tmp_path):
    copy = shutil.copytree(PACKAGE, tmp_path / "source" / "chartspeak")
    for diff in blocks("contributing", "diff"):
        header, *lines = diff.splitlines(keepends=True)
        file = copy / header.removeprefix("--- ").strip()
        after, added = ("".join(line[1:] for line in lines if line[0] == sign) for sign in " +")
        source = file.read_text(encoding="utf-8")
        file.write_text(source.replace(after, after + added) if after else source + added, encoding="utf-8")
    path = os.pathsep.join([str(copy.parent), clean_environment()["PYTHONPATH"]])
    with Server(tmp_path / "home", PYTHONPATH=path) as server:
        replies = [server.say(each, f"s{number}") for number, each in enumerate(quoted("contributing"))]
    assert all(map(is_understood, replies))
    assert [tool for reply in replies for tool in reply["tools_used"]] == [
        *["add_chart_indicator", "screen_watchlist"],
        *["get_value", "screen_watchlist", "create_alert", "study_event"],
        "get_bar_width",
    ]


def test_the_contributing_page_quotes_real_code_and_names_real_files():
    for code in blocks("contributing", "python"):
        header, *lines = code.splitlines()
        source = (PACKAGE / header.removeprefix("# From ")).read_text(encoding="utf-8").splitlines()
        assert [line for line in lines if line not in source] == []
    paths = re.findall(r"`([\w/]+/\w+\.\w+)`", PAGES["contributing"])
    assert [path for path in paths if not (PACKAGE / path).exists() and not (ROOT / path).exists()] == []


def test_commands_that_are_not_run_name_real_targets_flags_and_routes():
    pages = "\n".join(PAGES.values())
    targets = re.findall(r"^([\w-]+):", (ROOT / "Makefile").read_text(), re.M)
    assert set(re.findall(r"(?:^|`)make ([\w-]+)(?=`| [A-Z]| +#|$)", pages, re.M)) <= set(targets)
    scripts = json.loads((ROOT / "frontend" / "package.json").read_text())["scripts"]
    assert set(re.findall(r"\$ npm (?:run )?(\w+)", pages)) <= set(scripts)
    benches = re.findall(r"(?:-m bench\.|make bench ONLY=)(\w+)", pages)
    assert set(benches) <= {path.stem for path in (ROOT / "bench").glob("*.py")}

    console = "".join(code for page in PAGES for code in blocks(page, "console"))
    assert set(re.findall(r":8000(/\S+)", console)) <= set(create_app(Settings()).openapi()["paths"])
    calls = [shlex.split(call) for call in re.findall(r'chartspeak ([^"#<>\n]+)', console)]
    calls.append(json.loads(blocks("mcp", "json")[0])["mcpServers"]["chartspeak"]["args"])
    commands = typer.main.get_command(command_line).commands
    for name, *arguments in calls:
        commands[name].make_context(name, arguments)  # Parses them, and runs nothing.

    aliases = {field.validation_alias for field in Settings.model_fields.values()}
    assert set(re.findall(r"^(\w+)=", blocks("feeds", "dotenv")[0], re.M)) <= aliases


def test_the_sample_chart_and_log_are_what_a_server_gives(server):
    (sample,) = map(json.loads, blocks("api", "json"))
    assert set(sample) <= set(server.chart())
    for line in blocks("settings", "log")[0].splitlines():
        tool, arguments = re.search(r"main (\w+) (\{.*\})", line).groups()
        server.http.post(f"/api/sessions/main/tools/{tool}", content=arguments)
        assert line in server.log()


async def test_the_sample_message_has_the_fields_of_a_real_one(open_app, receiver):
    (sample,) = map(json.loads, blocks("alerts", "json"))
    app = await open_app(webhook_url=f"http://{receiver.address}/")
    await app.call("send_test_alert")
    assert set(sample) == set(receiver.posts[0])


def test_every_setting_has_a_row_and_all_but_secrets_a_flag():
    page = (DOCS / "settings.md").read_text()
    secrets = {"redis_url", "token", "webhook_url"}
    secrets |= {name for name in Settings.model_fields if name.startswith(("alpaca_", "coinbase_"))}
    assert set(serve_command.__annotations__) - {"return"} == set(Settings.model_fields) - secrets
    for name, field in Settings.model_fields.items():
        assert (
            f"{field.validation_alias or name.upper()}`"
            if name in secrets
            else f"`--{name.replace('_', '-')}`"
        ) in page


def test_every_route_is_on_the_api_page():
    page = (DOCS / "api.md").read_text().replace("{id}", "{session_id}")
    routes = create_app(Settings()).openapi()["paths"]
    assert [path for path in routes if path.removesuffix("/prepare") not in page] == []


@pytest.mark.parametrize("path", GENERATED, ids=lambda path: path.name)
def test_a_generated_file_is_fresh(path):
    assert path.read_text(encoding="utf-8") == GENERATED[path](), "run `make generate`"


def test_links_lead_somewhere_and_the_readme_lists_every_page():
    for page in [ROOT / "README.md", *DOCS.glob("*.md")]:
        for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
            linked = page.parent / target if target else page
            assert linked.exists(), f"{page.name}: {target}"
            if anchor:
                headings = re.findall(r"^#+ (.+)", linked.read_text().lower(), re.M)
                assert anchor in [re.sub(r"[^\w-]", "", heading.replace(" ", "-")) for heading in headings]
    listed = (ROOT / "README.md").read_text()
    assert [page.name for page in DOCS.glob("*.md") if f"docs/{page.name}" not in listed] == []
