"""The HTTP+SSE transport of revision 2024-11-05: replies come down one stream, and requests go to a URL it names."""

import json
import threading
from contextlib import suppress
from urllib.parse import urljoin

import httpx2
from msgspec.structs import replace

from shipworthy.wire.channel import USUAL, Headers, SharedStreamChannel
from shipworthy.wire.framing import read_frame
from shipworthy.wire.protocol import JSON_TYPE, STREAM_TYPE, Json
from shipworthy.wire.run import Run
from shipworthy.wire.servers import HttpServer, origin_of
from shipworthy.wire.transcript import Exchange, Failure
from shipworthy.wire.web import Web, merged


class SseChannel(SharedStreamChannel):
    transport = "sse"

    def __init__(self, server: HttpServer, run: Run) -> None:
        self._web = Web(server.url, run)
        super().__init__(run)
        self.server = server
        self._endpoint = ""
        call = self._web.start("GET", server.url, merged({"Accept": STREAM_TYPE}, server.headers), None, self._take)
        self.opening = call.finish(run.probe_timeout)
        self.is_offered = bool(self._endpoint)
        if origin_of(self._endpoint) != origin_of(server.url):
            self.lose(Failure("unreachable", "its event stream names no endpoint on the same origin"))

        def watch() -> None:
            call.ended.wait()
            self.lose(call.failure or Failure("exited", "the server closed its event stream"))

        threading.Thread(target=watch, daemon=True).start()

    def transmit(self, message: Json, timeout: float, headers: Headers) -> Exchange | None:
        exchange = self.post(json.dumps(message).encode(), timeout, headers)
        return None if exchange.status and exchange.status < 300 else replace(exchange, request=message)

    def post(self, content: bytes, timeout: float, headers: Headers = USUAL) -> Exchange:
        sent = merged({"Content-Type": JSON_TYPE}, self.server.headers, self.session_headers, headers)
        exchange = self._web.fetch("POST", self._endpoint, sent, timeout, content)
        return replace(exchange, reply=next(iter(read_frame(exchange.body).messages), None))

    def abort(self) -> None:
        self._web.close()

    def _take(self, event: httpx2.ServerSentEvent) -> bool:
        if event.event == "endpoint" and not self._endpoint:
            with suppress(ValueError):
                self._endpoint = urljoin(self.server.url, event.data.strip())
        elif event.event == "message" and event.data.strip():
            raw = event.data.encode()
            self.receive(read_frame(raw), len(raw))
        return bool(self._endpoint)
