"""Fixes for the invalid keywords whose meaning is not in doubt."""

from collections.abc import Callable
from typing import Any

from shipworthy.core.finding import Edit, Fix
from shipworthy.edits.values import Value
from shipworthy.lint.evidence import Server, ToolFacts
from shipworthy.lint.validity import TYPES, Fault
from shipworthy.lint.wording import shown

_TYPE_NAMES = {
    **{name: name for name in TYPES},
    **dict.fromkeys(("str", "text"), "string"),
    **dict.fromkeys(("int", "long", "int32", "int64"), "integer"),
    **dict.fromkeys(("float", "double", "decimal"), "number"),
    **dict.fromkeys(("dict", "map"), "object"),
    "bool": "boolean",
    "list": "array",
}
_BOUND_OF = {"exclusiveMinimum": "minimum", "exclusiveMaximum": "maximum"}
_NUMERIC = ("minimum", "maximum", "minLength", "maxLength", "minItems", "maxItems")
_ADVICE = {
    ("required", bool): "List the property's name in the `required` array of the object that holds it.",
    ("items", list): "Give `items` one schema, with `minItems` and `maxItems` for a fixed length.",
    ("type", str): f"Use one of {', '.join(TYPES)}.",
}


def repair_of(server: Server, tool: ToolFacts, fault: Fault) -> Fix | None:
    def change(description: str, pointer: str, edit: Callable[[Value], list[Edit]]) -> Fix:
        return server.fixer.change(tool.entry, pointer, description, edit, safe=True)

    keyword, value, node = fault.keyword, fault.value, fault.node
    if fault.member is not None:
        return Fix('Give the property a schema object, such as {"type": "string"}.')
    if (meant := _meant(keyword, value)) is not None:
        return change(f"Write {shown(meant)}.", node.at(keyword), lambda it: it.replace(meant))
    if value is None or (keyword in _BOUND_OF and value is False):
        return change(f"Remove `{keyword}`.", node.at(), lambda it: it.remove(keyword))
    if keyword in _BOUND_OF and value is True and type(bound := node.schema.get(_BOUND_OF[keyword])) in (int, float):
        return change(f"Write the bound itself: {shown(bound)}.", node.at(keyword), lambda it: it.replace(bound))
    advice = _ADVICE.get((keyword, type(value)))
    return Fix(advice) if advice else None


def _meant(keyword: str, value: Any) -> Any:
    if not isinstance(value, str):
        return None
    if keyword == "type":
        return _TYPE_NAMES.get(value.lower())
    return int(value) if keyword in _NUMERIC and value.isascii() and value.isdecimal() and len(value) < 16 else None
