"""A model of zod 3 and 4: building a schema gives a description of it, which `zod_schemas` turns into JSON Schema."""

from collections.abc import Callable
from functools import partial

from shipworthy.resolve.containers import entries_of, item_at, items_of, record_of, update
from shipworthy.resolve.javascript.methods import RegExp
from shipworthy.resolve.machine import Machine
from shipworthy.resolve.values import (
    ABSENT,
    UNKNOWN,
    Builtin,
    Call,
    External,
    Function,
    Items,
    Member,
    Native,
    Record,
    Value,
    options_of,
)

FORMATS = {"email": "email", "url": "uri", "httpUrl": "uri", "uuid": "uuid", "guid": "uuid", "datetime": "date-time"}
FORMATS |= {"date": "date", "time": "time", "duration": "duration", "ipv4": "ipv4", "ipv6": "ipv6"}
_SIMPLE = {"string", "number", "boolean", "null", "any", "unknown", "undefined", "void", "never", "bigint", "date"}
_BOUNDS = {"min": "min", "gte": "min", "max": "max", "lte": "max", "gt": "gt", "lt": "lt"}
_BOUNDS |= {"multipleOf": "multipleOf", "step": "multipleOf"}
_SIGNS = {"positive": "gt", "nonnegative": "min", "negative": "lt", "nonpositive": "max"}
_UNSEEN = {"trim", "toLowerCase", "toUpperCase", "normalize", "finite", "brand", "check", "register", "overwrite"}
_WRAPPERS = {"optional", "nullable", "readonly", "default", "prefault", "catch", "refine", "superRefine", "transform"}
_STRICTNESS = {"strict": "strict", "passthrough": "loose", "loose": "loose", "strip": "strip"}


