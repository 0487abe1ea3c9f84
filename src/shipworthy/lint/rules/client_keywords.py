"""Keywords that one vendor's subset of JSON Schema leaves out, and the limits of the strict modes."""

from collections.abc import Callable, Iterator, Sized
from functools import partial

from shipworthy.core.finding import Edit, Fix
from shipworthy.core.rules import Hit, rule
from shipworthy.lint.evidence import Server, ToolFacts
from shipworthy.lint.schemas import Node
from shipworthy.lint.wording import code, some_of
from shipworthy.text.patterns import Pattern

_ESCAPE_OR_CLASS = Pattern(r"\\(?s:.)|\[(?:\\(?s:.)|[^\]\\])*+\]?")
_LOOKAROUND = Pattern(r"\(\?<?[=!]")


@rule("schema", "warning")
def client_pattern_lookaround(server: Server) -> Iterator[Hit]:
    """No `pattern` in an input schema looks ahead or behind.

    Why: One such tool can disable every tool of every server. Some releases of zod 4 write such a pattern for
        `.email()`.
    Fix: Rewrite the pattern without it, or check that part in the handler.
    Bad:
        {"name": "open", "inputSchema": {"properties": {"url": {"type": "string", "pattern": "^(?!ftp:)"}}}}
    Good:
        {"name": "open", "inputSchema": {"properties": {"url": {"type": "string", "pattern": "^(?:http|https):"}}}}
    Source: The dated reports in `lint/data/clients.json`.
    """
    limits = server.clients.limits("lookaround")
    for tool in server.tools if limits else ():
        patterns = ((node, str(node.schema["pattern"])) for node in tool.input.having("pattern"))
        if nodes := [node for node, pattern in patterns if _LOOKAROUND.search(_ESCAPE_OR_CLASS.sub("x", pattern))]:
            yield server.client_hit(tool, nodes, "a lookaround in a `pattern`", limits)


@rule("schema", "warning")
def client_enum_not_strings(server: Server) -> Iterator[Hit]:
    """An `enum` in an input schema holds only strings.

    Why: One such tool can disable every tool of every server.
    Fix: Use `minimum` and `maximum` with the choices in the description, or make the values strings.
    Bad:
        {"name": "rate", "inputSchema": {"properties": {"stars": {"type": "integer", "enum": [1, 2, 3]}}}}
    Good:
        {"name": "rate", "inputSchema": {"properties": {"stars": {"type": "integer", "minimum": 1, "maximum": 3}}}}
    Source: The dated reports in `lint/data/clients.json`.
    """
    limits = server.clients.limits("enum_not_strings")
    for tool in server.tools if limits else ():
        enums = ((node, node.schema["enum"]) for node in tool.input.having("enum"))
        if nodes := [node for node, values in enums if isinstance(values, list) and not all(map(_is_text, values))]:
            yield server.client_hit(tool, nodes, "an `enum` of values that are not strings", limits)


def _is_text(value: object) -> bool:
    return value is None or isinstance(value, str)


@rule("schema", "warning")
def client_unsupported_keyword(server: Server) -> Iterator[Hit]:
    """An input schema keeps to the keywords that each client knows. Reported once a tool.

    Why: Unless the host rewrites the schema first, one such tool can disable every tool of every server.
    Fix: Write `const` as an `enum` of one, and `exclusiveMinimum` as `minimum`. Check the rest in the handler.
    Bad:
        {"name": "export", "inputSchema": {"properties": {"format": {"type": "string", "const": "csv"}}}}
    Good:
        {"name": "export", "inputSchema": {"properties": {"format": {"type": "string", "enum": ["csv"]}}}}
    Source: The dated reports in `lint/data/clients.json`.
    """
    limits = server.clients.limits("keyword")
    keywords = list(dict.fromkeys(keyword for limit in limits for keyword in limit.keywords))
    for tool in server.tools:
        if found := {keyword: nodes for keyword in keywords if (nodes := tool.input.having(keyword))}:
            broken = [limit for limit in limits if not found.keys().isdisjoint(limit.keywords)]
            nodes = [node for holders in found.values() for node in holders]
            fix = _const_as_enum(server, tool, nodes) if list(found) == ["const"] else None
            yield server.client_hit(tool, nodes, some_of(found), broken, fix=fix, certain=False)


def _const_as_enum(server: Server, tool: ToolFacts, nodes: list[Node]) -> Fix | None:
    def edits(node: Node) -> list[Edit]:
        value = server.fixer.value(tool.entry, node.at())
        return [*value.rename("const", "enum"), *value.at("const").replace([node.schema["const"]])]

    if not all(isinstance(node.schema["const"], str) and "enum" not in node.schema for node in nodes):
        return None
    advice = "Write `const` as an `enum` of one."
    return server.fixer.fix(advice, lambda: [edit for node in nodes for edit in edits(node)], safe=True)


