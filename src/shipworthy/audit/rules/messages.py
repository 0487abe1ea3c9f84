"""JSON-RPC itself, judged on every message of the transcript."""

import re
from collections.abc import Iterator
from functools import partial
from typing import Any

from shipworthy.audit.checks import audit_rule
from shipworthy.audit.evidence import Evidence
from shipworthy.audit.rules._replies import expect_error, some
from shipworthy.audit.shapes import shape_faults
from shipworthy.core.json_values import as_list, as_object
from shipworthy.core.rules import Hit
from shipworthy.wire.protocol import CATALOG_LISTS, INVALID_PARAMS, LATEST_LEGACY, LISTEN, METHOD_NOT_FOUND, Json, dig
from shipworthy.wire.transcript import Event, excerpt

rule = partial(audit_rule, "protocol")

_LABEL = r"[A-Za-z](?:[A-Za-z0-9-]*[A-Za-z0-9])?"
_META_KEY = re.compile(rf"(?P<prefix>{_LABEL}(?:\.{_LABEL})*/)?(?:[A-Za-z0-9](?:[\w.-]*[A-Za-z0-9])?)?", re.ASCII)
_OWED_AN_ANSWER = ("unknown_method", "modern_unknown_method", "with_progress_token", "id_", "cursor_")


def _is_from_the_protocol(event: Event) -> bool:
    """An HTTP error's body may come from a proxy or a framework, before any message was read."""
    return (event.status or 0) < 300 or dig(event.message, "error", "code") in (METHOD_NOT_FOUND, INVALID_PARAMS)


def _envelope_fault(message: Json) -> str | None:
    error = message.get("error")
    if message.get("jsonrpc") != "2.0":
        return 'lacks `"jsonrpc": "2.0"`'
    if "method" in message:
        if not isinstance(message["method"], str) or not isinstance(message.get("params", {}), dict):
            return "needs a string as `method` and an object as `params`"
        has_id = message["method"].startswith("notifications/") and "id" in message
        return "is a notification, but has an `id`" if has_id else None
    if ("result" in message) == ("error" in message):
        return "must hold either `result` or `error`, and not both"
    if "result" in message:
        return None if isinstance(message["result"], dict) else "has a `result` that is not an object"
    is_sound = type(dig(error, "code")) is int and isinstance(dig(error, "message"), str)
    return None if is_sound else "has an `error` without an integer `code` and a string `message`"


@rule("HIGH")
def protocol_messages_well_formed(evidence: Evidence) -> Iterator[Hit]:
    """Every message is UTF-8 JSON-RPC 2.0.

    Why: SDK clients discard a malformed message, and the request that it answers hangs.
    Fix: Send `"jsonrpc": "2.0"`, and either a `result` object or an `error` with an integer code and a message.
    Bad: reply to ping: {"jsonrpc": "2.0", "id": 1, "result": {}, "error": null}
    Good: reply to ping: {"jsonrpc": "2.0", "id": 1, "result": {}}
    Source: MCP 2025-11-25, Overview, Messages
    """
    seen = set()
    for event in filter(_is_from_the_protocol, evidence.received("reply", "stray", "message")):
        if (fault := _envelope_fault(event.message)) and fault not in seen:
            seen.add(fault)
            yield Hit(f"A message {fault}: {excerpt(event.message)}", key=fault)
    for event in evidence.received("noise") if evidence.transport != "stdio" else ():
        if "method" in event.request or not event.stream.startswith("POST"):
            yield Hit(f"Where a message belongs, the server sent {event.text}.")


@rule("HIGH")
def protocol_results_well_formed(evidence: Evidence) -> Iterator[Hit]:
    """Each result has the shape that the protocol's schema gives it.

    Why: SDK clients reject a whole result, every tool in it included, for one field of the wrong type.
    Fix: Give the field its specified type, and leave an optional field out rather than sending null.
    Bad: reply to tools/list: {"id": 1, "result": {"tools": [{"name": "get_tide", "description": null}]}}
    Good: reply to tools/list: {"id": 1, "result": {"tools": [{"name": "get_tide"}]}}
    Source: MCP 2025-11-25, Schema
    """
    for method, result in evidence.results():
        for name, fault in shape_faults(method, result):
            tool = name if method == "tools/list" else None
            where = f"`{name}` in the result" if name else "The result"
            yield Hit(f"{where} of `{method}` is malformed: {fault}.", tool=tool, subject=name or method)


def _answers_a_notification(stray: Event, evidence: Evidence) -> bool:
    """A response without a usable id answers a notification, unless a request went without one."""
    if stray.request or stray.stream:
        return bool(stray.request) and "id" not in stray.request
    same = [event for event in evidence.events if event.connection == stray.connection]
    answered = {str(event.request.get("id")) for event in same if event.kind == "reply"}
    asked = [
        event for event in same if event.kind == "sent" and "id" in event.message and event.method not in ("", LISTEN)
    ]
    return all(str(event.message["id"]) in answered for event in asked)


def _strays(evidence: Evidence, *, to_notifications: bool) -> list[Event]:
    # What comes on a stream that no request opened is for `transport_streams_separate`.
    strays = [event for event in evidence.received("stray") if event.request or not event.stream][:20]
    return [stray for stray in strays if _answers_a_notification(stray, evidence) == to_notifications]


def _is_same_id(one: Any, other: Any) -> bool:
    return bool(one == other) and isinstance(one, bool) == isinstance(other, bool)


