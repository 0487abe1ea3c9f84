"""Binding a value to the target of an assignment, a loop or a parameter."""

from __future__ import annotations

from typing import TYPE_CHECKING

from shipworthy.resolve import ir
from shipworthy.resolve.containers import item_at, record_of, sliced
from shipworthy.resolve.members import assign_member, index_of
from shipworthy.resolve.operators import key_of
from shipworthy.resolve.values import ABSENT, Origin, Record, Scope, Value, join, may_be_absent, present

if TYPE_CHECKING:
    from shipworthy.resolve.machine import Machine


def bind(machine: Machine, target: ir.Code, value: Value, scope: Scope, declares: str) -> None:
    if type(target) is ir.Name:
        machine.branches.write(_holder(target.name, scope, declares), target.name, value)
    elif isinstance(target, ir.Attribute | ir.Index):
        owner = machine.evaluate(target.owner, scope)
        key = target.name if isinstance(target, ir.Attribute) else machine.evaluate(target.key, scope)
        assign_member(machine, owner, key, value)
        if isinstance(owner, Record):
            owner.origins.setdefault(key_of(key), Origin(scope.source, target.node))
    elif isinstance(target, ir.Defaulted):
        if value is ABSENT or may_be_absent(value):
            default = machine.evaluate(target.default, scope)
            value = default if value is ABSENT else join((present(value), default))
        bind(machine, target.target, value, scope, declares)
    elif isinstance(target, ir.Sequence):
        _bind_positions(machine, target.items, value, scope, declares)
    elif isinstance(target, ir.Object):
        _bind_members(machine, target.members, value, scope, declares)


def _holder(name: str, scope: Scope, declares: str) -> Scope:
    if name in scope.outer_names and scope.parent:
        return scope.parent.holder(name) or scope
    if not declares:
        return scope.holder(name) or scope
    while declares == "function" and scope.parent and scope.parent.frame is scope.frame:
        scope = scope.parent
    return scope


def _bind_positions(machine: Machine, targets: list[ir.Code], value: Value, scope: Scope, declares: str) -> None:
    offset = 0
    for position, target in enumerate(targets):
        if isinstance(target, ir.Spread):
            offset = len(targets)  # those after it count from the end
            bind(machine, target.value, sliced(value, position, position + 1 - offset or None), scope, declares)
        else:
            bind(machine, target, item_at(value, position - offset), scope, declares)


def _bind_members(machine: Machine, targets: list[ir.Code], value: Value, scope: Scope, declares: str) -> None:
    taken = []
    for target in targets:
        if isinstance(target, ir.Pair):
            taken.append(machine.evaluate(target.key, scope))
            bind(machine, target.value, index_of(machine, value, taken[-1]), scope, declares)
        elif isinstance(target, ir.Spread):
            rest = record_of(machine, value).copy()
            rest.fields = {key: member for key, member in rest.fields.items() if key not in taken}
            bind(machine, target.value, rest, scope, declares)
