"""A model's API on loopback, which answers as a test tells it to."""

import json
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

from shipworthy.grade.rubric import WEIGHTS

COHERENCE = ("disambiguation", "naming_consistency", "tool_count_appropriateness", "completeness")


class Call(NamedTuple):
    path: str
    headers: dict
    body: dict
    time: float

    @property
    def instructions(self):
        return self.body.get("system") or self.body["messages"][0]["content"]

    @property
    def prompt(self):
        return next(message["content"] for message in self.body["messages"] if message["role"] == "user")

    @property
    def data(self):
        return json.loads(self.prompt.removeprefix("<data>").removesuffix("</data>"))

    @property
    def name(self):
        """The tool that it is about; None for the set."""
        return self.data.get("name")


class Raw(NamedTuple):
    status: int | None  # None hangs up
    body: object = ""
    headers: dict = {}  # noqa: RUF012


def marks(keys, scores, **more):
    scores = [scores] * len(keys) if isinstance(scores, int) else scores
    marked = {key: {"score": score, "justification": f"On {key}."} for key, score in zip(keys, scores, strict=True)}
    return {"scores": marked, "summary": "Fair.", **more}


def tool_answer(scores=4, contradiction=False):
    return marks(WEIGHTS, scores, annotation_contradiction=contradiction)


def set_answer(scores=4, risks=()):
    return marks(COHERENCE, scores, shadowing_risks=list(risks))


def completion(text, finish="stop"):
    return Raw(200, {"choices": [{"message": {"role": "assistant", "content": text}, "finish_reason": finish}]})


class ScriptedModel(ThreadingHTTPServer):
    """`script(call)` gives a `Raw` reply, the answer's text or object, or None for a sound answer."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.options = ["--base-url", f"{self.url}/v1", "--model", "scripted"]
        self.script = lambda call: None
        self.calls = []
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def about(self, name):
        return [call for call in self.calls if call.name == name]

    def plays(self, name, *replies):
        """These replies in turn for one tool, the last one for ever."""
        self.script = lambda call: replies[min(len(self.about(name)), len(replies)) - 1] if call.name == name else None

    def reply_to(self, call):
        self.calls.append(call)
        reply = self.script(call)
        if reply is None:
            reply = {"faults": []} if '"faults"' in call.instructions else tool_answer() if call.name else set_answer()
        if isinstance(reply, Raw):
            return reply
        text = reply if isinstance(reply, str) else json.dumps(reply)
        blocks = [{"type": "thinking", "thinking": "Hm."}, {"type": "text", "text": text}]
        return Raw(200, {"content": blocks, "stop_reason": "end_turn"}) if "messages" in call.path else completion(text)

    def handle_error(self, request, client_address):
        """A client that has timed out is gone before its reply."""


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        headers = {name.lower(): value for name, value in self.headers.items()}
        reply = self.server.reply_to(Call(self.path, headers, body, time.monotonic()))
        if reply.status is not None:
            content = (reply.body if isinstance(reply.body, str) else json.dumps(reply.body)).encode()
            self.send_response(reply.status)
            for name, value in {"Content-Length": str(len(content)), **reply.headers}.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(content)

    def log_message(self, *arguments):
        pass
