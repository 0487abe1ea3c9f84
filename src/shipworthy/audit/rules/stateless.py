"""What revision 2026-07-28 asks of a server that speaks it, beyond the readiness rules."""

from collections.abc import Iterator
from functools import partial

from shipworthy.audit.checks import audit_rule
from shipworthy.audit.evidence import MODERN_CONTROL, Evidence, Skipped
from shipworthy.audit.rules._replies import cache_faults, expect_error, expect_result, some
from shipworthy.audit.rules.conduct import requests_of
from shipworthy.core.rules import Hit
from shipworthy.wire import protocol
from shipworthy.wire.protocol import HEADER_MISMATCH, INVALID_PARAMS, LISTEN, META_SUBSCRIPTION, MODERN, dig
from shipworthy.wire.transcript import Event, excerpt

rule = partial(audit_rule, "stateless", on="modern", since=MODERN)

_CACHEABLE = ("server/discover", "resources/read", *(kind.method for kind in protocol.CATALOG_LISTS))
_MAY_NEED_INPUT = ("tools/call", "resources/read", "prompts/get")
_RETIRED_CODES = (-32002, -32042)
_FILTER_OF = {
    "notifications/tools/list_changed": "toolsListChanged",
    "notifications/prompts/list_changed": "promptsListChanged",
    "notifications/resources/list_changed": "resourcesListChanged",
}


@rule("HIGH")
def stateless_requests_independent(evidence: Evidence) -> Iterator[Hit]:
    """No request depends on an earlier one for its version or capabilities.

    Why: Behind a load balancer, requests succeed or fail by which copy of the server they reach.
    Fix: Read the version and capabilities from each request's `_meta`, and refuse a request that lacks them.
    Bad: meta_dropped: result {"tools": []}
    Good: meta_dropped: HTTP 400 error -32602
    Source: MCP 2026-07-28, Overview, Statelessness
    """
    evidence.probe(MODERN_CONTROL, MODERN_CONTROL)
    for name, what in (("meta_without_version", "without the version in `_meta`"), ("meta_dropped", "without `_meta`")):
        if name in evidence.probes:
            codes = (INVALID_PARAMS, HEADER_MISMATCH) if evidence.url else (INVALID_PARAMS,)
            yield from expect_error(evidence.probe(name), f"After a valid request, one {what}", *codes, status=400)
    for listing in evidence.modern_walks[-1].values():
        if listing.pages[0].error:
            yield Hit(f"As the first request on a new connection, {listing.problem}")


@rule("MEDIUM")
def stateless_result_types_valid(evidence: Evidence) -> Iterator[Hit]:
    """Every result has a `resultType` from the core protocol or from a declared extension.

    Why: Clients must reject a result of a type that they do not know.
    Fix: Set `"resultType": "complete"` on every final result.
    Bad: stateless reply to prompts/get: {"id": 1, "result": {"resultType": "done"}}
    Good: stateless reply to prompts/get: {"id": 1, "result": {"resultType": "complete"}}
    Source: MCP 2026-07-28, Overview, ResultType
    """
    is_extended = any(dig(result, "capabilities", "extensions") for _, result in evidence.results("server/discover"))
    for method, result in evidence.results(modern=True):
        kind = result.get("resultType")
        is_an_extensions = is_extended and isinstance(kind, str) and method not in (*_CACHEABLE, "prompts/get")
        if kind not in ("complete", "input_required") and not is_an_extensions:
            yield Hit(f"The result of `{method}` has the `resultType` {excerpt(kind)}.", subject=method)


@rule("MEDIUM")
def stateless_cache_hints_valid(evidence: Evidence) -> Iterator[Hit]:
    """Every discovery, list and read result has `cacheScope`, and a `ttlMs` of 0 or more.

    Why: Strict clients reject the result, and others cannot tell whether it may be shared.
    Fix: Set both fields on every page and every read; `"ttlMs": 0` with `"private"` is always safe.
    Bad: stateless reply to resources/read: {"id": 1, "result": {"ttlMs": -1, "cacheScope": "private"}}
    Good: stateless reply to resources/read: {"id": 1, "result": {"ttlMs": 0, "cacheScope": "private"}}
    Source: MCP 2026-07-28, Caching
    """
    for method, result in evidence.results(*_CACHEABLE, modern=True):
        if result.get("resultType", "complete") == "complete":
            yield from cache_faults(method, result)


