"""The `chartspeak` command, run as a user runs it."""

import json
import signal
import subprocess

import pytest

from chartspeak.tools.registry import BUILT_IN
from tests.fake_model import FakeModel
from tests.harness import COMMAND, clean_environment, eventually, free_port

PRICES = "Date,Open,High,Low,Close\n2024-01-02,10,11,9,10\n2024-01-03,10,12,9,11\n"


@pytest.fixture
def run(tmp_path):
    def run_command(*arguments, **environment):
        usual = {
            "CHARTSPEAK_HOME": str(tmp_path / "home"),
            "CHARTSPEAK_DATA": "demo",
            "CHARTSPEAK_PORT": str(free_port()),
        }
        environment = clean_environment(**usual | environment)
        command = [*COMMAND, *map(str, arguments)]
        done = subprocess.run(
            command, cwd=tmp_path, env=environment, capture_output=True, text=True, timeout=120
        )
        assert "Traceback" not in done.stderr
        return done

    return run_command


def test_ask_prints_the_reply_and_fails_when_nothing_was_done(run, demo_server, session):
    asked = run("ask", "show me Tesla", "--url", demo_server.url, "--session", session)
    assert (asked.returncode, asked.stdout.splitlines()[-1]) == (0, "LOAD:TSLA")
    assert demo_server.chart(session)["symbol"] == "TSLA"
    assert run("ask", "why", "is", "that", "--port", demo_server.port, "--session", session).returncode == 1
    assert "No server answers" in run("ask", "add RSI").stderr


def test_tools_prints_what_the_route_serves(run, demo_server):
    printed = json.loads(run("tools", "--format", "anthropic").stdout)
    assert printed == demo_server.http.get("/api/tools?format=anthropic").json()
    assert [schema["name"] for schema in printed] == [tool.name for tool in BUILT_IN]


def test_doctor_passes_what_works_and_says_how_to_mend_the_rest(run, tmp_path):
    with FakeModel() as model:
        model.script("Hello.")
        well = run("doctor", *model.flags("chat"))
    assert (well.returncode, [line[:2] for line in well.stdout.splitlines()]) == (0, ["ok"] * 3)
    nowhere = f"redis://:a-redis-password@127.0.0.1:{free_port()}"
    ill = run("doctor", "--data", tmp_path / "absent", "--model", "openai", REDIS_URL=nowhere)
    store, prices, model = ill.stdout.splitlines()
    assert ill.returncode == 1
    assert ("REDIS_URL" in store, "no folder" in prices, "OPENAI_API_KEY" in model) == (True, True, True)
    assert "a-redis-password" not in ill.stdout + ill.stderr


@pytest.mark.parametrize(
    ("flags", "reason"),
    [
        (["--host", "0.0.0.0"], "Set CHARTSPEAK_TOKEN"),
        (["--workers", "2"], "Set REDIS_URL"),
        (["--require-redis"], "Set REDIS_URL"),
        (["--tools", "absent.py"], "absent.py could not be loaded"),
    ],
)
def test_serve_refuses_with_the_remedy(run, flags, reason):
    refused = run("serve", *flags)
    assert (refused.returncode, reason in refused.stderr) == (1, True), refused.stderr


def test_a_flag_beats_the_environment_which_beats_dot_env(run, tmp_path):
    (tmp_path / ".env").write_text("CHARTSPEAK_TOOLS=from_file\n")
    assert "from_file" in run("tools").stderr
    assert "from_variable" in run("tools", CHARTSPEAK_TOOLS="from_variable").stderr
    assert "from_flag" in run("tools", "--tools", "from_flag", CHARTSPEAK_TOOLS="from_variable").stderr


def test_one_sqlite_server_keeps_all_it_acknowledged_and_moves_to_redis(run, serve, tmp_path, redis_url):
    old = serve()
    assert "SIMULATED" in old.log()
    assert "Another server is already using" in run("serve", "--home", old.folder).stderr

    (tmp_path / "broker_F_1d.csv").write_text(PRICES)
    assert "2 1d bars as F" in run("import", "broker_F_1d.csv", "--home", old.folder).stdout
    eventually(lambda: old.http.get("/api/bars?symbol=F").json()["source"] == "files")
    old.say("show me Ford and add RSI")
    old.call("create_alert", price=15)
    chart = old.say("support at 9.5")["chart_state"]
    assert old.restart().chart() == chart

    assert run("export", "backup.jsonl", "--home", old.folder).returncode == 0
    new = serve(REDIS_URL=redis_url)
    assert new.chart()["symbol"] == "AAPL"
    assert run("restore", "backup.jsonl", REDIS_URL=redis_url).returncode == 0
    eventually(lambda: new.chart() == chart)
    for path in ("/api/sessions/main/conversation", "/api/imports", "/api/bars?symbol=F"):
        assert new.http.get(path).json() == old.http.get(path).json()
    assert new.say("undo")["chart_state"]["drawings"] == []

    old.process.send_signal(signal.SIGTERM)
    old.process.wait(30)
    assert "Traceback" not in old.log()
