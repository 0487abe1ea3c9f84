"""Evaluating each kind of expression."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from shipworthy.resolve import calls, classes, ir, targets
from shipworthy.resolve.containers import add_to_set, extend, for_each_option, record_of, set_key, update
from shipworthy.resolve.members import call_method, index_of
from shipworthy.resolve.operators import concatenate, key_of, operate, truth
from shipworthy.resolve.values import (
    SETTING,
    UNKNOWN,
    Call,
    Class,
    Either,
    External,
    Frame,
    Function,
    Items,
    Lazy,
    Origin,
    Record,
    Scope,
    Unknown,
    Value,
    is_nothing,
    join,
    may_be_absent,
    options_of,
    when_unset,
)

if TYPE_CHECKING:
    from shipworthy.resolve.machine import Machine


def _name(machine: Machine, code: ir.Name, scope: Scope) -> Value:
    name = code.name
    if holder := scope.holder(name):
        return machine.force(holder.fields[name])
    if name == "super":
        this, cls = (_name(machine, ir.Name(code.node, each), scope) for each in ("this", "__class__"))
        return classes.Super(this, cls)
    outer: Scope | None = scope
    while outer is not None:
        if outer.stars and (found := starred(machine, outer, name)) is not None:
            return found
        outer = outer.parent
    return UNKNOWN if name == "this" else machine.external(name)


def starred(machine: Machine, scope: Scope, name: str) -> Value:
    """A name that came with `import *`, or None. An outside module is believed only for what looks like a class."""
    stars, scope.stars = scope.stars, ()  # modules can import each other's every name
    try:
        found = [machine.member(machine.force(module), name) for module in reversed(stars)]
    finally:
        scope.stars = stars
    certain = [value for value in found if not is_nothing(value) and not isinstance(value, Unknown)]
    likely = [value for value in found if isinstance(value, Unknown) and value is not UNKNOWN]
    likely = [value for value in likely if not isinstance(value, External) or name[0].isupper()]
    return next(iter(certain + likely), None)


def _sequence(machine: Machine, code: ir.Sequence, scope: Scope) -> Value:
    made = Items(kind=code.kind)
    for item in code.items:
        if isinstance(item, ir.Spread):
            extend(machine, made, machine.evaluate(item.value, scope))
        else:
            made.items.append(machine.evaluate(item, scope))
    if code.kind == "set":
        return add_to_set(machine, Items(kind="set", open=made.open), made.items)
    return made


def _object(machine: Machine, code: ir.Object, scope: Scope) -> Value:
    made = Record(origin=Origin(scope.source, code.node), mapping=code.mapping)
    for member in code.members:
        if isinstance(member, ir.Pair):
            key = machine.evaluate(member.key, scope)
            set_key(machine, made, key, machine.evaluate(member.value, scope))
            made.origins[key_of(key)] = Origin(scope.source, member.node)
        elif isinstance(member, ir.Spread):
            update(machine, made, machine.evaluate(member.value, scope))
    return machine.host.substitute(made) or made


def _call(machine: Machine, code: ir.Call, scope: Scope) -> Value:
    machine.calls_made.add(code.node)
    callee = code.callee
    if type(callee) is ir.Attribute:
        owner = machine.evaluate(callee.owner, scope)
        return call_method(_arguments(machine, code, scope), owner, callee.name)
    function = machine.evaluate(callee, scope)
    return calls.call_value(function, _arguments(machine, code, scope))


def _arguments(machine: Machine, code: ir.Call, scope: Scope) -> Call:
    call = Call(machine, Origin(scope.source, code.node), [])
    for argument in code.arguments:
        if isinstance(argument, ir.Keyword):
            value = machine.evaluate(argument.value, scope)
            record = Record({argument.name: value}) if argument.name else record_of(machine, value)
            call.kwargs |= record.entries()
            call.more |= record.open
        elif isinstance(argument, ir.Spread):
            items = extend(machine, Items(), machine.evaluate(argument.value, scope))
            call.args += items.items
            call.more |= items.open
        else:
            call.args.append(machine.evaluate(argument, scope))
    return call


def _operation(machine: Machine, code: ir.Operation, scope: Scope) -> Value:
    operands = [machine.evaluate(operand, scope) for operand in code.operands]
    return operate(code.operator, Call(machine, Origin(scope.source, code.node), operands))


def _logical(machine: Machine, code: ir.Logical, scope: Scope) -> Value:
    def stops(option: Value) -> bool | None:
        if code.operator == "??":
            return None if isinstance(option, Unknown) else not is_nothing(option)
        holds = truth(machine, option)
        return None if holds is None else holds == (code.operator == "or")

    left = machine.evaluate(code.left, scope)
    verdicts = [(option, stops(option)) for option in options_of(left)]
    if all(verdict for _, verdict in verdicts):
        machine.pass_over([code.right], scope)
        return left
    kept = [option for option, verdict in verdicts if verdict is not False]
    if not kept:
        return machine.evaluate(code.right, scope)
    with machine.branches.perhaps():
        right = machine.evaluate(code.right, scope)
    # What stops an `and` is false, whatever else is unknown about it.
    return join([*(False if code.operator == "and" and isinstance(each, Unknown) else each for each in kept), right])


def _choice(machine: Machine, code: ir.Choice, scope: Scope) -> Value:
    condition = machine.evaluate(code.condition, scope)
    holds = truth(machine, condition)
    if holds is None:
        results: dict[ir.Code, Value] = {}
        arms = Either((code.then, code.otherwise))
        either = for_each_option(machine, arms, lambda arm: results.setdefault(arm, machine.evaluate(arm, scope)))
        by_default = truth(machine, when_unset(condition, None))
        if by_default is None or not all(isinstance(result, str) for result in results.values()):
            return either
        return join((SETTING, results[code.then if by_default else code.otherwise]))
    machine.pass_over([code.otherwise if holds else code.then], scope)
    return machine.evaluate(code.then if holds else code.otherwise, scope)


def _definition(machine: Machine, code: ir.Function | ir.Class, scope: Scope) -> Value:
    made = Function(code, scope.closure) if isinstance(code, ir.Function) else Class(code, scope)
    if model := machine.host.substitute(made):
        return model
    if machine.host.matters(scope.source, code.node):
        machine.host.not_run([code], made.scope, made)
    if isinstance(made, Class):
        classes.announce(machine, made)
    return made


def _decorated(machine: Machine, code: ir.Decorated, scope: Scope) -> Value:
    decorators = [(decorator, machine.evaluate(decorator, scope)) for decorator in code.decorators]
    value = machine.evaluate(code.value, scope)
    for written, decorator in reversed(decorators):
        machine.calls_made.add(written.node)
        value = calls.decorate(decorator, Call(machine, Origin(scope.source, written.node), [value]))
    return value


def _import(machine: Machine, code: ir.Import, scope: Scope) -> Value:
    specifier = machine.evaluate(code.specifier, scope)
    return for_each_option(
        machine,
        specifier,
        lambda each: machine.loader.resolve(each, scope.source) if isinstance(each, str) else UNKNOWN,
    )


def _yield(machine: Machine, code: ir.Yield, scope: Scope) -> Value:
    if isinstance(code.value, ir.Spread):
        return extend(machine, scope.frame.yields, machine.evaluate(code.value.value, scope))
    value = machine.evaluate(code.value, scope)
    # An item that may be `undefined` is still an item.
    machine.branches.append(scope.frame.yields, UNKNOWN if may_be_absent(value) else value)
    return value


def _collect(machine: Machine, code: ir.Collect, scope: Scope) -> Value:
    inner = Scope(scope, scope.source, Frame())
    machine.execute(code.body, inner)
    return inner.frame.yields


def _assign(machine: Machine, code: ir.Assign, scope: Scope) -> Value:
    value = machine.evaluate(code.value, scope)
    targets.bind(machine, code.target, value, scope, code.declares)
    return value


def _template(machine: Machine, code: ir.Template, scope: Scope) -> Value:
    return concatenate(machine, [machine.evaluate(part, scope) for part in code.parts], Origin(scope.source, code.node))


def _index(machine: Machine, code: ir.Index, scope: Scope) -> Value:
    return index_of(machine, machine.evaluate(code.owner, scope), machine.evaluate(code.key, scope))


EVALUATORS: dict[type[ir.Code], Callable[[Machine, Any, Scope], Value]] = {
    ir.Constant: lambda machine, code, scope: code.value,
    ir.Name: _name,
    ir.Template: _template,
    ir.Sequence: _sequence,
    ir.Object: _object,
    ir.Attribute: lambda machine, code, scope: machine.member(machine.evaluate(code.owner, scope), code.name),
    ir.Index: _index,
    ir.Call: _call,
    ir.Operation: _operation,
    ir.Logical: _logical,
    ir.Choice: _choice,
    ir.Function: _definition,
    ir.Class: _definition,
    ir.Decorated: _decorated,
    ir.Import: _import,
    ir.Deferred: lambda machine, code, scope: Lazy(lambda: machine.evaluate(code.value, scope), live=code.live),
    ir.Yield: _yield,
    ir.Collect: _collect,
    ir.Assign: _assign,
}


def unknown(machine: Machine, code: ir.Code, scope: Scope) -> Value:
    """For code that stands where no expression can, as in a file with syntax errors."""
    return UNKNOWN
