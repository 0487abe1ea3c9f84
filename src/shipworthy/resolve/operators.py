"""Truth, equality, arithmetic and the joining of strings, where any operand may be unknown."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable
from itertools import product
from typing import TYPE_CHECKING

from shipworthy.core.limits import COMPUTED_STRING
from shipworthy.resolve.branches import MOST_ITEMS
from shipworthy.resolve.values import (
    ABSENT,
    HOLE,
    SETTING,
    UNKNOWN,
    Call,
    Either,
    External,
    Items,
    Origin,
    Record,
    Text,
    Unknown,
    Value,
    is_known_text,
    is_nothing,
    is_setting,
    join,
    may_be_absent,
    options_of,
    plain,
    present,
    when_unset,
)

if TYPE_CHECKING:
    from shipworthy.resolve.machine import Machine

_LARGEST_NUMBER = 2**128
_TESTS = frozenset({"==", "===", "is", "in", "not"})
_ARITHMETIC: dict[str, Callable[[Value, Value], Value]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "//": operator.floordiv,
    "%": operator.mod,
    "**": lambda base, power: base**power if abs(power) <= 128 else UNKNOWN,
    "<<": lambda number, bits: number << bits if bits <= 128 else UNKNOWN,
    ">>": operator.rshift,
    "&": operator.and_,
    "|": operator.or_,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


def known(answer: bool | None) -> Value:
    return UNKNOWN if answer is None else answer


def agreed(answers: Iterable[bool | None]) -> bool | None:
    distinct = set(answers)
    return distinct.pop() if len(distinct) == 1 else None


def any_of(answers: Iterable[bool | None]) -> bool | None:
    distinct = set(answers)
    return True if True in distinct else None if None in distinct else False


def all_of(answers: Iterable[bool | None]) -> bool | None:
    distinct = set(answers)
    return False if False in distinct else None if None in distinct else True


def negated(answer: bool | None) -> bool | None:
    return None if answer is None else not answer


def truth(machine: Machine, value: Value) -> bool | None:
    if value is True or value is False:
        return value
    if isinstance(value, Unknown):
        return None
    if isinstance(value, Either):
        return agreed(truth(machine, option) for option in value.options)
    if isinstance(value, str):
        return bool(value) if value.strip(HOLE) or not value else None
    if machine.dialect.empty_is_false and (isinstance(value, Items) or (isinstance(value, Record) and value.mapping)):
        members = value.items if isinstance(value, Items) else [member for _, member in value.entries()]
        return any_of([None if value.open else False, *(None if may_be_absent(each) else True for each in members)])
    return value is not ABSENT and bool(value)


def equal(machine: Machine, one: Value, other: Value) -> bool | None:
    machine.spend(1)
    if isinstance(one, Either) or isinstance(other, Either):
        return agreed(equal(machine, *pair) for pair in product(options_of(one), options_of(other)))
    one, other = plain(one), plain(other)
    if isinstance(one, External) and one is other:
        return True
    if isinstance(one, Unknown) or isinstance(other, Unknown):
        return None
    if isinstance(one, str) and isinstance(other, str) and (HOLE in one or HOLE in other):
        return None
    if machine.dialect.empty_is_false and type(one) is type(other) and one is not other:
        return _equal_contents(machine, one, other)
    return bool(one == other)


def _equal_contents(machine: Machine, one: Value, other: Value) -> bool | None:
    if isinstance(one, Items):
        if not (one.exact and other.exact):
            return None
        if "set" in (one.kind, other.kind):
            pairs = [(one, other), (other, one)]
            return all_of(contains(machine, whole, item) for whole, part in pairs for item in part.items)
        same_length = len(one.items) == len(other.items)
        return same_length and all_of(equal(machine, *pair) for pair in zip(one.items, other.items, strict=True))
    if isinstance(one, Record) and one.mapping and other.mapping:
        same = all_of(equal(machine, one.get(key), other.get(key)) for key in one.fields | other.fields)
        return None if same and (one.open or other.open) else same
    return bool(one == other)


def contains(machine: Machine, whole: Value, part: Value) -> bool | None:
    if isinstance(whole, Either):
        return agreed(contains(machine, option, part) for option in whole.options if not is_nothing(option))
    if isinstance(whole, Items):
        return _among(machine, whole, part)
    if isinstance(whole, Record):
        key = key_of(part)
        if key is UNKNOWN or (whole.cls and not whole.mapping and key not in whole.fields):
            return None if whole.fields or whole.open or whole.cls else False
        if key not in whole.fields:
            return None if whole.open else False
        return agreed(option is not ABSENT for option in options_of(whole.fields[key]))
    if isinstance(whole, str) and is_known_text(part := plain(part)):
        return part in whole or (None if HOLE in whole else False)
    return None


def _among(machine: Machine, whole: Items, part: Value) -> bool | None:
    candidates = whole.items
    if is_known_text(part):  # looking a name up in a long list of names should not cost a step for each
        machine.spend(len(candidates) // 50)
        if part in candidates:
            return True
        candidates = [item for item in candidates if not _is_other_text(item, part)]
    matches = [
        all_of([equal(machine, present(item), part), None if may_be_absent(item) else True]) for item in candidates
    ]
    return any_of([*matches, None if whole.open else False])


def _is_other_text(item: Value, text: str) -> bool:
    if isinstance(item, str):
        return HOLE not in item and item != text
    return all(option is ABSENT or (is_known_text(option) and option != text) for option in options_of(item))


def key_of(value: Value) -> Value:
    """The value as the key of a record, or `UNKNOWN`."""
    if isinstance(value, Either | Items) or (isinstance(value, Unknown) and not isinstance(value, External)):
        return UNKNOWN
    value = plain(value)
    return UNKNOWN if isinstance(value, str) and HOLE in value else value


def as_text(machine: Machine, value: Value) -> str:
    """The value as it reads inside a string, with a hole for whatever is unknown."""
    value = plain(value)
    if isinstance(value, str):
        return value
    if is_nothing(value) or isinstance(value, bool):
        return machine.dialect.words.get(value, HOLE)
    if isinstance(value, float) and value.is_integer() and machine.dialect.name != "python":
        return str(int(value))
    return str(value) if isinstance(value, int | float) else HOLE


def concatenate(machine: Machine, parts: Iterable[Value], origin: Origin | None, separator: str = "") -> str:
    texts = [as_text(machine, part) for part in parts]
    size = sum(map(len, texts)) + len(separator) * len(texts)
    if size > COMPUTED_STRING:
        return Text.at(HOLE, origin)
    machine.spend(size // 1000)
    return Text.at(separator.join(texts), origin, assumed=any(getattr(text, "assumed", False) for text in texts))


def operate(symbol: str, call: Call) -> Value:
    machine = call.machine
    if symbol in _TESTS and any(map(is_setting, call.args)):
        # Still unknown, but with the answer that holds by default.
        unset = call.with_args(*(when_unset(operand, machine.dialect.nothing) for operand in call.args))
        return join((SETTING, operate(symbol, unset)))
    if special := machine.dialect.operators.get(symbol):
        return special(call)
    if symbol == "not":
        return known(negated(truth(machine, call.args[0])))
    if symbol in ("==", "in"):
        left, right = call.args
        return known(equal(machine, left, right) if symbol == "==" else contains(machine, right, left))
    return arithmetic(symbol, call) if len(call.args) == 2 else UNKNOWN


def arithmetic(symbol: str, call: Call) -> Value:
    left, right = call.args
    if symbol == "+" and any(isinstance(option, str) for side in call.args for option in options_of(plain(side))):
        return concatenate(call.machine, call.args, call.origin)
    if isinstance(left, Either) or isinstance(right, Either):
        pairs = product(options_of(left), options_of(right))
        return join(arithmetic(symbol, call.with_args(*pair)) for pair in pairs)
    if symbol == "+" and (isinstance(left, Items) or isinstance(right, Items)):
        sides = [side if isinstance(side, Items) else Items(open=True) for side in call.args]
        items = sides[0].items + sides[1].items
        call.machine.spend(len(items) // 10)
        return Items(items[:MOST_ITEMS], open=sides[0].open or sides[1].open or len(items) > MOST_ITEMS)
    return _calculate(symbol, plain(left), plain(right))


def _calculate(symbol: str, left: Value, right: Value) -> Value:
    if symbol == "*" and isinstance(left, str) and isinstance(right, int):
        return left * max(right, 0) if len(left) * right <= COMPUTED_STRING >= right else HOLE
    if symbol not in _ARITHMETIC or not (isinstance(left, int | float) and isinstance(right, int | float)):
        return UNKNOWN
    try:
        result = _ARITHMETIC[symbol](left, right)
    except (ArithmeticError, TypeError, ValueError):
        return UNKNOWN
    return result if isinstance(result, int | float) and abs(result) < _LARGEST_NUMBER else UNKNOWN
