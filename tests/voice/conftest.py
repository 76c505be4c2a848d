import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest


@pytest.fixture
def loopback():
    """`loopback(answer)` serves `answer(method, path, body) -> (status, headers, body)` at a URL."""
    servers = []

    def start(answer):
        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
                status, headers, body = answer(self.command, self.path, sent)
                self.send_response(status)
                for name, value in {"Content-Length": len(body), **headers}.items():
                    self.send_header(name, value)
                self.end_headers()
                if self.command != "HEAD":
                    self.wfile.write(body)

            do_HEAD = do_POST = do_GET  # noqa: N815

            def log_message(self, *_):
                pass

        servers.append(server := ThreadingHTTPServer(("127.0.0.1", 0), Handler))
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        return f"http://127.0.0.1:{server.server_port}"

    yield start
    for server in servers:
        server.shutdown()
        server.server_close()


class FakeOpenAI:
    def __init__(self):
        self.requests = []
        self.status, self.body = 200, {"text": "Show me Tesla."}
        self.open = threading.Event()
        self.open.set()

    def __call__(self, method, path, body):
        assert (method, path) == ("POST", "/v1/audio/transcriptions")
        self.requests.append(body)
        self.open.wait(20)
        return self.status, {"Content-Type": "application/json"}, json.dumps(self.body).encode()


@pytest.fixture
def openai(loopback, monkeypatch):
    """What the real SDK talks to."""
    fake = FakeOpenAI()
    monkeypatch.setenv("OPENAI_BASE_URL", f"{loopback(fake)}/v1")
    monkeypatch.setenv("OPENAI_API_KEY", "sk-only-for-tests")
    return fake
