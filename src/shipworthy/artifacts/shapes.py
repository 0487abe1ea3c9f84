"""Holds a value against a client's JSON Schema, and says in plain words what does not fit.

The schemas carry keywords of our own. `effect` is what the client drops on a misfit at or below that point, `expected`
describes a pattern, and `aliases` are wrong keys that people write. An unknown key is ignored by the client, unless the
schema is `closed` (it is refused) or `reported` (the client complains and goes on).
"""

from collections.abc import Iterator
from functools import cache
from typing import Any, Literal, NamedTuple

from shipworthy.artifacts.clients import Schema, clients
from shipworthy.artifacts.names import near_miss, shown, squashed
from shipworthy.core.pointers import child, steps_of

Effect = Literal["file", "entry", "field", "cosmetic"]
_TYPES = {
    "string": "text",
    "array": "a list",
    "object": "a mapping",
    "boolean": "true or false",
    "integer": "a whole number",
    "number": "a number",
}
_FOUND = {str: "text", list: "a list", dict: "a mapping", bool: "a boolean", int: "a number", float: "a number"}
_MOST_MISFITS = 200
_validators: dict[int, Any] = {}


class Misfit(NamedTuple):
    kind: Literal["missing", "invalid", "misspelled", "unknown"]
    pointer: str  # of the value, or of where the missing one would be
    message: str
    effect: Effect
    meant: str | None = None  # the key or value that was probably intended


def misfits(schema: Schema, value: Any, base: str = "", effect: Effect = "file") -> list[Misfit]:
    """`base` is the pointer to `value`. A key that is missing because it is misspelled is reported once."""
    found: dict[str, Misfit] = {}
    for error, _ in zip(_validator(schema).iter_errors(value), range(_MOST_MISFITS), strict=False):
        for misfit in _explained(schema, error, child(base, *error.instance_path), effect):
            found.setdefault(misfit.pointer, misfit)
    for misfit in [each for each in found.values() if each.kind == "misspelled"]:
        if missing := found.pop(child(misfit.pointer.rpartition("/")[0], misfit.meant or ""), None):
            found[misfit.pointer] = misfit._replace(effect=missing.effect)
    return list(found.values())


def kind_of(value: Any) -> str:
    return _FOUND.get(type(value), "empty")


def label(pointer: str) -> str:
    steps = (f"[{step}]" if step.isdecimal() else f".{step}" for step in steps_of(pointer))
    return shown("".join(steps).removeprefix(".")) if pointer else "The file"


def either(choices: list[str]) -> str:
    return " or ".join(filter(None, [", ".join(choices[:-1]), choices[-1]]))


def _validator(schema: Schema) -> Any:
    if id(schema) not in _validators:
        import jsonschema_rs

        _validators[id(schema)] = jsonschema_rs.Draft202012Validator(schema)
    return _validators[id(schema)]


def _explained(schema: Schema, error: Any, pointer: str, effect: Effect) -> Iterator[Misfit]:
    *steps, keyword = error.schema_path
    node: Any = schema
    effect = schema.get("effect", effect)
    for step in steps:
        node = node[int(step)] if isinstance(node, list) else node[step]
        if isinstance(node, dict) and isinstance(node.get("effect"), str):
            effect = node["effect"]
    if keyword == "required":
        key = error.kind.property
        yield Misfit("missing", child(pointer, key), f"{label(pointer)} has no `{key}`.", effect)
    elif keyword == "additionalProperties":
        yield from _unknown_keys(node, error.instance, pointer, effect)
    else:
        choices = [str(choice) for choice in node.get("enum", ())]
        meant = near_miss(error.instance, choices) if isinstance(error.instance, str) else None
        yield Misfit("invalid", pointer, f"{label(pointer)} {_demand(node, keyword, error.instance)}.", effect, meant)


def _unknown_keys(node: Schema, value: dict[str, Any], pointer: str, effect: Effect) -> Iterator[Misfit]:
    known = node["properties"]
    for key in [key for key in value if key not in known][:_MOST_MISFITS]:
        meant = node.get("aliases", {}).get(key) or near_miss(key, known)
        if meant and key in _real_keys() and key not in node.get("aliases", ()) and squashed(key) != squashed(meant):
            meant = None
        if meant and meant not in value:
            message = f"{shown(key)} is not read; the key is `{meant}`."
            yield Misfit("misspelled", child(pointer, key), message, effect if node.get("closed") else "field", meant)
        elif node.get("closed") or node.get("reported"):
            message = f"{label(child(pointer, key))} is not a permitted key."
            yield Misfit("invalid", child(pointer, key), message, effect if node.get("closed") else "field")
        else:
            yield Misfit(
                "unknown", child(pointer, key), f"{label(child(pointer, key))} is not a known key.", "cosmetic"
            )


@cache
def _real_keys() -> frozenset[str]:
    """A key of some other format was copied from there, however much it looks like a slip."""
    formats = (each for client in clients().values() for each in client.formats.values())
    return frozenset(key for each in formats for key in each.schema.get("properties", ()))


def _demand(node: Schema, keyword: str, value: Any) -> str:
    if keyword == "type":
        types = [node["type"]] if isinstance(node["type"], str) else node["type"]
        return f"must be {node.get('expected') or either([_TYPES[name] for name in types])}, not {kind_of(value)}"
    if keyword == "maxLength":
        return f"has {len(value):,} characters, and the limit is {node['maxLength']:,}"
    if keyword in ("minLength", "minItems"):
        return "is empty"
    if keyword in ("minimum", "exclusiveMinimum"):
        return f"cannot be {value}"
    wanted = either([f"`{choice}`" for choice in node["enum"]]) if keyword == "enum" else node["expected"]
    # A URL can carry a password that no pattern for keys would recognise.
    is_plain = isinstance(value, str) and "://" not in value and "URL" not in wanted
    return f"must be {wanted}, not {shown(value)}" if is_plain else f"must be {wanted}"
