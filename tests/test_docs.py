"""The docs' examples run, their links hold, and what is generated is fresh."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from chartspeak.cli import serve as serve_command
from chartspeak.settings import Settings
from chartspeak.web.app import create_app
from scripts.generate import GENERATED
from tests.harness import ROOT, Server, clean_environment

DOCS = ROOT / "docs"
PRICES = "Date,Open,High,Low,Close\n2024-01-02,10,11,9,10\n2024-01-03,10,12,9,11\n"
RUN_AS_WRITTEN = (
    "api",
    "formulas",
    "history",
    "settings",
    "security",
    "deployment",
    "mcp",
    "tools",
    "price-files",
)


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", (DOCS / f"{page}.md").read_text(), re.M | re.S)


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("docs")
    (folder / "my_tools.py").write_text(blocks("tools", "python")[0])
    for name in ("TSLA", "EURUSD240", "short"):
        (folder / f"{name}.csv").write_text(PRICES)
    with Server(folder, "--tools", "my_tools.py") as server:
        yield server


@pytest.mark.parametrize("page", RUN_AS_WRITTEN)
def test_a_pages_examples_run(server, page):
    environment = clean_environment(
        PATH=os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]]),
        CHARTSPEAK_HOME=str(server.folder),
        CHARTSPEAK_PORT=str(server.port),
        CHARTSPEAK_DATA="demo",
    )
    examples = [(["sh", "-ec"], code.replace("curl ", "curl --fail ")) for code in blocks(page, "sh")]
    examples += [([sys.executable, "-c"], code) for code in blocks(page, "python")]
    assert examples
    for runner, code in examples:
        command = [*runner, code.replace("127.0.0.1:8000", f"127.0.0.1:{server.port}")]
        done = subprocess.run(command, cwd=server.folder, env=environment, capture_output=True, text=True)
        assert done.returncode == 0, code + done.stdout + done.stderr


async def test_each_formula_in_the_manual_has_a_value(chartspeak):
    formulas = blocks("formulas", "formula")[0].splitlines()
    replies = [await chartspeak.say(formula) for formula in formulas]
    assert [reply["tool_calls"][0]["result"]["formula"] for reply in replies] == formulas


def test_the_example_tool_draws_by_its_phrase(server, session):
    assert server.say("mark the midpoint", session)["chart_state"]["drawings"][0]["label"] == "Midpoint"


async def test_the_sentences_on_the_alerts_page_each_set_an_alert(chartspeak):
    await chartspeak.call("mark_price_level", price=100)
    sentences = re.findall(r'^\| "(.+?)" \|', (DOCS / "alerts.md").read_text().partition("\n## ")[0], re.M)
    replies = [await chartspeak.say(sentence, view={"selected": "d1"}) for sentence in sentences]
    assert [reply["tools_used"] for reply in replies] == [["create_alert"]] * 5
    assert len(replies[-1]["chart_state"]["alerts"]) == 5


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
