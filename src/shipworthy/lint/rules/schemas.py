"""Schemas that are invalid, or that no value can satisfy."""

from collections.abc import Iterator

from shipworthy.core.finding import Fix
from shipworthy.core.pointers import child
from shipworthy.core.rules import Hit, rule
from shipworthy.lint.evidence import Server, ToolFacts
from shipworthy.lint.repairs import repair_of
from shipworthy.lint.schemas import Node, Schema, fits, local_pointer, type_of
from shipworthy.lint.validity import TYPES, Fault, dialects_of, doubts_in, is_valid
from shipworthy.lint.wording import code, shown
from shipworthy.text.patterns import Pattern

_BOUNDS = {"minimum": "maximum", "minLength": "maxLength", "minItems": "maxItems", "minProperties": "maxProperties"}
_ESCAPE = Pattern(r"\\(?s:.)")
_CLASS = Pattern(r"\[[^\]]*+(\]?)")
_NOTHING_TO_REPEAT = Pattern(r"(?:^|[(|])[*+]|^\?|\\$")


@rule("schema", "error", aliases=["MP005"])
def tools_input_schema_valid(server: Server) -> Iterator[Hit]:
    """Every tool has an `inputSchema` that is valid JSON Schema at every depth, with an object at its root.

    Why: Model APIs reject the whole request over one invalid schema, which disables every tool of every server. The
        dialect is the one that `$schema` names, and 2020-12 by default.
    Fix: Correct the keyword that the finding names.
    Bad:
        {"name": "find_order", "inputSchema": {"type": "object", "properties": {"id": {"type": "str"}}}}
    Good:
        {"name": "find_order", "inputSchema": {"type": "object", "properties": {"id": {"type": "string"}}}}
    Source: MCP specification, Tools and "JSON Schema Usage".
    """
    for tool in server.tools:
        if tool.lacks("inputSchema"):
            advice = Fix('Add one. A tool with no parameters takes {"type": "object", "properties": {}}.')
            yield tool.hit(f"{tool.label} has no `inputSchema`.", key="missing", fix=advice)
        yield from _invalid(server, tool, tool.input)
        if hit := _root_is_no_object(server, tool, tool.input):
            yield hit


@rule("schema", "error")
def tools_output_schema_valid(server: Server) -> Iterator[Hit]:
    """A tool's `outputSchema`, if it has one, is valid JSON Schema at every depth.

    Why: Clients compile it to check each result, so the tool or the whole list fails.
    Fix: Correct the keyword that the finding names.
    Bad:
        {"name": "count_orders", "outputSchema": {"type": "object", "required": "count"}}
    Good:
        {"name": "count_orders", "outputSchema": {"type": "object", "required": ["count"]}}
    Source: MCP specification, Tools, "Output Schema".
    """
    for tool in server.tools:
        yield from _invalid(server, tool, tool.output)


@rule("schema", "error")
def tools_output_schema_root_object(server: Server) -> Iterator[Hit]:
    """An `outputSchema` has an object at its root.

    Why: Clients of the 2025 revisions refuse the whole tool list otherwise. Revision 2026-07-28 allows any root, so
        this is a warning unless the server is known to speak an earlier one.
    Fix: Wrap the result in an object, such as `{"items": [...]}`.
    Bad:
        {"name": "list_orders", "outputSchema": {"type": "array", "items": {"type": "string"}}}
    Good:
        {"name": "list_orders", "outputSchema": {"type": "object", "properties": {"ids": {"type": "array"}}}}
    Source: MCP specification 2025-11-25, `Tool` in the schema.
    """
    limits = server.clients.limits("output_not_object")
    for tool in server.tools if limits or server.speaks_2025 else ():
        if hit := _root_is_no_object(server, tool, tool.output):
            details = server.breaks(hit.message.removesuffix("."), limits)
            details["severity"] = "error" if server.speaks_2025 else details["severity"]
            yield tool.hit(pointer="/outputSchema/type", fix=hit.fix, **details)


def _root_is_no_object(server: Server, tool: ToolFacts, schema: Schema) -> Hit | None:
    if (root := schema.root) is None or not schema.knows_all_of(root, "type") or root.schema.get("type") == "object":
        return None
    start = f"The {code(schema.field)} of {tool.label}"
    if "type" not in root.schema:
        advice = 'Add "type": "object".'
        fix = Fix(advice)
        if schema.field == "inputSchema" or "properties" in root.schema:
            fix = server.fixer.change(tool.entry, root.at(), advice, lambda it: it.add("type", "object"), safe=True)
        return tool.hit(f'{start} lacks `"type": "object"`.', root.at(), key="root", fix=fix)
    if not root.types or not set(root.types) <= set(TYPES):
        return None  # it fails the meta-schema, which is reported
    message = f'{start} has the type {shown(root.schema["type"])}, not `"object"`.'
    return tool.hit(message, root.at("type"), key="root", fix=Fix("Put the value in a property of an object."))


def _invalid(server: Server, tool: ToolFacts, schema: Schema) -> Iterator[Hit]:
    if (root := schema.root) is None:
        if (value := tool.known(schema.field)) is not None:
            message = f"The {code(schema.field)} of {tool.label} is of type {type_of(value)}, not an object."
            yield tool.hit(message, f"/{schema.field}", key="root")
        return
    for fault in tool.doubts if schema is tool.input else doubts_in(schema):
        if not any(is_valid(fault, dialect) for dialect in dialects_of(schema)):
            message = _fault_text(tool, fault)
            fix = repair_of(server, tool, fault)
            yield tool.hit_at(fault.node, message, fault.steps, key=child("", *fault.steps), fix=fix)
    for name in schema.boolean_parameters() if server.speaks_2025 else ():
        message = (
            f"{code(name)} in {tool.naming(root)} is `true` or `false`, where revisions before 2026 need an object."
        )
        yield tool.hit(message, root.at("properties", name), key=name, fix=Fix("Give the property a schema object."))