class Zod(Native):
    """`facts` holds what the kind needs: `inner`, `shape`, `options`, `values`, bounds and so on."""

    def __init__(self, kind: str, major: int, meta: Record | None = None, **facts: Value) -> None:
        self.kind, self.major, self.facts = kind, major, facts
        self.meta = meta or Record()

    def changed(self, **facts: Value) -> "Zod":
        return Zod(self.kind, self.major, self.meta, **self.facts | facts)

    def wrapped(self, kind: str, **facts: Value) -> "Zod":
        return Zod(kind, self.major, self.meta if self.major == 3 else None, inner=self, **facts)

    def is_instance_of(self, cls: Value) -> bool | None:
        name = cls.name.removeprefix("$") if isinstance(cls, External) else ""
        if name in ("ZodType", "ZodSchema", "Schema"):
            return True
        kind = "effects" if self.kind in ("refine", "transform", "preprocess") else self.kind
        return name[3:].lower() == kind if name.startswith("Zod") and self.kind != "opaque" else None

    def member(self, machine: Machine, name: str) -> Value:
        if name == "shape":
            return self.facts.get("shape", UNKNOWN if self.kind == "opaque" else ABSENT)
        if name == "value" and self.kind == "literal":
            return self.facts["value"]
        if name == "description":
            return self.meta.get(name)
        if name in ("options", "enum") and self.kind in ("enum", "union"):
            return self._choices(name)
        if name.startswith(("_", "~")) or name in ("parse", "safeParse", "parseAsync", "def", "type"):
            return Member(self, name)
        return Builtin(partial(self._call, name))

    def _choices(self, name: str) -> Value:
        values: Items = self.facts.get("values") or self.facts["options"]
        return values if name == "options" else Record({each: each for each in values.items}, open=not values.exact)

    def _call(self, name: str, call: Call) -> Value:
        if name in ("describe", "meta"):
            said = Record({"description": call.arg(0)}) if name == "describe" else call.arg(0)
            return Zod(self.kind, self.major, update(call.machine, self.meta.copy(), said), **self.facts)
        if name in _UNSEEN or (self.major == 4 and name in ("refine", "superRefine")):
            return self.changed()
        if name in _WRAPPERS:
            value = call.arg(0)
            is_computed = isinstance(value, Function) and name in ("default", "prefault")
            return self.wrapped(
                "refine" if name == "superRefine" else name, value=call.back(value) if is_computed else value
            )
        if name == "toJSONSchema":
            return call.back(call.machine.external("zod.toJSONSchema"), self, *call.args)
        made = self._combined(name, call) or self._checked(name, call) or self._reshaped(name, call)
        return made or Zod("opaque", self.major, self.meta)

    def _combined(self, name: str, call: Call) -> Value:
        inner, other = self.facts.get("inner"), call.arg(0)
        made: dict[str, Callable[[], Value]] = {
            "nullish": lambda: self.wrapped("nullable").wrapped("optional"),
            "array": lambda: Zod("array", self.major, inner=self),
            "or": lambda: Zod("union", self.major, options=Items([self, other])),
            "and": lambda: Zod("intersection", self.major, options=Items([self, other])),
            "pipe": lambda: Zod("pipe", self.major, inner=self, out=other),
            "isOptional": lambda: self.kind in ("optional", "default") or UNKNOWN,
            **dict.fromkeys(("unwrap", "innerType", "removeDefault"), lambda: inner),
        }
        return made[name]() if name in made else None

    def _checked(self, name: str, call: Call) -> "Zod | None":
        value = call.arg(0)
        if name in _BOUNDS or name in _SIGNS:
            return self.changed(**{_BOUNDS[name]: value} if name in _BOUNDS else {_SIGNS[name]: 0})
        if name in FORMATS and self.kind == "string":
            return self.changed(format=FORMATS[name])
        checks: dict[str, dict[str, Value]] = {
            "int": {"whole": True},
            "length": {"min": value, "max": value},
            "nonempty": {"min": 1},
            "regex": {
                "pattern": value.source if isinstance(value, RegExp) and "pattern" not in self.facts else UNKNOWN
            },
        }
        if name in checks:
            return self.changed(**checks[name])
        return self.changed(more=True) if self.kind in ("string", "number") else None

    def _reshaped(self, name: str, call: Call) -> "Zod | None":
        if self.kind == "enum" and name in ("extract", "exclude"):
            listed = items_of(call.machine, call.arg(0)).items
            values = self.facts["values"]
            return self.changed(
                values=Items((v for v in values.items if (v in listed) == (name == "extract")), open=values.open)
            )
        if self.kind != "object":
            return None
        if name in _STRICTNESS or name == "catchall":
            return self.changed(extra=_STRICTNESS.get(name) or call.arg(0))
        shape: Record = self.facts["shape"].copy()
        if name in ("extend", "safeExtend", "merge"):
            added = call.machine.member(call.arg(0), "shape") if name == "merge" else call.arg(0)
            update(call.machine, shape, added)
        elif name in ("pick", "omit", "partial", "required"):
            _apply_mask(name, shape, record_of(call.machine, call.arg(0)) if call.args else None)
        else:
            return None
        keeps_meta = self.major == 3 and name in ("extend", "pick", "omit", "partial", "required")
        return Zod("object", self.major, self.meta if keeps_meta else None, **self.facts | {"shape": shape})


def _apply_mask(action: str, shape: Record, mask: Record | None) -> None:
    for key, schema in shape.entries():
        is_named = mask is None or key in mask.fields
        if action in ("pick", "omit"):
            shape.fields[key] = schema if is_named == (action == "pick") else ABSENT
        elif is_named and isinstance(schema, Zod):
            unwrapped = schema.facts["inner"] if schema.kind == "optional" else schema
            shape.fields[key] = schema.wrapped("optional") if action == "partial" else unwrapped
    if mask and mask.open:
        shape.fields, shape.open = {}, True


