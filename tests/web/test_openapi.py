"""Requests generated from the OpenAPI spec, valid and not, never get a 500."""

import subprocess
import sys
from pathlib import Path

from tests.harness import clean_environment


def test_no_generated_request_is_a_server_error(serve, tmp_path):
    server = serve("--speech", "browser")
    (tmp_path / "schemathesis.toml").write_text(
        # 503 is how a server without a speech model, or without prices, says so.
        '[checks.not_a_server_error]\nexpected-statuses = ["2xx", "3xx", "4xx", "503"]\n'
    )
    command = [Path(sys.executable).with_name("schemathesis"), "run", f"{server.url}/openapi.json"]
    options = ["--checks", "not_a_server_error,response_schema_conformance", "--phases", "fuzzing"]
    run = subprocess.run(
        [*command, *options, "--seed", "1", "--max-examples", "8", "--suppress-health-check", "all"],
        cwd=tmp_path,
        env=clean_environment(),
        capture_output=True,
        text=True,
    )
    assert run.returncode == 0, run.stdout + run.stderr
    assert "Traceback" not in server.log()