def _fault_text(tool: ToolFacts, fault: Fault) -> str:
    where, value = tool.naming(fault.node), shown(fault.value)
    if fault.member is not None:
        return f"{code(fault.member)} under {code(fault.keyword)} in {where} is {value}, which is not a schema."
    return f"{code(fault.keyword)} is {value} in {where}, which is not valid JSON Schema."


@rule("schema", "error")
def schema_ref_unresolved(server: Server) -> Iterator[Hit]:
    """Every `$ref` leads to a schema inside the same tool.

    Why: Clients fetch nothing, so the model cannot see what to send and validators fail to compile the schema.
    Fix: Put the definition under `$defs` of the same schema, or write it in place of the `$ref`.
    Bad:
        {"name": "add_order", "inputSchema": {"type": "object", "properties": {"item": {"$ref": "#/$defs/Item"}}}}
    Good:
        {"name": "add_order", "inputSchema": {"type": "object", "properties": {"item": {"$ref": "#/$defs/Item"}},
                                              "$defs": {"Item": {"type": "string"}}}}
    Source: JSON Schema 2020-12, Core, section 8.2.3; MCP specification, "JSON Schema Usage".
    """
    for tool, schema in server.schemas():
        for node in schema.having("$ref"):
            if isinstance(reference := node.schema["$ref"], str) and (
                why := _unresolved(tool, schema, node, reference)
            ):
                message = f"The `$ref` {code(reference)} in {tool.naming(node)} {why}."
                severity = "error" if reference.startswith("#") else "warning"
                yield tool.hit_at(node, message, ["$ref"], key=reference[:200], severity=severity)


def _unresolved(tool: ToolFacts, schema: Schema, node: Node, reference: str) -> str | None:
    if isinstance(schema.resolve(reference), dict | bool):
        return "leads back to itself" if schema.target(schema.chain(node)[-1]) is node else None
    whole = tool.entry.knows_all_of(f"/{schema.field}")
    # Under an `$id`, references are relative to it. That is too rare to follow, and too easy to misjudge.
    if any(outer.parent for outer in schema.having("$id")[:2]):
        return None
    if (pointer := local_pointer(reference)) is not None:
        return "leads nowhere" if tool.entry.knows(f"/{schema.field}{pointer}") else None
    if not whole or schema.having("$id"):
        return None
    return "leads nowhere" if reference.startswith("#") else "points outside the tool"


@rule("schema", "warning")
def schema_unsatisfiable(server: Server) -> Iterator[Hit]:
    """A schema leaves room for some value, and for each value that its `enum` offers.

    Why: The model sends what the schema offers, and validation then refuses the call.
    Fix: Correct the type, the bounds or the `enum`, so that they agree.
    Bad:
        {"name": "rate", "inputSchema": {"properties": {"stars": {"type": "integer", "enum": ["1", "2", "3"]}}}}
    Good:
        {"name": "rate", "inputSchema": {"properties": {"stars": {"type": "integer", "minimum": 1, "maximum": 3}}}}
    Source: JSON Schema 2020-12, Validation, section 6.
    """
    for tool, schema in server.schemas():
        for node in schema.having("enum"):
            if problem := _enum_problem(schema, node):
                yield tool.hit_at(node, f"The `enum` of {tool.naming(node)} {problem}.", ["enum"], key="enum")
        for low, high in _BOUNDS.items():
            for node in schema.having(low):
                least, most = node.schema[low], node.schema.get(high)
                if fits(least, ["number"]) and fits(most, ["number"]) and least > most:
                    message = f"{code(low)} is above {code(high)} in {tool.naming(node)}."
                    yield tool.hit_at(node, message, [low], key=low)


def _enum_problem(schema: Schema, node: Node) -> str | None:
    values, types = node.schema["enum"], schema.types(node)
    if values == []:
        return "is empty"
    if not isinstance(values, list) or not types or not set(types) <= set(TYPES):
        return None
    # Generators put `null` in the `enum` of an optional value without changing its type.
    misfits = [value for value in values if value is not None and not fits(value, types)]
    return f"offers {shown(misfits[0])}, which is not of type {' or '.join(types)}" if misfits else None


@rule("schema", "warning")
def schema_pattern_invalid(server: Server) -> Iterator[Hit]:
    """Every `pattern` is a regular expression, with its groups and classes closed. Patterns are never run.

    Why: Validators fail to compile the schema, and the OpenAI API rejects the request.
    Fix: Correct the pattern. It is a regular expression, not a glob.
    Bad:
        {"name": "read_log", "inputSchema": {"properties": {"file": {"type": "string", "pattern": "*.log"}}}}
    Good:
        {"name": "read_log", "inputSchema": {"properties": {"file": {"type": "string", "pattern": "[.]log$"}}}}
    Source: JSON Schema 2020-12, Validation, section 6.3.3.
    """
    for tool, schema in server.schemas():
        for node in schema.having("pattern"):
            if isinstance(pattern := node.schema["pattern"], str) and _is_broken(pattern):
                yield tool.hit_at(
                    node, f"The `pattern` of {tool.naming(node)} is not a regular expression.", ["pattern"]
                )


def _is_broken(pattern: str) -> bool:
    plain = _ESCAPE.sub("x", pattern)
    if not all(_CLASS.findall(plain)):
        return True
    plain, depth = _CLASS.sub("x", plain), 0
    for character in plain:
        depth += (character == "(") - (character == ")")
        if depth < 0:
            return True
    return depth > 0 or bool(_NOTHING_TO_REPEAT.search(plain))
