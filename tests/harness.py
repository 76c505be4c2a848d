"""Real processes for tests and benches: chartspeak itself, Redis and Chromium, all on loopback."""

import os
import re
import shutil
import signal
import socket
import subprocess
import sys
import time
from pathlib import Path

import httpx

ROOT = Path(__file__).parent.parent
COMMAND = (sys.executable, "-m", "chartspeak")
START_S = 90
QUIET_CHROMIUM = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--no-first-run",
    # Imitating a graphics card costs more than painting without one.
    "--disable-gpu",
    "--disable-software-rasterizer",
    # Even headless, Chromium renders its own address bar for each new context, which doubles a test's cost.
    "--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup,PreloadTopChromeWebUI,"
    "InitialWebUI,WebUIReloadButton",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
]
DEVELOPERS_OWN = re.compile(
    r"^(CHARTSPEAK_(?!SHARED)|OPENAI_|ANTHROPIC_|APCA_)|_API_KEY$|^(HF_TOKEN|REDIS_URL)$|_PROXY$", re.I
)

_SHUT = socket.socket()
_SHUT.bind(("127.0.0.1", 0))
NO_FEEDS = {
    f"CHARTSPEAK_{feed}_{url}": f"{scheme}://127.0.0.1:{_SHUT.getsockname()[1]}"
    for feed in ("ALPACA", "COINBASE")
    for url, scheme in (("URL", "http"), ("STREAM_URL", "ws"))
}
"""Aims the official feeds at a port of ours that refuses connections."""


def clean_environment(**extra):
    """Without the developer's settings and keys, and with a Python that refuses to leave this machine."""
    kept = {name: value for name, value in os.environ.items() if not DEVELOPERS_OWN.search(name)}
    return kept | {"PYTHONPATH": str(ROOT / "tests" / "loopback_only")} | NO_FEEDS | extra


def program(*names):
    """On PATH, or where `make test` installs it."""
    path = os.pathsep.join([os.environ["PATH"], str(ROOT / ".tools/redis/bin")])
    return next(filter(None, (shutil.which(name, path=path) for name in names)), None)


def launch_chromium(playwright, *flags):
    """Without a system Chromium, Playwright uses the one that it installed."""
    found = program("chromium", "chromium-browser", "google-chrome")
    return playwright.chromium.launch(executable_path=found, args=[*QUIET_CHROMIUM, *flags])


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def eventually(check, timeout_s=20):
    """Poll until `check` gives something true, and return that."""
    deadline = time.monotonic() + timeout_s
    while not (value := check()):
        assert time.monotonic() < deadline, "the awaited condition never held"
        time.sleep(0.02)
    return value


class Process:
    """Keeps its port and folder over a restart. Use it in a `with`."""

    def __init__(self, folder):
        self.folder = Path(folder)
        self.folder.mkdir(parents=True, exist_ok=True)
        self.port = free_port()
        self.process = None
        self._log = self.folder / f"{self.port}.log"

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.kill()

    def log(self):
        return self._log.read_text()

    def start(self):
        with self._log.open("ab") as log:
            self.process = subprocess.Popen(
                self.command(),
                stdout=log,
                stderr=log,
                cwd=self.folder,
                env=self.environment(),
                start_new_session=True,
            )
        try:
            eventually(lambda: self.process.poll() is not None or self.answers(), START_S)
            assert self.process.poll() is None, self.log()
        except BaseException:
            self.kill()
            raise
        return self

    def kill(self):
        """As `kill -9` does."""
        if self.process and self.process.poll() is None:
            os.killpg(self.process.pid, signal.SIGKILL)
            self.process.wait()

    def restart(self):
        self.kill()
        return self.start()

    def environment(self):
        return clean_environment()


class Redis(Process):
    def __init__(self, folder, *, durable=False):
        super().__init__(folder)
        self.url = f"redis://127.0.0.1:{self.port}"
        self._saving = ["--appendonly", "yes", "--appendfsync", "always"] if durable else []

    def command(self):
        return [
            program("redis-server"),
            "--bind",
            "127.0.0.1",
            "--port",
            str(self.port),
            "--save",
            "",
            *self._saving,
        ]

    def answers(self):
        try:
            with socket.create_connection(("127.0.0.1", self.port), 1) as connection:
                connection.sendall(b"PING\r\n")
                return connection.recv(64).startswith(b"+PONG")
        except OSError:
            return False


class Server(Process):
    """`chartspeak serve` on the demo, unless the flags say otherwise. Keywords are environment variables."""

    def __init__(self, folder, *flags, command=COMMAND, **environment):
        super().__init__(folder)
        self.url = f"http://127.0.0.1:{self.port}"
        self.flags = [str(flag) for flag in flags]
        self._command = command
        self._environment = environment
        token = environment.get("CHARTSPEAK_TOKEN")
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        self.http = httpx.Client(
            base_url=self.url, headers=headers, timeout=START_S, trust_env=False, verify=False
        )

    def command(self):
        usual = ["--port", str(self.port), "--home", str(self.folder), "--data", "demo"]
        return [*self._command, "serve", *usual, *self.flags]

    def environment(self):
        return clean_environment(**self._environment)

    def answers(self):
        try:
            return self.http.get("/healthz").is_success
        except httpx.TransportError:
            return False

    def socket_url(self, session="main"):
        return f"ws://127.0.0.1:{self.port}/ws/{session}"

    def say(self, sentence, session="main", **fields):
        return answered(
            self.http.post(
                "/api/agent/voice-query", json={"query": sentence, "session_id": session, **fields}
            )
        )

    def call(self, tool, session="main", **arguments):
        return answered(self.http.post(f"/api/sessions/{session}/tools/{tool}", json=arguments))

    def chart(self, session="main"):
        return answered(self.http.get(f"/api/sessions/{session}"))["chart_state"]


def answered(response):
    assert response.is_success, f"{response.status_code}: {response.text}"
    return response.json()