@rule("MEDIUM")
def stateless_error_codes_valid(evidence: Evidence) -> Iterator[Hit]:
    """No error has a retired code, or one from the range that the protocol reserves.

    Why: Clients act on the meaning that the protocol gives the code, now or later.
    Fix: Use -32602 for a missing resource, and codes outside -32768 to -32000 for the server's own errors.
    Bad: stateless reply to resources/read: {"id": 1, "error": {"code": -32050, "message": "No gauge"}}
    Good: stateless reply to resources/read: {"id": 1, "error": {"code": 404, "message": "No gauge"}}
    Source: MCP 2026-07-28, Overview, Error Codes
    """
    for event in evidence.received("reply", modern=True):
        code, method = dig(event.message, "error", "code"), event.request.get("method", "a malformed request")
        asked = dig(event.request, "params", "_meta", protocol.META_VERSION)
        if code in _RETIRED_CODES or (code in range(-32099, -32019) and code not in protocol.MODERN_CODES):
            yield Hit(f"`{method}` drew error {code}, which this revision retires or reserves.")
        elif (code == HEADER_MISMATCH and not evidence.url) or (
            code == protocol.UNSUPPORTED_VERSION and asked == MODERN
        ):
            yield Hit(f"`{method}` drew error {code} in a sense that the protocol does not give it.")


@rule("HIGH")
def stateless_no_server_requests(evidence: Evidence) -> Iterator[Hit]:
    """The server sends no requests.

    Why: Clients of this revision never answer them.
    Fix: Return an `input_required` result in place of the request.
    Bad: stateless received: {"jsonrpc": "2.0", "id": 7, "method": "ping"}
    Good: stateless received: {"jsonrpc": "2.0", "method": "notifications/tools/list_changed"}
    Source: MCP 2026-07-28, Message Patterns
    """
    for event in requests_of(evidence, modern=True):
        yield Hit(f"The server sent a request of its own, `{event.method}`.")


@rule("MEDIUM")
def stateless_input_requests_valid(evidence: Evidence) -> Iterator[Hit]:
    """The server asks for input only where it may, and only of a client that can give it.

    Why: The client cannot complete the request.
    Fix: Where the client lacks the capability, answer with -32021 and `requiredCapabilities`.
    Bad: stateless reply to tools/list: {"id": 1, "result": {"resultType": "input_required", "requestState": "a"}}
    Good: stateless reply to prompts/get: {"id": 1, "result": {"resultType": "input_required", "requestState": "a"}}
    Source: MCP 2026-07-28, Multi Round-Trip Requests; Overview, `_meta`
    """
    for event in some(list(filter(_is_about_input, evidence.received("reply", modern=True)))):
        method, result = event.request.get("method"), event.message.get("result")
        if not isinstance(result, dict):
            if not dig(event.message, "error", "data", "requiredCapabilities") or event.status not in (None, 400):
                yield Hit(f"`{method}` drew error -32021 without `requiredCapabilities`, or without HTTP 400.")
        elif method not in _MAY_NEED_INPUT:
            yield Hit(f"`{method}` drew `input_required`, which only a call, a read or a prompt may.")
        elif result.get("inputRequests"):
            yield Hit(f"`{method}` drew `inputRequests` for a capability that we did not declare, not error -32021.")
        elif result.get("requestState") is None:
            yield Hit(f"`{method}` drew `input_required` with neither `inputRequests` nor `requestState`.")


def _is_about_input(event: Event) -> bool:
    lacks_capability = dig(event.message, "error", "code") == protocol.MISSING_CAPABILITY
    return bool(lacks_capability or dig(event.message, "result", "resultType") == "input_required")


@rule("MEDIUM")
def stateless_subscriptions_valid(evidence: Evidence) -> Iterator[Hit]:
    """A subscription opens with its acknowledgement, and carries only what was asked for, under its id.

    Why: Clients never learn of changes, or cannot tell which subscription a notification belongs to.
    Fix: Acknowledge `subscriptions/listen` first, and put its id in the `_meta` of every notification.
    Bad: subscription: error -32601
    Good: era: modern
    Source: MCP 2026-07-28, Subscriptions
    """
    opened = evidence.probe("subscription", MODERN_CONTROL)
    if (first := dig(opened.reply, "method")) != protocol.ACKNOWLEDGED:
        outcome = f"the notification {excerpt(first)}" if first else opened.outcome
        yield Hit(f"`{LISTEN}` should first draw its acknowledgement, but drew {outcome}")
    for event in evidence.received("message", modern=True):
        is_update = event.method in _FILTER_OF or event.method == "notifications/resources/updated"
        tag = dig(event.message, "params", "_meta", META_SUBSCRIPTION)
        if (is_update or event.method == protocol.ACKNOWLEDGED) and tag != opened.request.get("id"):
            yield Hit(f"`{event.method}` has the `subscriptionId` {excerpt(tag)}, which is no subscription's.")
        elif is_update and not dig(opened.request, "params", "notifications", _FILTER_OF.get(event.method, "")):
            yield Hit(f"The subscription carried `{event.method}`, which was not asked for.")


