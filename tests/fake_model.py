"""A model server on loopback that plays a script, in whichever of the three formats it is asked in.

    with FakeModel() as model:
        model.script([Call("load_chart", {"symbol": "TSLA"})], "Tesla is up.")   # one argument a round
        server = serve(*model.flags("anthropic"), "--no-grammar")

A round is a step or a list of steps. A step is text, or one of the classes below.
"""

import json
import select
import threading
from collections import deque
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count

FORMATS = ("responses", "chat", "anthropic")
PROVIDER_OF = {"responses": "openai", "chat": "compatible", "anthropic": "anthropic"}
FRAGMENT = 8
_ids = count(1)


@dataclass
class Call:
    name: str
    arguments: dict | str = field(default_factory=dict)
    """A string is sent as it stands, so it can be broken JSON."""

    @property
    def text(self):
        return self.arguments if isinstance(self.arguments, str) else json.dumps(self.arguments)


@dataclass
class Think:
    """Signed reasoning, which a provider wants back. On Chat it signs the next call, as Gemini does."""

    signature: str


class Gate:
    """Holds the stream open until `open()`, or until the client hangs up."""

    def __init__(self):
        self.reached, self.hung_up, self._opened = threading.Event(), threading.Event(), threading.Event()

    def open(self):
        self._opened.set()

    def hold(self, connection):
        self.reached.set()
        while not self._opened.wait(0.01):
            if select.select([connection], [], [], 0)[0]:
                self.hung_up.set()
                raise ConnectionResetError


@dataclass
class End:
    """Ends the round as `cut_off` by the token limit, `refused`, or with an `error` event."""

    how: str
    message: str = ""


@dataclass
class Die:
    """Stops mid-stream: drops the connection, or if `cleanly` ends the body with no closing event."""

    cleanly: bool = False


@dataclass
class Event:
    """Sent exactly as given, for a server's quirks."""

    data: object


@dataclass
class Plain:
    """A whole round: an HTTP response that is not a stream. A str body goes as HTML."""

    status: int
    body: object
    headers: dict = field(default_factory=dict)


@dataclass
class Request:
    format: str
    path: str
    headers: dict
    body: dict

    @property
    def messages(self):
        """The conversation, without the system prompt."""
        return [
            each for each in self.body.get("input") or self.body["messages"] if each.get("role") != "system"
        ]

    @property
    def results(self):
        """The text of each tool result of this turn so far, in order."""
        blocks = []
        for message in self.messages:
            content = message.get("content")
            if message.get("role") == "user" and isinstance(content, str):
                blocks = []
            blocks += content if isinstance(content, list) else [message]
        return [b.get("output", b.get("content")) for b in blocks if _is_result(b)]


def _is_result(block):
    return block.get("role") == "tool" or block.get("type") in ("tool_result", "function_call_output")


class FakeModel:
    def __init__(self):
        self.requests = []
        self.respond = self._next_round
        """Replace it with any function of a `Request` to make rounds up as they are asked for."""
        self._rounds = deque()
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.model = self

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    def script(self, *rounds):
        """Replace the rounds to come, and forget the requests so far."""
        self._rounds, self.requests = deque(rounds), []

    def url(self, wire="chat"):
        return f"http://127.0.0.1:{self._server.server_port}{'' if wire == 'anthropic' else '/v1'}"

    def name(self, wire="chat"):
        return f"{PROVIDER_OF[wire]}:fake"

    def flags(self, wire="chat"):
        return ["--model", self.name(wire), "--model-url", self.url(wire)]

    def _next_round(self, _request):
        return self._rounds.popleft() if self._rounds else Plain(400, {"error": "The script has run out"})


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        with suppress(ConnectionError):
            super().handle()

    def log_message(self, *_):
        pass

    def do_POST(self):
        wire = {"responses": "responses", "completions": "chat", "messages": "anthropic"}[
            self.path.split("/")[-1]
        ]
        body = json.loads(self.rfile.read(int(self.headers["content-length"])))
        json.dumps(body, allow_nan=False)  # As real servers do, fail on NaN and Infinity.
        request = Request(
            wire, self.path, {name.lower(): value for name, value in self.headers.items()}, body
        )
        self.server.model.requests.append(request)
        steps = self.server.model.respond(request)
        if isinstance(steps, Plain):
            self._send_plain(steps)
        else:
            self._stream(_WRITERS[wire](), steps if isinstance(steps, list) else [steps])

    def _send_plain(self, plain):
        html = isinstance(plain.body, str)
        body = (plain.body if html else json.dumps(plain.body)).encode()
        kind = "text/html" if html else "application/json"
        self._begin(plain.status, {"content-type": kind, "content-length": len(body), **plain.headers})
        self.wfile.write(body)

    def _stream(self, writer, steps):
        self._begin(200, {"content-type": "text/event-stream", "transfer-encoding": "chunked"})
        self._send(writer.start())
        for step in [*steps, End("finished")]:
            match step:
                case str():
                    self._send(writer.text(step))
                case Call():
                    self._send(writer.call(step, f"call_{next(_ids)}"))
                case Think():
                    self._send(writer.think(step.signature))
                case Event():
                    self._send([step.data])
                case Gate():
                    step.hold(self.connection)
                case Die(cleanly=False):
                    raise ConnectionResetError
                case Die():
                    break
                case End():
                    self._send(writer.end(step))
                    break
        self.wfile.write(b"0\r\n\r\n")

    def _begin(self, status, headers):
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, str(value))
        self.end_headers()

    def _send(self, events):
        for event in events:
            name = f"event: {event['type']}\n" if isinstance(event, dict) and "type" in event else ""
            data = f"{name}data: {event if isinstance(event, str) else json.dumps(event)}\n\n".encode()
            self.wfile.write(b"%x\r\n%s\r\n" % (len(data), data))