@rule("HIGH")
def protocol_response_ids_match(evidence: Evidence) -> Iterator[Hit]:
    """A request gets one response, which carries exactly its id.

    Why: A client cannot pair the response with its request, which then hangs.
    Fix: Copy the id unchanged, be it a string, 0 or a large number, into errors too, and answer once.
    Bad: reply to ping: {"jsonrpc": "2.0", "id": "1", "result": {}}
    Good: reply to ping: {"jsonrpc": "2.0", "id": 1, "result": {}}
    Source: MCP 2025-11-25, Overview, Responses
    """
    for event in filter(_is_from_the_protocol, evidence.received("reply")):
        asked, given = event.request.get("id"), event.message.get("id")
        if asked is not None and not _is_same_id(asked, given):
            yield Hit(f"The request with the id {excerpt(asked)} drew a response with the id {excerpt(given)}.")
    for event in _strays(evidence, to_notifications=False):
        if event.request:
            yield Hit(f"`{event.request.get('method')}` drew a second response, a duplicate for the same id.")
        else:
            yield Hit(f"A response has an id that matches no request: {excerpt(event.message)}")


@rule("HIGH")
def protocol_requests_answered(evidence: Evidence) -> Iterator[Hit]:
    """Every request is answered, if only with an error.

    Why: The client waits until its timeout, which is often a minute.
    Fix: Answer every message that has an id, whatever its method and whatever the id's type.
    Bad: id_zero: no answer
    Good: id_zero: result {}
    Source: JSON-RPC 2.0, section 5
    """
    ordinary = evidence.probes.get("after_notification")  # the same request as the `id_` probes, with a plain id
    is_accepted = ordinary is not None and ordinary.result is not None
    for name, got in evidence.probes_named("").items():
        if (name.startswith(_OWED_AN_ANSWER) and got.failure) or (
            name[:3] == "id_" and is_accepted and got.result is None
        ):
            request = f"A request with the method `{got.method}` and the id {excerpt(got.request.get('id'))}"
            yield Hit(f"{request} drew {got.outcome}", key=name)


@rule("MEDIUM")
def protocol_notifications_unanswered(evidence: Evidence) -> Iterator[Hit]:
    """A notification draws no response, and does no harm.

    Why: Strict clients treat a response that matches no request as a fatal error.
    Fix: Send nothing in reply to a message without an id, even if its method is unknown.
    Bad: received: {"jsonrpc": "2.0", "id": null, "error": {"code": -32601, "message": "Method not found"}}
    Good: after_notification: result {}
    Source: MCP 2025-11-25, Overview, Notifications
    """
    for event in _strays(evidence, to_notifications=True)[:1]:
        yield Hit(f"A notification drew the response {excerpt(event.message)}")
    if (after := evidence.probe("after_notification")).failure:
        yield Hit(f"After an unknown notification, `{after.method}` drew {after.outcome}")


@rule("MEDIUM")
def protocol_unknown_method_error(evidence: Evidence) -> Iterator[Hit]:
    """An unknown method draws error -32601.

    Why: A client that tries an optional method takes any other answer for a failure of the server.
    Fix: Answer a method that the server does not have with -32601.
    Bad: unknown_method: error -32603
    Good: unknown_method: error -32601
    Source: JSON-RPC 2.0, section 5.1
    """
    return expect_error(evidence.probe("unknown_method"), "An unknown method", METHOD_NOT_FOUND)


@rule("MEDIUM", until=LATEST_LEGACY)
def protocol_ping_answered(evidence: Evidence) -> Iterator[Hit]:
    """`ping` draws an empty result.

    Why: Clients that check on a connection take the server for dead, and restart it.
    Fix: Answer `ping` with `{}`.
    Bad: ping: error -32601
    Good: ping: result {}
    Source: MCP 2025-11-25, Ping
    """
    got = evidence.probe("ping")
    if got.result is None or got.result.keys() - {"_meta", "resultType"}:
        yield Hit(f"`ping` should draw an empty result, but drew {excerpt(got.result) if got.result else got.outcome}")


def _keys_in_use(evidence: Evidence) -> Iterator[str]:
    for event in evidence.received("reply", "message"):
        body = as_object(event.message.get("result") or event.message.get("params"))
        entries = [entry for kind in CATALOG_LISTS for entry in as_list(body.get(kind.field))]
        yield from (key for holder in (body, *entries) for key in as_object(dig(holder, "_meta")))


@rule("LOW")
def protocol_meta_keys_valid(evidence: Evidence) -> Iterator[Hit]:
    """`_meta` keys follow the key grammar, and so do extension ids, which need a prefix.

    Why: Strict clients reject the message, and a key without a prefix can collide with another party's.
    Fix: Write keys as `com.example/name`, with letters, digits, `-`, `_` and `.` only.
    Bad: reply to ping: {"id": 1, "result": {"_meta": {"my key!": 1}}}
    Good: reply to ping: {"id": 1, "result": {"_meta": {"com.example/trace-id": 1}}}
    Source: MCP 2026-07-28, Overview, `_meta`; Versioning, Extension Negotiation
    """
    discovered = [result for _, result in evidence.results("server/discover", modern=True)]
    extensions = [key for result in discovered for key in as_object(dig(result, "capabilities", "extensions"))]
    for key in some(list(dict.fromkeys([*_keys_in_use(evidence), *extensions]))):
        match = _META_KEY.fullmatch(key[:1000])
        if not match or (key in extensions and not match["prefix"]):
            what = "extension id" if key in extensions else "`_meta` key"
            yield Hit(f"The {what} {excerpt(key)} is not of the form `com.example/name`.", key=key)
