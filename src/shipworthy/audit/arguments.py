"""Arguments for a smoke call, made from a tool's input schema."""

from typing import Any

from shipworthy.core.json_values import as_list, as_object
from shipworthy.lint.schemas import BRANCHES, Schema
from shipworthy.wire.protocol import Json, dig, header_value

_DEPTH = 4
_MOST_MEMBERS = 12  # at each level, so that a schema cannot make the arguments grow without bound
_WRONG_VALUE_FOR = {"string": 12345, "integer": "x", "number": "x", "boolean": "x", "array": 12345, "object": 12345}


def valid_arguments(schema: Schema) -> Json:
    return as_object(_value(schema.root.schema, schema, _DEPTH, is_root=True)) if schema.root else {}


def invalid_arguments(schema: Schema) -> Json | None:
    """Valid but for one value of the wrong type, or one that is missing; None if the schema forbids nothing."""
    valid = valid_arguments(schema)
    for node in sorted(schema.parameters, key=lambda node: node.step not in valid):
        if len(node.types) == 1 and node.types[0] in _WRONG_VALUE_FOR and "x-mcp-header" not in node.schema:
            return valid | {str(node.step): _WRONG_VALUE_FOR[node.types[0]]}
    return {} if schema.root and schema.required(schema.root) else None


def parameter_headers(schema: Any, arguments: Any) -> dict[str, str]:
    """The `Mcp-Param-*` headers that these arguments call for."""
    headers = {}
    for name, value in as_object(arguments).items():
        inner = dig(schema, "properties", name)
        if isinstance(header := dig(inner, "x-mcp-header"), str) and isinstance(value, str | int):
            headers[f"Mcp-Param-{header}"] = header_value(str(value).lower() if isinstance(value, bool) else str(value))
        headers |= parameter_headers(inner, value)
    return headers


def _value(part: Any, whole: Schema, depth: int, *, is_root: bool = False) -> Any:
    part = as_object(part)
    given = [part[key] for key in ("default", "const") if key in part]
    if (given := given + as_list(part.get("examples")) + as_list(part.get("enum"))) and not is_root:
        return given[0]
    if depth and isinstance(part.get("$ref"), str):
        return _value(whole.resolve(part["$ref"]), whole, depth - 1)
    branches = [branch for keyword in BRANCHES for branch in as_list(part.get(keyword))]
    if depth and branches and "properties" not in part:
        return _value(branches[0], whole, depth - 1)
    return _zero(part, whole, depth)


def _zero(part: Json, whole: Schema, depth: int) -> Any:
    kind = next(iter(as_list(part.get("type"))), part.get("type", "object" if "properties" in part else "string"))
    if kind == "object":
        wanted = [*as_list(part.get("required"))]
        wanted += [name for name, inner in as_object(part.get("properties")).items() if dig(inner, "x-mcp-header")]
        names = [name for name in wanted if isinstance(name, str)][: _MOST_MEMBERS if depth else 0]
        return {name: _value(dig(part, "properties", name), whole, depth - 1) for name in names}
    if kind == "array":
        return [_value(part.get("items"), whole, depth - 1)] * _least(part, "minItems") if depth else []
    if kind in ("integer", "number"):
        return part["minimum"] if type(part.get("minimum")) in (int, float) else 0
    return False if kind == "boolean" else None if kind == "null" else "a" * _least(part, "minLength")


def _least(part: Json, keyword: str) -> int:
    return min(part[keyword], _MOST_MEMBERS) if type(part.get(keyword)) is int else 0
