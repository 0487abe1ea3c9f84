"""What pydantic writes for the standard types and for `Field`'s bounds."""

from shipworthy.resolve.values import Items, Record, Value, is_nothing


def _string(format_name: str, **more: Value) -> dict[str, Value]:
    return {"format": format_name, **more, "type": "string"}


SCALARS: dict[str, dict[str, Value]] = {
    **{name: {"type": "string"} for name in ("str", "StrictStr", "LiteralString", "Text")},
    **{name: {"type": "integer"} for name in ("int", "StrictInt")},
    **{name: {"type": "number"} for name in ("float", "StrictFloat", "FiniteFloat")},
    **{name: {"type": "boolean"} for name in ("bool", "StrictBool")},
    **{name: {} for name in ("Any", "object")},
    "bytes": _string("binary"),
    "datetime": _string("date-time"),
    "AwareDatetime": _string("date-time"),
    "date": _string("date"),
    "time": _string("time"),
    "timedelta": _string("duration"),
    "Path": _string("path"),
    "UUID": _string("uuid"),
    "EmailStr": _string("email"),
    "SecretStr": _string("password", writeOnly=True),
    "AnyUrl": _string("uri", minLength=1),
    "AnyHttpUrl": _string("uri", minLength=1),
    "HttpUrl": _string("uri", maxLength=2083, minLength=1),
    "PositiveInt": {"exclusiveMinimum": 0, "type": "integer"},
    "NonNegativeInt": {"minimum": 0, "type": "integer"},
    "PositiveFloat": {"exclusiveMinimum": 0, "type": "number"},
    "NonNegativeFloat": {"minimum": 0, "type": "number"},
}
ARRAYS = frozenset({"list", "tuple", "sequence", "mutablesequence", "iterable", "deque"})
SETS = frozenset({"set", "frozenset", "abstractset"})
MAPPINGS = frozenset({"dict", "mapping", "mutablemapping", "ordereddict"})
TRANSPARENT = frozenset({"Annotated", "Required", "NotRequired", "ReadOnly", "Final", "SkipValidation"})
CONSTRAINED = {"constr": "string", "conint": "integer", "confloat": "number", "conlist": "array"}

_NUMBERS = {"ge": "minimum", "gt": "exclusiveMinimum", "le": "maximum", "lt": "exclusiveMaximum"}
_NUMBERS |= {"multiple_of": "multipleOf"}
_BOUNDS = {
    "integer": _NUMBERS,
    "number": _NUMBERS,
    "string": {"min_length": "minLength", "max_length": "maxLength", "pattern": "pattern"},
    "array": {"min_length": "minItems", "max_length": "maxItems", "min_items": "minItems", "max_items": "maxItems"},
    "object": {"min_length": "minProperties", "max_length": "maxProperties"},
}
_ALL_BOUNDS = {keyword for bounds in _BOUNDS.values() for keyword in bounds}


def constrain(schema: Record, options: Record) -> None:
    """Add `Field`'s bounds. On an optional type they go inside the branch that is not null."""
    given = {key: value for key, value in options.fields.items() if key in _ALL_BOUNDS and not is_nothing(value)}
    if not given:
        return
    choices = schema.fields.get("anyOf")
    others = [each for each in choices.items if each.get("type") != "null"] if isinstance(choices, Items) else []
    target = others[0] if len(others) == 1 else schema
    bounds = _BOUNDS.get(str(target.fields.get("type")), {})
    target.fields |= {bounds[key]: value for key, value in given.items() if key in bounds}
    target.open |= not given.keys() <= bounds.keys()
