"""The JSON Schema that is published for a zod schema: by zod-to-json-schema for zod 3, and by zod 4 itself."""

from typing import NamedTuple

from shipworthy.core.pointers import child
from shipworthy.extract.javascript.zod import Zod
from shipworthy.extract.server import STEPS_A_TOOL
from shipworthy.resolve.containers import record_of, update
from shipworthy.resolve.machine import Machine
from shipworthy.resolve.operators import agreed, all_of
from shipworthy.resolve.values import (
    ABSENT,
    UNKNOWN,
    Either,
    Items,
    Record,
    Value,
    join,
    may_be_absent,
    maybe,
    options_of,
    plain,
    present,
)

DRAFT_7 = "http://json-schema.org/draft-07/schema#"
DRAFT_2020 = "https://json-schema.org/draft/2020-12/schema"
_SAFE_INTEGER = 2**53 - 1
_PRIMITIVES = ("string", "number", "boolean", "null")
_PASS_THROUGH = ("optional", "readonly", "refine", "preprocess", "catch")


class Target(NamedTuple):
    draft: str
    describes_input: bool = True  # rather than what parsing gives, in which defaults are filled in
    shares: bool = True  # zod 3 writes the second use of a schema as a `$ref` to the first
    type_lists: bool = True  # zod 4 writes a choice of bare types as a list, since 4.5


def json_schema(machine: Machine, schema: Value, target: Target) -> Value:
    if not all(isinstance(option, Zod) for option in options_of(schema)):
        return UNKNOWN
    machine.budget.earn(STEPS_A_TOOL)
    options = [_Writer(machine, target).write(option, "#") for option in options_of(schema)]
    for written in options:
        written.fields["$schema"] = target.draft
    return join(options)


def _obj(**fields: Value) -> Record:
    return Record(fields)


def _json_type(value: Value) -> Value:
    kinds = {"boolean": bool, "string": str, "number": int | float, "null": type(None)}
    return next((name for name, kind in kinds.items() if isinstance(plain(value), kind)), UNKNOWN)