class ZodModule(Native):
    """`z`. `major_for` tells which release a call is made to, where the import path does not."""

    def __init__(self, major_for: Callable[[Call], int], extras: dict[str, Value], prefix: str = "") -> None:
        self._major_for, self._extras, self._prefix = major_for, extras, prefix

    def member(self, machine: Machine, name: str) -> Value:
        if name in ("z", "default", "coerce", "iso"):
            return ZodModule(self._major_for, self._extras, name if name == "iso" else "")
        if name.startswith(("Zod", "Schema")):
            return External(f"zod.{name}")
        return self._extras.get(name) or Builtin(partial(self._make, name))

    def _make(self, name: str, call: Call) -> Value:
        machine, major, first = call.machine, self._major_for(call), call.arg(0)
        if name in FORMATS and (name != "date" or self._prefix == "iso"):
            return Zod("string", major, format=FORMATS[name])
        if name in ("optional", "nullable", "nullish", "readonly"):
            return call.back(machine.member(first, name))
        makers: dict[str, Callable[[], Zod]] = {
            "object": lambda: Zod("object", major, shape=record_of(machine, first).copy(), extra="strip"),
            "strictObject": lambda: Zod("object", major, shape=record_of(machine, first).copy(), extra="strict"),
            "looseObject": lambda: Zod("object", major, shape=record_of(machine, first).copy(), extra="loose"),
            "int": lambda: Zod("number", major, whole=True),
            "array": lambda: Zod("array", major, inner=first),
            "tuple": lambda: Zod("tuple", major, options=items_of(machine, first)),
            "literal": lambda: (
                Zod("enum", major, values=first) if isinstance(first, Items) else Zod("literal", major, value=first)
            ),
            "enum": lambda: Zod("enum", major, values=_enum_values(machine, first)),
            "nativeEnum": lambda: Zod("enum", major, values=_enum_values(machine, first)),
            "union": lambda: Zod("union", major, options=items_of(machine, first)),
            "discriminatedUnion": lambda: Zod("union", major, options=items_of(machine, call.arg(1)), tagged=True),
            "intersection": lambda: Zod("intersection", major, options=Items(call.args[:2])),
            "record": lambda: _record(call, major),
            "preprocess": lambda: Zod("preprocess", major, inner=call.arg(1)),
            "lazy": lambda: Zod("lazy", major, getter=partial(call.back, first)),
        }
        made = makers[name]() if name in makers else Zod(name if name in _SIMPLE else "opaque", major)
        options = call.arg(0 if name in _SIMPLE else 1)
        if major == 3 and isinstance(options, Record) and "description" in options.fields:
            made.meta = Record({"description": options.fields["description"]})
        return made


def from_definition(call: Call) -> Zod:
    """One of zod 4's own classes, given the definition that a function such as `z.array` passes to it."""
    machine, definition = call.machine, call.arg(0)

    def part(name: str) -> Value:
        return machine.member(definition, name)

    kind, text_format, extra = part("type"), part("format"), part("catchall")
    strictness = (
        "strip" if extra is ABSENT else {"never": "strict", "unknown": "loose"}.get(getattr(extra, "kind", ""), extra)
    )
    facts: dict[str, Callable[[], dict[str, Value]]] = {
        "string": lambda: {} if text_format is ABSENT else {"format": FORMATS.get(text_format, UNKNOWN)},
        "number": lambda: {} if text_format is ABSENT else {"whole": True},
        "object": lambda: {"shape": record_of(machine, part("shape")).copy(), "extra": strictness},
        "array": lambda: {"inner": part("element")},
        "enum": lambda: {"values": _enum_values(machine, part("entries"))},
        "literal": lambda: {"value": item_at(part("values"), 0)},
        "union": lambda: (
            {"options": items_of(machine, part("options"))}
            | ({} if part("discriminator") is ABSENT else {"tagged": True})
        ),
        "record": lambda: {"keys": part("keyType"), "inner": part("valueType")},
        **dict.fromkeys(("optional", "nullable"), lambda: {"inner": part("innerType")}),
    }
    return Zod(kind, 4, **facts[kind]()) if kind in facts else Zod(kind if kind in _SIMPLE else "opaque", 4)


def _record(call: Call, major: int) -> Zod:
    has_keys = any(isinstance(option, Zod) for option in options_of(call.arg(1)))
    return Zod("record", major, keys=call.arg(0) if has_keys else Zod("string", major), inner=call.arg(int(has_keys)))


def _enum_values(machine: Machine, given: Value) -> Items:
    if not isinstance(given, Record):
        return items_of(machine, given)
    # A compiled numeric enum also maps each number back to its name.
    return entries_of(
        machine, Record({key: value for key, value in given.entries() if isinstance(key, str)}), lambda _, v: v
    )


def is_zod(value: Value) -> bool:
    return any(isinstance(option, Zod) for option in options_of(value))