def _fragments(text):
    return [text[at : at + FRAGMENT] for at in range(0, len(text), FRAGMENT)]


def chat_chunk(delta, finish_reason=None):
    choice = {"index": 0, "delta": delta, "finish_reason": finish_reason}
    return {"id": "c", "object": "chat.completion.chunk", "created": 1, "model": "fake", "choices": [choice]}


class _Chat:
    calls, signature = 0, None

    def start(self):
        yield chat_chunk({"role": "assistant", "content": ""})

    def text(self, text):
        return [chat_chunk({"content": piece}) for piece in _fragments(text)]

    def think(self, signature):
        self.signature = signature
        return []

    def call(self, call, call_id):
        index, self.calls = self.calls, self.calls + 1
        head = {
            "index": index,
            "id": call_id,
            "type": "function",
            "function": {"name": call.name, "arguments": ""},
        }
        if self.signature:
            head["extra_content"], self.signature = {"google": {"thought_signature": self.signature}}, None
        yield chat_chunk({"tool_calls": [head]})
        for piece in _fragments(call.text):
            yield chat_chunk({"tool_calls": [{"index": index, "function": {"arguments": piece}}]})

    def end(self, end):
        if end.how == "error":
            return [{"error": {"message": end.message}}]
        finished = "tool_calls" if self.calls else "stop"
        return [
            chat_chunk({}, {"cut_off": "length", "refused": "content_filter"}.get(end.how, finished)),
            "[DONE]",
        ]


class _Responses:
    def __init__(self):
        self.output = []

    def start(self):
        yield {"type": "response.created", "response": self._response("in_progress")}

    def text(self, text):
        item = {"type": "message", "role": "assistant", "phase": "final_answer"}
        content = [{"type": "output_text", "text": text, "annotations": []}]
        return self._item(item | {"content": []}, "output_text", text, {"content": content})

    def think(self, signature):
        return self._item({"type": "reasoning", "summary": []}, "", "", {"encrypted_content": signature})

    def call(self, call, call_id):
        item = {"type": "function_call", "call_id": call_id, "name": call.name, "arguments": ""}
        return self._item(item, "function_call_arguments", call.text, {"arguments": call.text})

    def end(self, end):
        reason = {"cut_off": "max_output_tokens", "refused": "content_filter"}.get(end.how)
        status = "failed" if end.how == "error" else "incomplete" if reason else "completed"
        response = self._response(status) | {
            "incomplete_details": {"reason": reason} if reason else None,
            "error": {"code": "server_error", "message": end.message} if status == "failed" else None,
        }
        yield {"type": f"response.{status}", "response": response}

    def _response(self, status):
        return {"id": "r", "object": "response", "model": "fake", "status": status, "output": self.output}

    def _item(self, item, kind, streamed, ending):
        item, place = item | {"id": f"item_{next(_ids)}"}, {"output_index": len(self.output)}
        yield {"type": "response.output_item.added", **place, "item": item | {"status": "in_progress"}}
        for piece in _fragments(streamed):
            yield {"type": f"response.{kind}.delta", **place, "item_id": item["id"], "delta": piece}
        self.output.append(item | ending | {"status": "completed"})
        yield {"type": "response.output_item.done", **place, "item": self.output[-1]}


class _Messages:
    blocks, called = 0, False

    def start(self):
        message = {"id": "m", "type": "message", "role": "assistant", "model": "fake", "content": []}
        yield {
            "type": "message_start",
            "message": message | {"usage": {"input_tokens": 1, "output_tokens": 1}},
        }

    def text(self, text):
        deltas = [{"type": "text_delta", "text": piece} for piece in _fragments(text)]
        return self._block({"type": "text", "text": ""}, deltas)

    def think(self, signature):
        deltas = [{"type": "signature_delta", "signature": signature}]
        return self._block({"type": "thinking", "thinking": "", "signature": ""}, deltas)

    def call(self, call, call_id):
        self.called = True
        pieces = _fragments(call.text) if call.arguments else [""]
        deltas = [{"type": "input_json_delta", "partial_json": piece} for piece in pieces]
        return self._block({"type": "tool_use", "id": call_id, "name": call.name, "input": {}}, deltas)

    def end(self, end):
        if end.how == "error":
            return [{"type": "error", "error": {"type": "overloaded_error", "message": end.message}}]
        finished = "tool_use" if self.called else "end_turn"
        delta = {"stop_reason": {"cut_off": "max_tokens", "refused": "refusal"}.get(end.how, finished)}
        return [
            {"type": "message_delta", "delta": delta, "usage": {"output_tokens": 9}},
            {"type": "message_stop"},
        ]

    def _block(self, block, deltas):
        index, self.blocks = self.blocks, self.blocks + 1
        yield {"type": "content_block_start", "index": index, "content_block": block}
        for delta in deltas:
            yield {"type": "content_block_delta", "index": index, "delta": delta}
        yield {"type": "content_block_stop", "index": index}


_WRITERS = {"chat": _Chat, "responses": _Responses, "anthropic": _Messages}
