"""Failures that come from an official SDK's defaults, so that an author does not look for them in their own code."""

from collections.abc import Callable

from shipworthy.audit.evidence import Evidence
from shipworthy.wire.protocol import CATALOG_LISTS, INTERNAL_ERROR, INVALID_PARAMS, MODERN, PARSE_ERROR, dig
from shipworthy.wire.transcript import Exchange

Test = Callable[[Evidence], object]


def _drew(probe: str, test: Callable[[Exchange], object]) -> Test:
    return lambda evidence: probe in evidence.probes and test(evidence.probes[probe])


def _error(probe: str, code: int, text: str) -> Test:
    return _drew(probe, lambda got: got.code == code and str(got.error.get("message")).startswith(text))


def _served(probe: str) -> Test:
    return _drew(probe, lambda got: got.result is not None)


_PYTHON_1 = "the default of version 1 of the official Python SDK; version 2 gets it right"
_TYPESCRIPT_1 = "the default of version 1 of the official TypeScript SDK"
_CURSORS = "the default of the official Python and TypeScript SDKs, which do not page and ignore the cursor"

_IS_TYPESCRIPT_1 = _error("numeric_method", PARSE_ERROR, "Parse error: Invalid JSON-RPC")
_UNPROTECTED = "the default of the official TypeScript SDK's transport, whose DNS rebinding protection is opt-in"

# The rule, what the SDK's behaviour looks like on the wire, and whose it is. Each was seen on a server of that SDK.
_DEFAULTS: list[tuple[str, Test, str]] = [
    *((f"pagination_{kind.name}_invalid_cursor", _served(f"cursor_{kind.name}"), _CURSORS) for kind in CATALOG_LISTS),
    (
        "protocol_unknown_method_error",
        _error("unknown_method", INVALID_PARAMS, "Invalid request parameters"),
        _PYTHON_1,
    ),
    ("transport_invalid_request_error_code", _error("numeric_method", INVALID_PARAMS, "Validation error:"), _PYTHON_1),
    (
        "security_malformed_request_handling",
        _drew("cut_off_json", lambda got: dig(got.reply, "id") == "server-error"),
        _PYTHON_1,
    ),
    ("transport_invalid_request_error_code", _IS_TYPESCRIPT_1, _TYPESCRIPT_1),
    ("capability_tasks_valid", _error("task_metadata", INTERNAL_ERROR, "Server does not support task"), _TYPESCRIPT_1),
    (
        "readiness_2026_unsupported_version_error",
        _drew("unknown_version", lambda got: got.result is not None and got.status is None),
        "the default of version 2 of the official TypeScript SDK on stdio",
    ),
    ("security_origin_validation", _IS_TYPESCRIPT_1, _UNPROTECTED),
    ("security_host_header_validation", _IS_TYPESCRIPT_1, _UNPROTECTED),
    (
        "protocol_version_supported_versions_include_negotiated",
        _drew("discover", lambda got: dig(got.result, "supportedVersions") == [MODERN]),
        "the default of version 2 of the official Python and TypeScript SDKs",
    ),
]


def sdk_default(rule_id: str, evidence: Evidence) -> str | None:
    """Completes "This is ..."."""
    return next((whose for rule, test, whose in _DEFAULTS if rule == rule_id and test(evidence)), None)
