"""What passed between us and a server, kept as it came, so that it can be judged afterwards."""

import json
from collections.abc import Mapping
from typing import Any, Literal

from msgspec import Struct

from shipworthy.core.json_values import as_object
from shipworthy.wire.protocol import Json, as_text, dig

_EXCERPT = 120


class Failure(Struct, frozen=True):
    """Why there is no answer. Only `deadline` is our doing; the others are the server's."""

    kind: Literal["timeout", "exited", "unreadable", "too_large", "unreachable", "deadline"]
    detail: str  # a clause, such as "the server exited with status 1"


class Exchange(Struct, frozen=True, kw_only=True):
    """One request, and what came of it."""

    request: Json = {}
    reply: Json | None = None
    failure: Failure | None = None
    size: int = 0  # of the reply, in bytes
    status: int | None = None  # this and the rest are set over HTTP
    headers: Mapping[str, str] = {}  # names in lower case
    body: bytes = b""  # empty for an event stream

    @property
    def method(self) -> str:
        return as_text(self.request.get("method"))

    @property
    def result(self) -> Json | None:
        """Clients do not look for a result under an HTTP error status."""
        result = dig(self.reply, "result")
        return result if isinstance(result, dict) and (self.status or 0) < 400 else None

    @property
    def error(self) -> Json:
        return as_object(dig(self.reply, "error"))

    @property
    def code(self) -> int | None:
        code = self.error.get("code")
        return code if type(code) is int else None

    @property
    def media_type(self) -> str:
        return self.headers.get("content-type", "").partition(";")[0].strip().lower()

    @property
    def outcome(self) -> str:
        """Completes "The request drew ..."."""
        if self.failure:
            return f"no usable answer: {self.failure.detail}"
        if self.result is not None:
            return "a result"
        parts = [f"HTTP {self.status}"] if self.status and not (self.reply and self.status == 200) else []
        if self.error:
            parts.append(f"error {excerpt(self.error.get('code'))} ({excerpt(self.error.get('message'))})")
        elif self.reply:
            parts.append(f"the reply {excerpt(self.reply)}")
        return " and ".join(parts) or "no answer"


class Event(Struct, frozen=True, kw_only=True):
    """`reply` answers `request`; `stray` is a response that no open request awaits; `message` is the server's own
    request or notification; `noise` is anything that is not a message, described by `text`.
    """

    kind: Literal["sent", "reply", "stray", "message", "noise"]
    connection: int = 0
    modern: bool = False  # whether we were speaking the stateless revision
    message: Json = {}
    text: str = ""
    request: Json = {}  # for a `message` over HTTP, the request on whose stream it came
    stream: str = ""  # over HTTP: the verb that opened it, and a number
    status: int | None = None
    event_id: str = ""

    @property
    def method(self) -> str:
        return as_text(self.message.get("method"))


def excerpt(value: Any, limit: int = _EXCERPT) -> str:
    """A short, single-line JSON quotation of something that a server sent."""
    text = json.dumps(value[: limit + 1] if isinstance(value, str) else value, ensure_ascii=False)
    return text if len(text) <= limit else f"{text[:limit]}…"
