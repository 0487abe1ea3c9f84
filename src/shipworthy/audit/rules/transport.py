"""The Streamable HTTP transport."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import partial

from shipworthy.audit.checks import audit_rule
from shipworthy.audit.evidence import CONTROL, Evidence, Lost, Skipped
from shipworthy.audit.rules._replies import expect_error, is_refused, some
from shipworthy.core.rules import Hit
from shipworthy.wire.protocol import HEADER_MISMATCH, INVALID_REQUEST, JSON_TYPE, LATEST_LEGACY, STREAM_TYPE
from shipworthy.wire.transcript import Event, Exchange, excerpt

rule = partial(audit_rule, "transport", on="streamable-http", since="2025-03-26")


def _is_rejected(got: Exchange) -> bool:
    return is_refused(got) or (bool(got.error) and (got.status or 0) < 500)


@audit_rule("transport", "LOW", on="url")
def transport_streamable_http(evidence: Evidence) -> Iterator[Hit]:
    """The server uses Streamable HTTP, not HTTP+SSE.

    Why: HTTP+SSE is deprecated, and clients are dropping it.
    Fix: Serve Streamable HTTP; the old endpoints can stay beside it.
    Bad: transport: sse
    Good: transport: streamable-http
    Source: MCP 2026-07-28, Streamable HTTP, Backward Compatibility
    """
    if evidence.transport is None:
        raise Skipped("insufficient-data")
    if evidence.transport == "sse":
        yield Hit("The server uses the deprecated HTTP+SSE transport.")


@rule("LOW")
def transport_notification_accepted(evidence: Evidence) -> Iterator[Hit]:
    """A notification draws an empty 202, or an HTTP error.

    Why: Clients try to read any other success as a response, and fail the connection.
    Fix: Answer an accepted notification with 202 and no body.
    Bad: notification: HTTP 200 body {}
    Good: notification: HTTP 202
    Source: MCP 2025-11-25, Transports, Sending Messages to the Server
    """
    got = evidence.probe("notification", CONTROL)
    if not ((got.status == 202 and not got.body) or (got.status or 0) >= 400):
        outcome = f"HTTP {got.status}{' with a body' * bool(got.body)}" if got.status else got.outcome
        yield Hit(f"A notification should draw HTTP 202 without a body, but drew {outcome}.")


@rule("MEDIUM")
def transport_invalid_request_rejected(evidence: Evidence) -> Iterator[Hit]:
    """A request that is not valid JSON-RPC is refused.

    Why: A client's mistake shows as a hang or as a failure of the server.
    Fix: Check the envelope before dispatching, and answer with 400 and error -32600.
    Bad: numeric_method: HTTP 500
    Good: numeric_method: HTTP 400 error -32600
    Source: JSON-RPC 2.0, section 5.1
    """
    if not _is_rejected(got := evidence.probe("numeric_method", CONTROL)):
        yield Hit(f"A request whose `method` is a number should be refused, but drew {got.outcome}")


@rule("LOW")
def transport_invalid_request_error_code(evidence: Evidence) -> Iterator[Hit]:
    """An invalid request draws error -32600.

    Why: The client's author is sent looking for the wrong mistake.
    Fix: Use -32600 for JSON that is not a valid request.
    Bad: numeric_method: HTTP 400 error -32700
    Good: numeric_method: HTTP 400 error -32600
    Source: JSON-RPC 2.0, section 5.1
    """
    if not _is_rejected(got := evidence.probe("numeric_method", CONTROL)):
        raise Lost("an invalid request is not refused")
    codes = (INVALID_REQUEST, HEADER_MISMATCH) if evidence.era == "modern" else (INVALID_REQUEST,)
    return expect_error(got, "A request whose `method` is a number", *codes)


@rule("LOW", until=LATEST_LEGACY)
def transport_get_stream_contract(evidence: Evidence) -> Iterator[Hit]:
    """GET draws an event stream, or 405.

    Why: Clients report any other answer as an error, and retry it again and again.
    Fix: Answer GET with 405 if the server offers no stream.
    Bad: get_stream: HTTP 404
    Good: get_stream: HTTP 405
    Source: MCP 2025-11-25, Transports, Listening for Messages from the Server
    """
    if "get_stream" not in evidence.probes:
        raise Skipped("insufficient-data")
    got = evidence.probe("get_stream", CONTROL)
    if got.status != 405 and (got.status, got.media_type) != (200, STREAM_TYPE):
        outcome = f"HTTP {got.status} ({got.media_type or 'no content type'})" if got.status else got.outcome
        yield Hit(f"GET should draw an event stream or HTTP 405, but drew {outcome}.")


@rule("LOW", until=LATEST_LEGACY)
def transport_session_delete(evidence: Evidence) -> Iterator[Hit]:
    """DELETE ends a session, which then draws 404; or DELETE draws 405.

    Why: Only a 404 tells a client to start a new session, so it is stuck with the ended one.
    Fix: Answer a request in an ended session with 404.
    Bad: after_delete: HTTP 400
    Good: after_delete: HTTP 404
    Source: MCP 2025-11-25, Transports, Session Management
    """
    deleted = evidence.probe("delete", CONTROL)
    if deleted.status is None or (deleted.status >= 300 and deleted.status != 405):
        yield Hit(f"DELETE should end the session or draw HTTP 405, but drew {deleted.outcome}")
    elif deleted.status != 405 and (after := evidence.probe("after_delete")).status != 404:
        yield Hit(f"A request in a deleted session should draw HTTP 404, but drew {after.outcome}")


@rule("LOW", until=LATEST_LEGACY)
def transport_unknown_session_not_found(evidence: Evidence) -> Iterator[Hit]:
    """An unknown session id draws 404.

    Why: After the server restarts, its clients are stuck, since only a 404 tells them to start a new session.
    Fix: Answer a session id that the server does not know with 404.
    Bad: unknown_session: HTTP 400
    Good: unknown_session: HTTP 404
    Source: MCP 2025-11-25, Transports, Session Management (a MUST for ended sessions only)
    """
    if (got := evidence.probe("unknown_session", CONTROL)).status != 404:
        yield Hit(f"A made-up session id should draw HTTP 404, but drew {got.outcome}")


@rule("LOW", until=LATEST_LEGACY)
def transport_session_id_valid(evidence: Evidence) -> Iterator[Hit]:
    """A session id is visible ASCII.

    Why: HTTP libraries and proxies change or refuse other characters, and the session is lost.
    Fix: Use a UUID or another random id of the characters 0x21 to 0x7E.
    Bad: handshake: HTTP 200 Mcp-Session-Id="session 1" result {}
    Good: handshake: HTTP 200 Mcp-Session-Id="7f3a9c1e" result {}
    Source: MCP 2025-11-25, Transports, Session Management
    """
    if (session_id := evidence.probe("handshake").headers.get("mcp-session-id")) is None:
        raise Skipped
    if not re.fullmatch(r"[!-~]+", session_id):
        yield Hit("The session id in `Mcp-Session-Id` is empty, or has a character that is not visible ASCII.")


@rule("LOW", since="2025-06-18", until=LATEST_LEGACY)
def transport_protocol_version_header_validated(evidence: Evidence) -> Iterator[Hit]:
    """An unsupported `MCP-Protocol-Version` draws 400.

    Why: A client goes on in a revision that the server does not speak.
    Fix: Check the header against the supported revisions.
    Bad: unknown_version_header: HTTP 200 result {}
    Good: unknown_version_header: HTTP 400
    Source: MCP 2025-11-25, Transports, Protocol Version Header
    """
    if (got := evidence.probe("unknown_version_header", CONTROL)).status != 400:
        yield Hit(f"A made-up `MCP-Protocol-Version` header should draw HTTP 400, but drew {got.outcome}")


@rule("HIGH")
def transport_response_content_type(evidence: Evidence) -> Iterator[Hit]:
    """A request is answered as JSON or as an event stream.

    Why: SDK clients refuse a reply of any other content type.
    Fix: Set `Content-Type` to `application/json` or `text/event-stream`.
    Bad: ping: HTTP 200 Content-Type="text/plain" result {}
    Good: ping: HTTP 200 Content-Type="application/json; charset=utf-8" result {}
    Source: MCP 2025-11-25, Transports, Sending Messages to the Server
    """
    pages = [page for listing in evidence.listings.values() for page in listing.pages]
    for got in (*evidence.probes.values(), *pages):
        if got.result is not None and got.status and got.media_type not in (JSON_TYPE, STREAM_TYPE):
            yield Hit(f"A reply has the `Content-Type` {excerpt(got.media_type)}.")


def _is_foreign(event: Event) -> bool:
    return event.kind == "stray" and event.stream.startswith(("GET", "RESUMED"))


@rule("MEDIUM", until=LATEST_LEGACY)
def transport_streams_separate(evidence: Evidence) -> Iterator[Hit]:
    """A message goes on one stream only, replays too, and event ids are unique in a session.

    Why: A client gets a response twice, or one that belongs to another request.
    Fix: Send a response on its request's stream only, and replay only the events of the resumed stream.
    Bad: received on GET: {"jsonrpc": "2.0", "id": 1, "result": {}}
    Good: received on GET: {"jsonrpc": "2.0", "method": "notifications/tools/list_changed"}
    Source: MCP 2025-11-25, Transports, Multiple Connections; Resumability and Redelivery
    """
    events = list(evidence.received("reply", "stray", "message", modern=False))
    some([event for event in events if event.event_id or event.stream.startswith(("GET", "RESUMED"))])
    for event in filter(_is_foreign, events):
        if event.stream.startswith("GET"):
            yield Hit("A response was sent on the standalone GET stream.")
        elif event.message.get("id") != evidence.probe("resumed").request["id"]:
            yield Hit("Resuming one stream with `Last-Event-ID` replayed a response that belongs to another.")
    ids = Counter((e.connection, e.event_id) for e in events if e.event_id and not e.stream.startswith("RESUMED"))
    if repeated := [event_id for (_, event_id), count in ids.items() if count > 1]:
        yield Hit(f"The event id {excerpt(repeated[0])} was used more than once in one session.")
