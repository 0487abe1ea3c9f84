"""What the three transports have in common."""

import threading
from abc import ABC, abstractmethod
from collections.abc import Mapping
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import Any, Literal

from shipworthy.wire.framing import Frame
from shipworthy.wire.protocol import ACKNOWLEDGED, LISTEN, META_SUBSCRIPTION, METHOD_NOT_FOUND, Json, dig
from shipworthy.wire.run import FLOODED, Run
from shipworthy.wire.transcript import Event, Exchange, Failure

Transport = Literal["stdio", "streamable-http", "sse"]
Headers = Mapping[str, str | None]  # None takes a header away
USUAL: Headers = {}

_MOST_ANSWERS = 50  # to a server's own requests


class Channel(ABC):
    """One connection. It never raises for what a server does: that is evidence, and goes into the `Exchange`."""

    transport: Transport

    def __init__(self, run: Run) -> None:
        self.run = run
        self.number = next(run.numbers)
        self.modern = False
        self.lost: Failure | None = None  # set once nothing more can come
        self.session_headers: dict[str, str] = {}
        self._answers = 0

    @abstractmethod
    def exchange(self, message: Json, timeout: float, headers: Headers = USUAL) -> Exchange:
        """Send a message, and wait for the reply if it is a request."""

    @abstractmethod
    def abort(self) -> None:
        """Let go of everything at once."""

    def close(self) -> None:
        """Leave as a client should."""
        self.abort()

    def record(self, kind: Any, size: int = 0, **fields: Any) -> None:
        self.run.record(Event(kind=kind, connection=self.number, modern=self.modern, **fields), size)

    def with_late_reply(self, exchange: Exchange) -> Exchange:
        """The same exchange, unless its reply has come since we stopped waiting."""
        replies = (event for event in self.run.events if event.kind == "reply" and event.request is exchange.request)
        late = next(replies, None) if exchange.failure and self.transport != "streamable-http" else None
        return Exchange(request=exchange.request, reply=late.message) if late else exchange

    def answer(self, message: Json) -> None:
        """We declare no capabilities, so of a server's requests only `ping` is served. None is left waiting."""
        if message.get("id") is None or self._answers >= _MOST_ANSWERS:
            return
        self._answers += 1
        refusal = {"error": {"code": METHOD_NOT_FOUND, "message": "Method not found"}}
        reply = {"jsonrpc": "2.0", "id": message["id"], **({"result": {}} if message["method"] == "ping" else refusal)}
        threading.Thread(target=self.exchange, args=(reply, self.run.probe_timeout), daemon=True).start()


class SharedStreamChannel(Channel):
    """A channel on which all replies come down one stream, to be paired with their requests by id."""

    def __init__(self, run: Run) -> None:
        super().__init__(run)
        self._open: dict[str, tuple[Json, SimpleQueue[Exchange]]] = {}  # by id as text, to survive a change of type
        self._answered: dict[str, Json] = {}
        self._latest = ""  # the id of the last request sent

    @abstractmethod
    def transmit(self, message: Json, timeout: float, headers: Headers) -> Exchange | None:
        """Send it. Returns the outcome only if the message was turned away."""

    def await_start(self) -> None:
        """Wait for a server that is still starting, so that the time is not counted against its first reply."""

    def exchange(self, message: Json, timeout: float, headers: Headers = USUAL) -> Exchange:
        replies: SimpleQueue[Exchange] = SimpleQueue()
        if not self.run.allowance(timeout):
            return Exchange(request=message, failure=self.run.timed_out(timeout))
        if is_request(message):
            self._latest = str(message["id"])
            self._open[self._latest] = (message, replies)
        if self.lost:
            return Exchange(request=message, failure=self.lost)
        self.record("sent", message=message)
        if (refusal := self.transmit(message, timeout, headers)) or not is_request(message):
            return refusal or Exchange(request=message)
        self.await_start()
        with suppress(Empty):
            return replies.get(timeout=self.run.allowance(timeout))
        return Exchange(request=message, failure=self.run.timed_out(timeout))

    def receive(self, frame: Frame, size: int) -> None:
        if frame.noise:
            self.record("noise", text=frame.noise)
        if frame.broken:
            self.fail_open_requests(Failure("unreadable", f"the server sent {frame.noise}"))
        for message in frame.messages:
            if "method" in message:
                self._receive_message(message, size)
            else:
                self._receive_response(message, size)
        if self.run.flooded:
            self.lose(FLOODED)

    def lose(self, failure: Failure) -> None:
        self.lost = self.lost or failure
        self.fail_open_requests(self.lost)

    def fail_open_requests(self, failure: Failure) -> None:
        for request, replies in list(self._open.values()):
            replies.put(Exchange(request=request, failure=failure))

    def _receive_message(self, message: Json, size: int) -> None:
        self.record("message", size, message=message)
        self.answer(message)
        for request, replies in list(self._open.values()):
            if opens_subscription(request, message):
                replies.put(Exchange(request=request, reply=message))

    def _receive_response(self, message: Json, size: int) -> None:
        key = str(message.get("id"))
        is_unheard_of = message.get("id") is not None and key not in self._open and key not in self._answered
        if is_unheard_of and self._latest in self._open:
            key = self._latest  # the wrong id is a finding, and need not cost the rest of the audit
        if key not in self._open:
            self.record("stray", size, message=message, request=self._answered.get(key, {}))
            return
        request, replies = self._open.pop(key)
        self._answered[key] = request
        self.record("reply", size, message=message, request=request)
        replies.put(Exchange(request=request, reply=message, size=size))


def is_request(message: Json) -> bool:
    return "id" in message and "method" in message


def opens_subscription(request: Json, message: Json) -> bool:
    """A subscription has no reply until it ends, so its first notification stands in for one."""
    is_tagged = dig(message, "params", "_meta", META_SUBSCRIPTION) is not None
    return request.get("method") == LISTEN and (is_tagged or message.get("method") == ACKNOWLEDGED)
