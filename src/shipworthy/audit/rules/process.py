"""The server as a running program: its output, its crashes and its end."""

from collections.abc import Iterator
from functools import partial

from shipworthy.audit.checks import audit_rule
from shipworthy.audit.evidence import Evidence, Lost, Skipped
from shipworthy.core.rules import Hit
from shipworthy.wire.protocol import LATEST_LEGACY
from shipworthy.wire.stdio import Shutdown

rule = partial(audit_rule, "process")


def _shutdown(evidence: Evidence) -> Shutdown:
    if evidence.shutdown:
        return evidence.shutdown
    if evidence.cut_short:
        raise Skipped("insufficient-data")
    raise Lost("the server did not last until its stdin was closed")


@rule("HIGH", on="stdio")
def process_stdout_clean(evidence: Evidence) -> Iterator[Hit]:
    """Stdout holds only MCP messages, one a line.

    Why: Clients report a parse error or disconnect, and text without a line end destroys the next reply.
    Fix: Send logs and banners to stderr, those of libraries too, and print each message on one line.
    Bad: stdout: Listening on stdio
    Good: stdout: {"jsonrpc": "2.0", "method": "notifications/tools/list_changed"}
    Source: MCP 2025-11-25, Transports, stdio
    """
    for event in evidence.received("noise"):
        yield Hit(f"The server wrote to stdout what is not an MCP message: {event.text}.")


@rule("HIGH")
def process_stays_responsive(evidence: Evidence) -> Iterator[Hit]:
    """No request makes the server exit or stop answering.

    Why: One such request from any client ends the user's session with the server.
    Fix: Catch the failure in the request's handler, and answer with an error.
    Bad: tools/list: exit
    Good: tools/list: error -32603
    Source: MCP 2025-11-25, Lifecycle, Error Handling
    """
    for got in evidence.breakdowns:
        request = f"`{got.method}`" if got.method else "a malformed request"
        yield Hit(f"The server went down at {request}: {got.failure.detail if got.failure else got.outcome}")


@rule("HIGH", on="stdio", until=LATEST_LEGACY)
def process_survives_discover(evidence: Evidence) -> Iterator[Hit]:
    """The server can still be initialized after `server/discover` was its first request.

    Why: Clients that try the stateless revision first cannot connect at all.
    Fix: Answer any request that comes before `initialize` with an error, and keep reading.
    Bad: discover: exit
    Good: discover: error -32601
    Source: MCP 2026-07-28, stdio, Backward Compatibility
    """
    got, fallback = evidence.probe("discover"), evidence.probes.get("fallback")
    if got.failure and got.failure.kind == "exited":
        yield Hit(f"With `server/discover` as the first request, {got.failure.detail}")
    elif fallback and fallback.result is None and evidence.probe("negotiation").result is not None:
        yield Hit(f"After `server/discover`, `initialize` drew {fallback.outcome}")


@rule("MEDIUM", on="stdio")
def process_exits_on_eof(evidence: Evidence) -> Iterator[Hit]:
    """The server exits when its stdin closes.

    Why: A client that crashes, or sends no signal, leaves a copy running each time.
    Fix: Stop timers and close connections at the end of stdin, or exit there outright.
    Bad: shutdown: {"waited": 3, "exited": false}
    Good: shutdown: {"waited": 3, "exited": true}
    Source: MCP 2026-07-28, stdio, Shutdown (SHOULD)
    """
    if not (shutdown := _shutdown(evidence)).exited:
        yield Hit(f"The server was still running {shutdown.waited:g} s after its stdin closed, and needed a signal.")


@rule("MEDIUM", on="stdio")
def process_leaves_no_children(evidence: Evidence) -> Iterator[Hit]:
    """The server's child processes end with it.

    Why: They pile up on the user's machine, one set for each session.
    Fix: End child processes when the server shuts down.
    Bad: shutdown: {"waited": 3, "exited": true, "left_running": ["chromium"]}
    Good: shutdown: {"waited": 3, "exited": true, "left_running": []}
    Source: No clause; seen in servers that start browsers and databases
    """
    if not (shutdown := _shutdown(evidence)).exited:
        raise Lost("the server itself does not exit when its stdin closes")
    if shutdown.left_running:
        yield Hit(f"The server exited, and left these child processes running: {', '.join(shutdown.left_running)}.")
