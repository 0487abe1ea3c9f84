"""What a server sends unasked: requests, progress, cancellations and logs."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from functools import partial

from shipworthy.audit.checks import audit_rule
from shipworthy.audit.evidence import Evidence
from shipworthy.audit.rules._replies import some
from shipworthy.core.rules import Hit
from shipworthy.core.secrets import find_secrets
from shipworthy.wire.protocol import LATEST_LEGACY, LISTEN, dig
from shipworthy.wire.transcript import Event, excerpt

rule = partial(audit_rule, "protocol")

_NEEDS_A_CAPABILITY = ("sampling/", "roots/", "elicitation/", "tasks/")
_URL_PASSWORD = re.compile(r"://[^\s/:@]{1,100}:(?![*x]{3}|\[)[^\s/@]{4,200}@")


def requests_of(evidence: Evidence, *, modern: bool) -> list[Event]:
    messages = evidence.received("message", modern=modern)
    return [event for event in messages if "id" in event.message and not event.method.startswith("notifications/")]


@rule("MEDIUM", until=LATEST_LEGACY)
def protocol_server_request_ids_valid(evidence: Evidence) -> Iterator[Hit]:
    """The server's own requests have string or integer ids, each used once in a session.

    Why: The client's answers cannot be told apart.
    Fix: Number the requests of a session from a counter.
    Bad: received: {"jsonrpc": "2.0", "id": null, "method": "ping"}
    Good: received: {"jsonrpc": "2.0", "id": 7, "method": "ping"}
    Source: MCP 2025-11-25, Overview, Requests
    """
    requests = some(requests_of(evidence, modern=False))
    for event in requests:
        if type(event.message["id"]) not in (str, int):
            yield Hit(f"The server's `{event.method}` request has the id {excerpt(event.message['id'])}.")
    fresh = [event for event in requests if not event.stream.startswith("RESUMED")]
    for (_, used), count in Counter((event.connection, excerpt(event.message["id"])) for event in fresh).items():
        if count > 1:
            yield Hit(f"The server reused the request id {used} within one session.")


@rule("HIGH", until=LATEST_LEGACY)
def protocol_client_capabilities_respected(evidence: Evidence) -> Iterator[Hit]:
    """The server uses only the capabilities that the client declared.

    Why: A client without sampling, roots or elicitation refuses the request, or never answers it.
    Fix: Check the client's capabilities from `initialize` before asking it for anything.
    Bad: received: {"jsonrpc": "2.0", "id": 7, "method": "roots/list"}
    Good: received: {"jsonrpc": "2.0", "id": 7, "method": "ping"}
    Source: MCP 2025-11-25, Lifecycle, Operation
    """
    for event in some(requests_of(evidence, modern=False)):
        if event.method.startswith(_NEEDS_A_CAPABILITY):
            yield Hit(f"The server sent `{event.method}` to a client that declared no such capability.")


@rule("LOW")
def protocol_progress_valid(evidence: Evidence) -> Iterator[Hit]:
    """Progress names the token of a request in flight, and rises each time.

    Why: Clients report an error for an unknown token, and show progress that goes backwards.
    Fix: Send progress only with the request's own `progressToken`, with a rising value, before the response.
    Bad: received: {"jsonrpc": "2.0", "method": "notifications/progress", "params": {"progressToken": 9, "progress": 1}}
    Good:
        sent: {"id": 1, "method": "tools/list", "params": {"_meta": {"progressToken": 9}}}
        received: {"jsonrpc": "2.0", "method": "notifications/progress", "params": {"progressToken": 9, "progress": 1}}
    Source: MCP 2025-11-25, Progress
    """
    some(evidence.notifications("notifications/progress"))
    live: dict[str, float] = {}
    for event in evidence.events:
        if event.kind == "sent" and (token := dig(event.message, "params", "_meta", "progressToken")) is not None:
            live[excerpt(token)] = float("-inf")
        elif event.kind == "reply":
            live.pop(excerpt(dig(event.request, "params", "_meta", "progressToken")), None)
        elif event.method == "notifications/progress" and not event.stream.startswith("RESUMED"):
            token, value = (
                excerpt(dig(event.message, "params", "progressToken")),
                dig(event.message, "params", "progress"),
            )
            if token not in live:
                yield Hit(f"Progress was sent for the token {token}, which no request in flight has.")
            elif type(value) not in (int, float) or value <= live[token]:
                yield Hit(f"Progress did not increase: it was sent with the value {excerpt(value)}.")
            else:
                live[token] = value


@rule("MEDIUM")
def protocol_cancellation_safe(evidence: Evidence) -> Iterator[Hit]:
    """A late cancellation does no harm, and the server cancels only what is its own to cancel.

    Why: A user who presses stop a moment too late takes the server down.
    Fix: Ignore the cancellation of an unknown or finished request.
    Bad: after_cancellation: exit
    Good: after_cancellation: result {}
    Source: MCP 2025-11-25 and 2026-07-28, Cancellation
    """
    cancellations = evidence.notifications("notifications/cancelled")
    own = {(event.connection, excerpt(event.message["id"])) for event in requests_of(evidence, modern=False)}
    own |= {
        (sent.connection, excerpt(sent.message["id"])) for sent in evidence.received("sent") if sent.method == LISTEN
    }
    for event in cancellations:
        if (event.connection, named := excerpt(dig(event.message, "params", "requestId"))) not in own:
            yield Hit(f"The server cancelled the request {named}, which is neither its own nor a subscription.")
    if (after := evidence.probe("after_cancellation")).failure:
        yield Hit(f"After a finished request was cancelled, `{after.method}` drew {after.outcome}")


@audit_rule("security", "HIGH")
def security_logs_no_credentials(evidence: Evidence) -> Iterator[Hit]:
    """Log messages hold no credentials.

    Why: Clients store log messages and show them, often to the model too.
    Fix: Remove keys, tokens and request headers from what is logged.
    Bad: received: {"method": "notifications/message", "params": {"data": "postgres://app:Tr0ub4dor@db/tides"}}
    Good: received: {"method": "notifications/message", "params": {"data": "connected to the database"}}
    Source: MCP 2025-11-25, Logging, Security
    """
    for event in some(evidence.notifications("notifications/message")):
        text = json.dumps(event.message.get("params"), ensure_ascii=False)
        kinds = [secret.kind for secret in find_secrets(text)]
        kinds += ["password in a URL"] * bool(_URL_PASSWORD.search(text))
        kinds += ["credential that we were given"] * evidence.credentials.finds(text)
        if kinds:
            yield Hit(f"A log message holds a secret ({kinds[0]}).")