@rule("LOW")
def stateless_cancelled_requests_silent(evidence: Evidence) -> Iterator[Hit]:
    """Nothing more is sent for a cancelled request.

    Why: The client gets notifications for a subscription that it has ended.
    Fix: Drop the subscription when `notifications/cancelled` names it.
    Bad: stateless received: {"method": "n", "params": {"_meta": {"io.modelcontextprotocol/subscriptionId": $LISTEN}}}
    Good: stateless received: {"method": "n", "params": {}}
    Source: MCP 2026-07-28, Transports, Cancellation
    """
    cancelled, barrier = evidence.probe("subscription").request["id"], evidence.probe("after_unsubscribing").request
    is_settled = False  # what was already on its way is allowed, until a later request has been answered
    for event in evidence.received("reply", "message", modern=True):
        if is_settled and dig(event.message, "params", "_meta", META_SUBSCRIPTION) == cancelled:
            yield Hit(f"`{event.method}` was sent for a subscription that had been cancelled.")
        is_settled = is_settled or (event.kind == "reply" and event.request == barrier)


@rule("MEDIUM")
def stateless_logs_requested(evidence: Evidence) -> Iterator[Hit]:
    """A log message comes only for a request that set a log level, and on that request's stream.

    Why: Clients get log messages that they did not ask for, and perhaps another client's.
    Fix: Log to the client only while handling a request whose `_meta` has `logLevel`.
    Bad: stateless received: {"method": "notifications/message"}
    Good:
        stateless sent: {"id": 1, "method": "m", "params": {"_meta": {"io.modelcontextprotocol/logLevel": "info"}}}
        stateless received: {"method": "notifications/message"}
    Source: MCP 2026-07-28, Logging
    """
    some(evidence.notifications("notifications/message", modern=True))
    asking = None  # requests go one at a time
    for event in evidence.received("sent", "reply", "message", modern=True):
        if event.method == "notifications/message":
            if dig(event.request or asking, "params", "_meta", protocol.META_LOG_LEVEL) is None:
                yield Hit("A log message (`notifications/message`) came although no request had set `logLevel`.")
        elif event.kind != "message":
            asking = event.message


@rule("MEDIUM")
def stateless_headers_validated(evidence: Evidence) -> Iterator[Hit]:
    """A version header at odds with the body, or a missing `Mcp-Name`, draws -32020 and 400.

    Why: A gateway applies its policy to one request while the server carries out another.
    Fix: Compare `MCP-Protocol-Version` and `Mcp-Name` with the body before dispatching.
    Bad: no_name_prompt: HTTP 200 result {}
    Good: no_name_prompt: HTTP 400 error -32020
    Source: MCP 2026-07-28, Streamable HTTP, Server Validation
    """
    got = evidence.probe("wrong_version_header", MODERN_CONTROL)
    # The body's version has to be a made-up one, so either refusal is right.
    what = "An `MCP-Protocol-Version` at odds with the body"
    yield from expect_error(got, what, HEADER_MISMATCH, protocol.UNSUPPORTED_VERSION, status=400)
    for got in evidence.probes_named("no_name_").values():
        yield from expect_error(got, f"`{got.method}` without `Mcp-Name`", HEADER_MISMATCH, status=400)


@rule("MEDIUM")
def stateless_headers_decoded(evidence: Evidence) -> Iterator[Hit]:
    """Header names match in any letter case, and Base64-wrapped values are decoded.

    Why: Requests fail behind proxies that change the case, and for every name that is not plain ASCII.
    Fix: Look headers up without regard to case, and unwrap `=?base64?...?=` before comparing.
    Bad: base64_name_prompt: HTTP 400 error -32020
    Good: base64_name_prompt: HTTP 200 result {}
    Source: MCP 2026-07-28, Streamable HTTP, Value Encoding and Case Sensitivity
    """
    if not evidence.url:
        raise Skipped
    yield from expect_result(
        evidence.probe("recased_headers", MODERN_CONTROL), "A request with header names in another case"
    )
    for got in evidence.probes_named("base64_name_").values():
        yield from expect_result(got, f"`{got.method}` with a Base64-wrapped `Mcp-Name`")
