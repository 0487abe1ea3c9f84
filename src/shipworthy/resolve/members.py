"""Reading and writing `owner.name` and `owner[key]`."""

from __future__ import annotations

from typing import TYPE_CHECKING

from shipworthy.resolve import classes
from shipworthy.resolve.containers import for_each_callee, for_each_option, item_at, items_of, length_of, set_key
from shipworthy.resolve.operators import key_of
from shipworthy.resolve.values import (
    ABSENT,
    HOLE,
    SETTING,
    UNKNOWN,
    Builtin,
    Call,
    Class,
    Either,
    External,
    Function,
    Indexed,
    Items,
    Member,
    Module,
    Native,
    Record,
    Unknown,
    Value,
    is_known_text,
    is_nothing,
    join,
    maybe,
    plain,
)

if TYPE_CHECKING:
    from shipworthy.resolve.machine import Machine

# Methods that can run once over several possible lists merged, since they do not change the list.
_READ_ONLY = frozenset({"map", "filter", "forEach", "flatMap", "concat"})


def member_of(machine: Machine, owner: Value, name: str) -> Value:
    if isinstance(owner, Record):
        return _of_record(machine, owner, name)
    if isinstance(owner, Unknown):
        return _of_unknown(machine, owner, name)
    if isinstance(owner, Builtin) and name == "default":
        return owner
    if isinstance(owner, Native):
        return (isinstance(owner, Builtin) and _method(machine, "function", owner, name)) or owner.member(machine, name)
    if isinstance(owner, Module):
        return machine.loader.member(owner, name)
    if isinstance(owner, Class):
        return classes.member_of_class(machine, owner, name)
    if isinstance(owner, Either):
        return join(member_of(machine, option, name) for option in owner.options)
    if isinstance(owner, Function):
        return _of_function(machine, owner, name)
    if is_nothing(owner):
        return machine.dialect.nothing
    if name in ("length", "size"):
        return length_of(owner)
    return _method(machine, "items" if isinstance(owner, Items) else "text", owner, name) or UNKNOWN


def _of_unknown(machine: Machine, owner: Unknown, name: str) -> Value:
    if isinstance(owner, External):
        is_itself = name == "default" and machine.dialect.name == "javascript"
        return owner if is_itself else machine.external(f"{owner.path}.{name}")
    return SETTING if owner is SETTING else Member(owner, name)


def _method(machine: Machine, kind: str, owner: Value, name: str) -> Builtin | None:
    method = machine.dialect.methods.get(kind, {}).get(name)
    return Builtin(lambda call: method(owner, call)) if method else None


def _of_function(machine: Machine, function: Function, name: str) -> Value:
    if name in function.attributes.fields:
        return function.attributes.fields[name]
    if name in ("__name__", "__qualname__") or (name == "name" and not machine.dialect.passes_self):
        return machine.evaluate(function.code.name_code, function.scope)
    if name == "__doc__":
        return machine.evaluate(function.code.doc, function.scope) if function.code.doc else None
    return _method(machine, "function", function, name) or Member(function, name)


def _of_record(machine: Machine, record: Record, name: str) -> Value:
    if record.mapping:
        return length_of(record) if name == "size" else _method(machine, "mapping", record, name) or UNKNOWN
    if name in record.fields:
        value = machine.force(record.fields[name])
        return value if machine.dialect.passes_self else classes.bind(machine, value, record)
    ancestors = classes.lineage_of(machine, record.cls) if isinstance(record.cls, Class) else []
    if (inherited := classes.find_in(machine, ancestors, name)) is not ABSENT:
        return classes.bind(machine, inherited, record)
    if record.native is not None:
        return member_of(machine, record.native, name)
    if method := _method(machine, "object", record, name):
        return method
    if name in ("__class__", "constructor") and record.cls:
        return record.cls
    if record.open or not all(isinstance(ancestor, Class) for ancestor in ancestors):
        return Member(record, name)
    return machine.dialect.missing_member(machine, record, name)


def index_of(machine: Machine, owner: Value, key: Value) -> Value:
    if isinstance(owner, Either):
        return join(index_of(machine, option, key) for option in owner.options)
    if isinstance(key, Either) and isinstance(owner, Record):
        return join(index_of(machine, owner, option) for option in key.options)
    if isinstance(owner, Record) and owner.mapping:
        return lookup(owner, key, None if machine.dialect.name == "go" else UNKNOWN)
    if isinstance(owner, Items | str) and type(key) is int:
        return item_at(owner, key) if isinstance(owner, Items) else item_at(_letters(owner), key)
    if machine.dialect.passes_self:
        return _subscripted(machine, owner, key)
    if (name := key_of(key)) is UNKNOWN:
        return UNKNOWN
    return (
        owner.fields[name] if isinstance(owner, Record) and name in owner.fields else machine.member(owner, str(name))
    )


def _letters(text: str) -> Value:
    return Items(text, kind="tuple") if is_known_text(text) and len(text) < 1000 else UNKNOWN


def _subscripted(machine: Machine, owner: Value, key: Value) -> Value:
    """`Type[argument]`, in Python or Go."""
    if isinstance(owner, Class) and classes.is_enum(machine, owner):
        return classes.enum_members(machine, owner).get(plain(key), UNKNOWN) if is_known_text(plain(key)) else UNKNOWN
    if isinstance(owner, Function) or is_nothing(owner):
        return owner
    if isinstance(owner, Native) and (subscripted := owner.index(machine, key)) is not None:
        return subscripted
    return Indexed(owner, key.items if isinstance(key, Items) and key.kind == "tuple" else [key])


def lookup(record: Record, key: Value, default: Value) -> Value:
    if isinstance(key, Either):
        return join(lookup(record, option, default) for option in key.options)
    if (key := key_of(key)) is UNKNOWN:
        return UNKNOWN if record.open or record.entries() else default
    value = record.get(key)
    if isinstance(value, Either):
        return join(default if option is ABSENT else option for option in value.options)
    return default if value is ABSENT else value


def assign_member(machine: Machine, owner: Value, key: Value, value: Value) -> None:
    if isinstance(owner, Either):
        for_each_option(machine, owner, lambda option: assign_member(machine, option, key, value))
    elif isinstance(owner, Record):
        set_key(machine, owner, key, value)
    elif isinstance(owner, Function):
        set_key(machine, owner.attributes, key, value)
    elif isinstance(owner, Items):
        _assign_item(machine, owner, key, value)
    elif isinstance(owner, Native):
        owner.assign(machine, key if is_known_text(key) else HOLE, value)
    elif is_known_text(key):
        if isinstance(owner, Class):
            machine.branches.write(classes.body_of(machine, owner), key, value)
        elif isinstance(owner, Module) and owner.scope:
            machine.branches.write(owner.scope, key, value)


def _assign_item(machine: Machine, target: Items, key: Value, value: Value) -> None:
    if type(key) is int and target.exact and 0 <= key < len(target.items):
        target.items[key] = join((target.items[key], value)) if machine.branches.uncertain_for(target) else value
    elif not any(value is option for item in target.items for option in getattr(item, "options", (item,))):
        machine.branches.append(target, value if key == len(target.items) else maybe(value))


def call_method(call: Call, owner: Value, name: str) -> Value:
    machine = call.machine
    if isinstance(owner, Either) and name in _READ_ONLY and all(isinstance(option, Items) for option in owner.options):
        owner = items_of(machine, owner)
    if isinstance(owner, Either):
        return for_each_callee(machine, owner, lambda option: call_method(call, option, name))
    return machine.call(member_of(machine, owner, name), call)
