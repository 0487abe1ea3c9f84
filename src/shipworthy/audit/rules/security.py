"""How a server on the network protects itself."""

import re
from collections.abc import Iterator
from functools import partial
from ipaddress import ip_address

from shipworthy.audit.checks import audit_rule
from shipworthy.audit.evidence import CONTROL, Evidence, Skipped
from shipworthy.audit.rules._replies import expect_error, is_refused
from shipworthy.core.rules import Hit
from shipworthy.core.secrets import find_secrets
from shipworthy.wire.connect import GATE_STATUSES
from shipworthy.wire.protocol import LATEST_LEGACY, PARSE_ERROR, dig
from shipworthy.wire.servers import is_loopback

rule = partial(audit_rule, "security", on="url")

_BODY_BYTES = 16 * 1024
_LEAKS = {
    "a stack trace": r'Traceback \(most recent call last\)|File \\?"[^"]+\\?", line \d+|goroutine \d+ \['
    r"|\bat [\w.$<> ]{1,100}\([^()]{1,300}:\d+\)",
    "a file path": r"(?<![\w.:/])/(?:home|Users|usr|var|opt|srv|app|root|etc|tmp)/[\w.-]+|\b[A-Z]:\\{1,2}\w+\\",
    "a credential": r"(?i)\b(?:password|secret|api[_-]?key)\\?[\"']?\s?[=:]\s?\\?[\"']?(?=[^\s\"']{0,40}\d)[^\s\"']{8}",
}


def _require_loopback(evidence: Evidence) -> None:
    if not is_loopback(evidence.url or ""):
        raise Skipped


@rule("CRITICAL")
def security_tls_enabled(evidence: Evidence) -> Iterator[Hit]:
    """A server beyond this machine is reached over HTTPS, with a certificate that verifies.

    Why: Anyone on the path can read and change the traffic, tokens included.
    Fix: Serve the endpoint over HTTPS.
    Bad: url: http://example.com/mcp
    Good: url: https://example.com/mcp
    Source: MCP 2025-11-25, Authorization, Communication Security
    """
    if (evidence.url or "").lower().startswith("https://"):
        return  # a certificate that does not verify ends the audit before any rule runs
    if is_loopback(evidence.url or ""):
        raise Skipped
    yield Hit("The server is reached over plain HTTP.")


@rule("MEDIUM", on="probed-url")
def security_malformed_request_handling(evidence: Evidence) -> Iterator[Hit]:
    """Broken JSON draws error -32700.

    Why: A parse failure that escapes the handler shows as a server error, and often leaks a stack trace.
    Fix: Catch the parse failure, and answer with 400 and error -32700 without an id.
    Bad: cut_off_json: HTTP 500
    Good: cut_off_json: HTTP 400 error -32700
    Source: JSON-RPC 2.0, section 5.1
    """
    if evidence.transport == "sse":
        raise Skipped  # there the answer to a POST is only a receipt
    got = evidence.probe("cut_off_json", CONTROL)
    if got.status in GATE_STATUSES:
        raise Skipped("insufficient-data")
    yield from expect_error(got, "JSON that is cut off", PARSE_ERROR)
    if got.code == PARSE_ERROR and dig(got.reply, "id") is not None:
        yield Hit("The parse error carries an id, although none could be read.")


@rule("MEDIUM")
def security_error_data_leak(evidence: Evidence) -> Iterator[Hit]:
    """The answer to broken JSON shows no path, stack trace or credential.

    Why: It tells any caller how the server is built and where its files are.
    Fix: Log the details on the server, and answer with a short message.
    Bad: cut_off_json: HTTP 400 body SyntaxError at parse (/srv/app/node_modules/body-parser/json.js:92:19)
    Good: cut_off_json: HTTP 400 error -32700
    Source: OWASP, Improper Error Handling
    """
    body = evidence.probe("cut_off_json", CONTROL).body[:_BODY_BYTES].decode(errors="replace")
    leaks = [what for what, pattern in _LEAKS.items() if re.search(pattern, body)]
    if leaks := leaks + [f"a {secret.kind}" for secret in find_secrets(body)]:
        yield Hit(f"The answer to broken JSON leaks {' and '.join(leaks)}.")


@rule("HIGH", since="2025-03-26")
def security_origin_validation(evidence: Evidence) -> Iterator[Hit]:
    """A request from a foreign `Origin` is refused.

    Why: Any web page that the user visits can call the server through DNS rebinding.
    Fix: Check `Origin` against a list of allowed ones, and answer any other with 403.
    Bad: foreign_origin: HTTP 200 result {}
    Good: foreign_origin: HTTP 403
    Source: MCP 2025-11-25, Transports, Security Warning
    """
    got = evidence.probe("foreign_origin", CONTROL)
    if not (got.status == 403 or (is_refused(got) and (evidence.version or "") < LATEST_LEGACY)):
        yield Hit(f"A request with a foreign `Origin` should draw HTTP 403, but drew {got.outcome}")


@rule("MEDIUM", since="2025-03-26")
def security_host_header_validation(evidence: Evidence) -> Iterator[Hit]:
    """A local server refuses a foreign `Host`.

    Why: A web page can reach the server through DNS rebinding, under its own host name.
    Fix: Accept only `localhost`, `127.0.0.1` and `[::1]` as the host.
    Bad: foreign_host: HTTP 200 result {}
    Good: foreign_host: HTTP 421
    Source: MCP 2025-11-25, Transports, Security Warning
    """
    _require_loopback(evidence)
    if not is_refused(got := evidence.probe("foreign_host", CONTROL)):
        yield Hit(f"A request with a foreign `Host` header should be refused, but drew {got.outcome}")


@rule("MEDIUM", since="2025-03-26")
def security_local_bind_loopback(evidence: Evidence) -> Iterator[Hit]:
    """A local server listens on loopback only.

    Why: Everyone on the same network can call its tools.
    Fix: Bind to 127.0.0.1, not to 0.0.0.0 or `::`.
    Bad: listening on: 0.0.0.0
    Good: listening on: 127.0.0.1
    Source: MCP 2025-11-25, Transports, Security Warning (SHOULD)
    """
    _require_loopback(evidence)
    if evidence.bound_to is None:
        raise Skipped("insufficient-data")
    for address in map(ip_address, evidence.bound_to):
        if not (getattr(address, "ipv4_mapped", None) or address).is_loopback:
            yield Hit(f"The server's port listens on {address}, which other machines can reach.")