class _Writer:
    def __init__(self, machine: Machine, target: Target) -> None:
        self._machine, self._target = machine, target
        self._written_at: dict[Zod, str] = {}
        self._open: set[Zod] = set()

    def write(self, schema: Value, pointer: str) -> Record:
        self._machine.spend(5)
        if isinstance(schema, Either):
            return record_of(self._machine, join(self.write(option, pointer) for option in schema.options))
        if not isinstance(schema, Zod) or (schema in self._open and schema.major == 4) or pointer.count("/") > 100:
            return Record(open=True)
        is_shared = (
            schema.major == 3 and self._target.shares and self._written_at.setdefault(schema, pointer) != pointer
        )
        if is_shared:
            return _obj(**{"$ref": self._written_at[schema]})
        if schema in self._open:
            return Record()
        self._open.add(schema)
        written: Record = getattr(self, f"_{schema.kind}", self._wrapper)(schema, pointer)
        self._open.discard(schema)
        return update(self._machine, written, schema.meta)

    def _wrapper(self, schema: Zod, pointer: str) -> Record:
        if schema.kind in ("any", "unknown"):
            return Record()
        if schema.kind in ("boolean", "null"):
            return _obj(type=schema.kind)
        if schema.kind in _PASS_THROUGH or (schema.kind == "transform" and self._target.describes_input):
            written = self.write(schema.facts["inner"], pointer)
            written.open |= schema.kind == "catch"
            return written
        return Record(open=True)

    def _default(self, schema: Zod, pointer: str) -> Record:
        written = self.write(schema.facts["inner"], pointer)
        written.fields["default"] = schema.facts["value"]
        return written

    _prefault = _default

    def _pipe(self, schema: Zod, pointer: str) -> Record:
        return self.write(schema.facts["inner" if self._target.describes_input else "out"], pointer)

    def _lazy(self, schema: Zod, pointer: str) -> Record:
        schema.facts.setdefault("inner", schema.facts["getter"]())
        return self.write(schema.facts["inner"], pointer)

    def _bounded(self, schema: Zod, kind: str, **keywords: str) -> Record:
        facts = schema.facts
        written = Record({"type": kind, **{name: facts[fact] for fact, name in keywords.items() if fact in facts}})
        written.open = "more" in facts
        return written

    def _string(self, schema: Zod, pointer: str) -> Record:
        written = self._bounded(schema, "string", min="minLength", max="maxLength", format="format", pattern="pattern")
        if schema.major == 4 and schema.facts.get("format", "uri") != "uri":
            written.fields["pattern"] = UNKNOWN  # zod's own, which changes between releases
        return written

    def _number(self, schema: Zod, pointer: str) -> Record:
        is_whole = "whole" in schema.facts
        bounds = {"min": "minimum", "max": "maximum", "gt": "exclusiveMinimum", "lt": "exclusiveMaximum"}
        written = self._bounded(schema, "integer" if is_whole else "number", multipleOf="multipleOf", **bounds)
        if is_whole and schema.major == 4:
            written.fields.setdefault("minimum", ABSENT if "gt" in schema.facts else -_SAFE_INTEGER)
            written.fields.setdefault("maximum", ABSENT if "lt" in schema.facts else _SAFE_INTEGER)
        return written

    def _date(self, schema: Zod, pointer: str) -> Record:
        return _obj(type="string", format="date-time") if schema.major == 3 else Record(open=True)

    def _literal(self, schema: Zod, pointer: str) -> Record:
        return _obj(type=_json_type(schema.facts["value"]), const=schema.facts["value"])

    def _enum(self, schema: Zod, pointer: str) -> Record:
        values: Items = schema.facts["values"]
        kinds = {_json_type(present(value)) for value in values.items} - {UNKNOWN} or {"string"}
        return _obj(type=kinds.pop() if len(kinds) == 1 else UNKNOWN, enum=values)

    def _array(self, schema: Zod, pointer: str) -> Record:
        written, inner = self._bounded(schema, "array", min="minItems", max="maxItems"), schema.facts["inner"]
        if not (schema.major == 3 and getattr(inner, "kind", "") == "any"):
            written.fields["items"] = self.write(inner, f"{pointer}/items")
        return written

    def _each(self, schema: Zod, pointer: str) -> Items:
        options: Items = schema.facts["options"]
        written = (
            self.write(present(option), child(pointer, position)) for position, option in enumerate(options.items)
        )
        return Items(written, open=not options.exact)

    def _tuple(self, schema: Zod, pointer: str) -> Record:
        parts = self._each(schema, f"{pointer}/items")
        if schema.major == 3:
            return _obj(type="array", minItems=len(parts.items), maxItems=len(parts.items), items=parts)
        # Which keywords close the tuple differs between releases.
        return Record({"type": "array", "items" if self._target.draft == DRAFT_7 else "prefixItems": parts}, open=True)

    def _record(self, schema: Zod, pointer: str) -> Record:
        keys, values = schema.facts["keys"], self.write(schema.facts["inner"], f"{pointer}/additionalProperties")
        written = _obj(type="object", additionalProperties=values)
        written.open = not _is_bare(keys) or keys.kind != "string"
        if schema.major == 4:
            written.fields["propertyNames"] = self.write(keys, f"{pointer}/propertyNames")
        return written

    def _nullable(self, schema: Zod, pointer: str) -> Record:
        inner = schema.facts["inner"]
        if schema.major == 4 and inner.kind == "optional" and not inner.meta.fields:
            inner = inner.facts["inner"]
        if _is_bare(inner) and (schema.major == 3 or (self._target.type_lists and not inner.meta.fields)):
            return _obj(type=Items([inner.kind, "null"]))
        wrapped = inner.facts["inner"] if inner.kind == "optional" and schema.major == 3 else None
        if wrapped is not None:
            choices = Items([_obj(**{"not": Record()}), self.write(wrapped, f"{pointer}/anyOf/0/anyOf/1")])
            return _obj(anyOf=Items([update(self._machine, _obj(anyOf=choices), inner.meta), _obj(type="null")]))
        return _obj(anyOf=Items([self.write(inner, f"{pointer}/anyOf/0"), _obj(type="null")]))

    def _union(self, schema: Zod, pointer: str) -> Record:
        options: list[Value] = schema.facts["options"].items
        kinds = {getattr(option, "kind", None) for option in options}
        is_plain = schema.major == 3 or (
            self._target.type_lists and not any(getattr(o, "meta", Record()).fields for o in options)
        )
        if options and is_plain and all(map(_is_bare, options)):
            return _obj(type=_one_or_list([option.kind for option in options]))
        if schema.major == 3 and kinds == {"literal"} and not any(option.meta.fields for option in options):
            values = [option.facts["value"] for option in options]
            return _obj(type=_one_or_list(list(map(_json_type, values))), enum=Items(values))
        if schema.major == 3 and kinds == {"enum"}:
            return _obj(
                type="string", enum=Items(value for option in options for value in option.facts["values"].items)
            )
        keyword = "oneOf" if schema.major == 4 and "tagged" in schema.facts else "anyOf"
        return Record({keyword: self._each(schema, f"{pointer}/{keyword}")})

    def _object(self, schema: Zod, pointer: str) -> Record:
        shape: Record = schema.facts["shape"]
        properties, required = Record(origin=shape.origin, open=shape.open), Items(open=shape.open)
        properties.origins = shape.origins
        for key, member in shape.entries():
            member = self._machine.force(member)
            written = self.write(present(member), child(pointer, "properties", key))
            properties.fields[key] = maybe(written) if may_be_absent(member) else written
            is_optional = agreed(map(self._is_optional, options_of(present(member))))
            if is_optional is not True:
                required.items.append(key if is_optional is False and not may_be_absent(member) else maybe(key))
        return _obj(
            type="object",
            properties=properties,
            required=required if required.items or required.open else ABSENT,
            additionalProperties=self._extra(schema, pointer),
        )

    def _extra(self, schema: Zod, pointer: str) -> Value:
        extra = schema.facts["extra"]
        if extra == "strip":
            return ABSENT if schema.major == 4 and self._target.describes_input else False
        if extra == "loose":
            return True if schema.major == 3 else Record()
        return False if extra == "strict" else self.write(extra, f"{pointer}/additionalProperties")

    def _is_optional(self, schema: Value) -> bool | None:
        if (
            not isinstance(schema, Zod)
            or schema.kind in ("opaque", "catch")
            or (schema.kind, schema.major) == ("preprocess", 3)
        ):
            return None
        if schema.kind in ("default", "prefault"):
            return schema.major == 3 or self._target.describes_input
        if schema.kind in ("any", "unknown"):
            return schema.major == 3
        if schema.kind == "union":
            required = all_of(
                None if (each := self._is_optional(o)) is None else not each for o in schema.facts["options"].items
            )
            return None if required is None else not required
        if schema.kind in ("optional", "undefined", "void"):
            return True
        is_wrapper = schema.kind in ("nullable", "transform", "pipe", *_PASS_THROUGH)
        return self._is_optional(schema.facts["inner"]) if is_wrapper else False


def _is_bare(schema: Value) -> bool:
    return isinstance(schema, Zod) and schema.kind in _PRIMITIVES and not schema.facts


def _one_or_list(kinds: list[Value]) -> Value:
    distinct = list(dict.fromkeys(kinds))
    return distinct[0] if len(distinct) == 1 else Items(distinct)
