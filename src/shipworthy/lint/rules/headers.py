"""`x-mcp-header`, by which revision 2026-07-28 has clients copy an argument into an HTTP header."""

from collections.abc import Iterator

from shipworthy.core.rules import Hit, rule
from shipworthy.lint.evidence import Server, ToolFacts
from shipworthy.lint.schemas import Node
from shipworthy.lint.wording import shown
from shipworthy.text.patterns import Pattern
from shipworthy.text.words import name_words

_KEYWORD = "x-mcp-header"
_TOKEN = Pattern(r"[!#$%&'*+.^_`|~0-9A-Za-z-]+")
_PRIMITIVES = {"string", "integer", "boolean"}
_SENSITIVE = Pattern(
    r"\b(?:password|passwd|passphrase|secret|credentials?|authorization|cookie|ssn|cvv|iban|e ?mail|phone|apikey|jwt"
    r"|(?:api|private|access) key|card number|credit card|social security"
    r"|(?<!page )(?<!next )(?<!continuation )(?<!pagination )(?<!idempotency )token)\b"
    r"(?! (?:id|name|type|count|limit)\b)"
)


def _headers(server: Server) -> Iterator[tuple[ToolFacts, Node]]:
    return ((tool, node) for tool in server.tools for node in tool.input.having(_KEYWORD))


def _dropped(server: Server, tool: ToolFacts, node: Node, fault: str) -> Hit:
    effect = server.clients.effects(server.clients.limits("header"))
    return tool.hit_at(node, f"The `{_KEYWORD}` of {tool.naming(node)} {fault}. {effect}".rstrip(), [_KEYWORD])


@rule("schema", "error")
def tools_mcp_headers_valid_names(server: Server) -> Iterator[Hit]:
    """Each `x-mcp-header` is an HTTP field name.

    Why: Clients on HTTP must drop the tool.
    Fix: Use letters, digits and `-`.
    Bad:
        {"name": "query", "inputSchema": {"properties": {"site": {"type": "string", "x-mcp-header": "Site Name"}}}}
    Good:
        {"name": "query", "inputSchema": {"properties": {"site": {"type": "string", "x-mcp-header": "Site-Name"}}}}
    Source: MCP specification 2026-07-28, Tools.
    """
    for tool, node in _headers(server):
        if not isinstance(name := node.schema[_KEYWORD], str) or not _TOKEN.fullmatch(name):
            yield _dropped(server, tool, node, f"is {shown(name)}, which is no header name")


@rule("schema", "error")
def tools_mcp_headers_unique(server: Server) -> Iterator[Hit]:
    """No two parameters of a tool have the same `x-mcp-header`, in any letter case.

    Why: Clients on HTTP must drop the tool.
    Fix: Give each parameter a header of its own.
    Bad:
        {"name": "copy", "inputSchema": {"properties": {"from": {"type": "string", "x-mcp-header": "Site"},
                                                        "to": {"type": "string", "x-mcp-header": "site"}}}}
    Good:
        {"name": "copy", "inputSchema": {"properties": {"from": {"type": "string", "x-mcp-header": "From-Site"},
                                                        "to": {"type": "string", "x-mcp-header": "To-Site"}}}}
    Source: MCP specification 2026-07-28, Tools.
    """
    first: dict[tuple[ToolFacts, str], Node] = {}
    for tool, node in _headers(server):
        if isinstance(name := node.schema[_KEYWORD], str) and first.setdefault((tool, name.lower()), node) is not node:
            yield _dropped(server, tool, node, f"is {shown(name)}, which another parameter has too")


@rule("schema", "error")
def tools_mcp_headers_primitive_types(server: Server) -> Iterator[Hit]:
    """`x-mcp-header` stands only on a string, integer or boolean.

    Why: Clients on HTTP must drop the tool.
    Fix: Change the type, or remove `x-mcp-header`.
    Bad:
        {"name": "query", "inputSchema": {"properties": {"shard": {"type": "number", "x-mcp-header": "Shard"}}}}
    Good:
        {"name": "query", "inputSchema": {"properties": {"shard": {"type": "integer", "x-mcp-header": "Shard"}}}}
    Source: MCP specification 2026-07-28, Tools.
    """
    for tool, node in _headers(server):
        types = set(node.types) - {"null"}
        if tool.input.knows_all_of(node, "type") and not (types and types <= _PRIMITIVES):
            yield _dropped(server, tool, node, "is on a value that is not a string, integer or boolean")


@rule("schema", "error")
def tools_mcp_headers_statically_reachable(server: Server) -> Iterator[Hit]:
    """`x-mcp-header` stands only on a property that is reached through `properties` alone.

    Why: Clients on HTTP must drop the tool.
    Fix: Move the property out of the array, branch or definition that holds it.
    Bad:
        {"name": "query", "inputSchema": {"properties": {"sites": {"items": {"type": "string", "x-mcp-header": "S"}}}}}
    Good:
        {"name": "query", "inputSchema": {"properties": {"site": {"type": "string", "x-mcp-header": "S"}}}}
    Source: MCP specification 2026-07-28, Tools.
    """
    for tool, node in _headers(server):
        if {outer.keyword for outer in node.lineage()[1:]} != {"properties"}:
            yield _dropped(server, tool, node, "is not reached through `properties` alone")


@rule("security", "warning")
def tools_mcp_headers_not_sensitive(server: Server) -> Iterator[Hit]:
    """`x-mcp-header` is not on a secret or on personal data.

    Why: Proxies and gateways see headers, and write them to their logs.
    Fix: Remove `x-mcp-header` from the parameter.
    Bad:
        {"name": "log_in", "inputSchema": {"properties": {"password": {"type": "string", "x-mcp-header": "Pass"}}}}
    Good:
        {"name": "log_in", "inputSchema": {"properties": {"region": {"type": "string", "x-mcp-header": "Region"}}}}
    Source: MCP specification 2026-07-28, Tools.
    """
    for tool, node in _headers(server):
        names = (" ".join(name_words(str(name)[:200])) for name in (node.step, node.schema[_KEYWORD]))
        if node.schema.get("format") in ("password", "email") or any(map(_SENSITIVE.search, names)):
            yield tool.hit_at(node, f"{tool.naming(node)} looks sensitive, and is copied into a header.", [_KEYWORD])
