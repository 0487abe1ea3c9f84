"""The protocol's revisions, names and codes."""

import re
from base64 import b64encode
from typing import Any, NamedTuple

Json = dict[str, Any]

LEGACY_REVISIONS = ("2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25")  # those that open with `initialize`
LATEST_LEGACY = LEGACY_REVISIONS[-1]
MODERN = "2026-07-28"  # the stateless revision
REVISIONS = (*LEGACY_REVISIONS, MODERN)

META_VERSION = "io.modelcontextprotocol/protocolVersion"
META_CAPABILITIES = "io.modelcontextprotocol/clientCapabilities"
META_CLIENT = "io.modelcontextprotocol/clientInfo"
META_SERVER = "io.modelcontextprotocol/serverInfo"
META_LOG_LEVEL = "io.modelcontextprotocol/logLevel"
META_SUBSCRIPTION = "io.modelcontextprotocol/subscriptionId"
SKILLS_EXTENSION = "io.modelcontextprotocol/skills"

LISTEN = "subscriptions/listen"
ACKNOWLEDGED = "notifications/subscriptions/acknowledged"

PARSE_ERROR = -32700
INVALID_REQUEST = -32600
METHOD_NOT_FOUND = -32601
INVALID_PARAMS = -32602
INTERNAL_ERROR = -32603
HEADER_MISMATCH = -32020
MISSING_CAPABILITY = -32021
UNSUPPORTED_VERSION = -32022
MODERN_CODES = (HEADER_MISMATCH, MISSING_CAPABILITY, UNSUPPORTED_VERSION)

JSON_TYPE = "application/json"
STREAM_TYPE = "text/event-stream"


class ListKind(NamedTuple):
    name: str  # as in reports
    method: str
    field: str  # of the result
    capability: str
    identity: str  # the field that tells one entry from another
    noun: str


TOOLS = ListKind("tools", "tools/list", "tools", "tools", "name", "tool")
RESOURCES = ListKind("resources", "resources/list", "resources", "resources", "uri", "resource")
TEMPLATES = ListKind(
    "resource_templates", "resources/templates/list", "resourceTemplates", "resources", "uriTemplate", "template"
)
PROMPTS = ListKind("prompts", "prompts/list", "prompts", "prompts", "name", "prompt")
SKILLS = ListKind("skills", "skills/list", "skills", "resources", "uri", "skill")
CATALOG_LISTS = (TOOLS, RESOURCES, TEMPLATES, PROMPTS)


def dig(value: Any, *keys: str) -> Any:
    """The value under these keys, or None. Nothing that a server sends can be trusted to have its shape."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def as_text(value: Any) -> str:
    return value if isinstance(value, str) else ""


def is_integer(value: Any) -> bool:
    return type(value) is int or (type(value) is float and value.is_integer())


def header_value(text: str) -> str:
    """Text as `Mcp-Name` and `Mcp-Param-*` carry it."""
    is_plain = re.fullmatch(r"[!-~]([ -~]*[!-~])?", text) and not text.startswith("=?base64?")
    return text if is_plain else base64_header(text)


def base64_header(text: str) -> str:
    return f"=?base64?{b64encode(text.encode(errors='replace')).decode()}?="