@rule("schema", "warning")
def client_misplaced_keyword(server: Server) -> Iterator[Hit]:
    """`properties` and `required` stand only on objects, and beside a `$ref` only `description` and `default`.

    Why: One such tool can disable every tool of every server.
    Fix: Move the keyword to the object or the definition that it belongs to, or remove it.
    Bad:
        {"name": "tag", "inputSchema": {"properties": {"tags": {"type": "array", "items": {}, "required": ["name"]}}}}
    Good:
        {"name": "tag",
         "inputSchema": {"properties": {"tags": {"type": "array", "items": {"type": "object", "required": ["name"]}}}}}
    Source: The dated reports in `lint/data/clients.json`.
    """
    elsewhere, beside = server.clients.limits("object_keyword_elsewhere"), server.clients.limits("beside_ref")
    allowed = {"$ref", *(keyword for limit in beside for keyword in limit.keywords)}
    for tool in server.tools:
        schema = tool.input
        holders = [*schema.having("properties"), *(it for it in schema.having("required") if schema.required(it))]
        nodes = [node for node in holders if node.parent and (types := schema.types(node)) and "object" not in types]
        if nodes and elsewhere:
            yield server.client_hit(tool, nodes, "`properties` or `required` on a type that is no object", elsewhere)
        nodes = [node for node in schema.having("$ref") if node.parent and not allowed.issuperset(node.schema)]
        if nodes and beside:
            extra = some_of(key for key in nodes[0].schema if key not in allowed)
            yield server.client_hit(tool, nodes, f"{extra} beside a `$ref`", beside, key="$ref")


@rule("schema", "error")
def client_strict_mode(server: Server) -> Iterator[Hit]:
    """The tools fit a vendor's strict mode. Checked only for the clients `openai-strict` and `anthropic-strict`.

    Why: In strict mode the API rejects the whole request.
    Fix: For OpenAI, require every property (allow `null` instead) and close every object. For Anthropic, offer fewer
        tools, optional parameters and unions.
    Bad:
        // --client openai-strict
        {"name": "find", "inputSchema": {"type": "object", "properties": {"id": {"type": "string"}}}}
    Good:
        // --client openai-strict
        {"name": "find", "inputSchema": {"type": "object", "properties": {"id": {"type": "string"}},
                                         "required": ["id"], "additionalProperties": false}}
    Source: The dated reports in `lint/data/clients.json`.
    """
    shapes = {
        "strict_optional": ("a property that is not required", _optional),
        "strict_open_object": ('an object without `"additionalProperties": false`', _open_objects),
    }
    for limit in server.clients.limits("strict_format"):
        for name in limit.keywords:
            shapes["strict_format"] = (f"the format {code(name)}", partial(_with_format, name))
    for cause, (what, find) in shapes.items():
        limits = server.clients.limits(cause)
        for tool in server.tools if limits else ():
            if nodes := find(tool):
                yield server.client_hit(tool, nodes, what, limits, key=cause)
    totals: dict[str, tuple[str, Callable[[ToolFacts], Sized]]] = {
        "strict_tools": ("tools", lambda tool: [tool]),
        "strict_optional_parameters": ("optional parameters", _optional),
        "strict_union_parameters": ("parameters with a union type", _unions),
    }
    for cause, (what, members) in totals.items():
        for limit in server.clients.limits(cause):
            if (count := sum(len(members(tool)) for tool in server.unconditional)) > limit.most:
                yield server.hit(key=cause, **server.breaks(f"The server has {count:,} {what}", [limit]))


def _optional(tool: ToolFacts) -> list[Node]:
    schema = tool.input
    return [
        node
        for holder in schema.having("properties")
        if schema.knows_all_of(holder, "required")
        for node in schema.children(holder, "properties")
        if node.step not in schema.required(holder)
    ]


def _open_objects(tool: ToolFacts) -> list[Node]:
    objects = [node for node in tool.input.having("type") if "object" in node.types]
    known = [node for node in objects if tool.input.knows(node, "additionalProperties")]
    return [node for node in known if node.schema.get("additionalProperties") is not False]


def _with_format(name: str, tool: ToolFacts) -> list[Node]:
    return [node for node in tool.input.having("format") if node.schema["format"] == name]


def _unions(tool: ToolFacts) -> list[Node]:
    properties = (node for node in tool.input.nodes if node.keyword == "properties")
    return [node for node in properties if "anyOf" in node.schema or len(node.types) > 1]
