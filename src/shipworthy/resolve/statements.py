"""Running each kind of statement. Where a condition is unknown, both sides run."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import TYPE_CHECKING, Any

from shipworthy.resolve import ir, targets
from shipworthy.resolve.branches import BREAKS, CONTINUES, NEXT, RAISES, RETURNS
from shipworthy.resolve.budget import MOST_ROUNDS
from shipworthy.resolve.containers import items_of
from shipworthy.resolve.operators import truth
from shipworthy.resolve.values import UNKNOWN, Scope, Value, may_be_absent, present

if TYPE_CHECKING:
    from shipworthy.resolve.machine import Machine


def _block(machine: Machine, code: ir.Block, scope: Scope) -> int:
    scope = Scope(scope, scope.source) if code.scoped else scope
    endings = guards = 0
    try:
        for position, statement in enumerate(code.statements):
            ending = machine.execute(statement, scope)
            endings |= ending & ~NEXT
            if not ending & NEXT:
                if rest := code.statements[position + 1 :]:
                    machine.pass_over(rest, scope)
                return endings
            if ending != NEXT:  # what follows an exit that may be taken only may run
                machine.branches.enter(frame=scope.frame if ending == NEXT | RETURNS else None)
                guards += 1
    finally:
        machine.branches.leave(guards)
    return endings | NEXT


def _if(machine: Machine, code: ir.If, scope: Scope) -> int:
    holds = truth(machine, machine.evaluate(code.condition, scope))

    def run(arm: ir.Code | None) -> int:
        return machine.execute(arm, scope) if arm else NEXT

    if holds is None:
        return machine.branches.one_of([partial(run, code.then), partial(run, code.otherwise)], scope.frame)
    taken, other = (code.then, code.otherwise) if holds else (code.otherwise, code.then)
    if other:
        machine.pass_over([other], scope)
    return run(taken)


def _loop(machine: Machine, rounds: Iterable[Callable[[], int]], scope: Scope) -> int:
    endings = guards = 0
    try:
        for run_round in rounds:
            machine.spend(1)
            ending = run_round()
            endings |= ending & (RETURNS | BREAKS)
            if not ending & (NEXT | CONTINUES):
                break
            if ending & (RETURNS | BREAKS):
                machine.branches.enter(frame=None if ending & BREAKS else scope.frame)
                guards += 1
        else:
            endings |= NEXT
    finally:
        machine.branches.leave(guards)
    return endings & ~BREAKS | (NEXT if endings & BREAKS else 0)


def _perhaps(machine: Machine, run: Callable[[], int], *, repeats: bool) -> int:
    with machine.branches.perhaps(repeats=repeats):
        return run() | NEXT


def _for_each(machine: Machine, code: ir.ForEach, scope: Scope) -> int:
    source = items_of(machine, machine.evaluate(code.iterable, scope))

    def run(item: Value) -> int:
        inner = Scope(scope, scope.source) if code.scoped else scope
        targets.bind(machine, code.target, item, inner, "block")
        return machine.execute(code.body, inner)

    def rounds() -> Iterator[Callable[[], int]]:
        for item in list(source.items):
            certain = partial(run, present(item))
            yield partial(_perhaps, machine, certain, repeats=False) if may_be_absent(item) else certain
        if source.open:
            yield partial(_perhaps, machine, partial(run, UNKNOWN), repeats=True)

    return _loop(machine, rounds(), scope)


def _while(machine: Machine, code: ir.While, scope: Scope) -> int:
    is_endless = isinstance(code.condition, ir.Constant) and truth(machine, code.condition.value) is True
    endings = RAISES

    def run() -> int:
        nonlocal endings
        ending = machine.execute(code.body, scope)
        endings |= ending
        if code.update:
            machine.execute(code.update, scope)
        return ending

    def rounds() -> Iterator[Callable[[], int]]:
        for _ in range(1 if is_endless else MOST_ROUNDS):
            holds = truth(machine, machine.evaluate(code.condition, scope))
            if holds is False:
                return
            if holds is None or endings & (BREAKS | RETURNS):  # once it may have ended, more rounds tell nothing
                break
            yield run
        # The second of these rounds sees the first one's counters as unknown.
        yield from [partial(_perhaps, machine, run, repeats=True)] * 2

    ending = _loop(machine, rounds(), scope)
    return ending & ~NEXT if is_endless and not endings & BREAKS else ending


def _switch(machine: Machine, code: ir.Switch, scope: Scope) -> int:
    ending = machine.execute(code.body, scope)
    return ending & ~BREAKS | (NEXT if ending & BREAKS else 0)


def _try(machine: Machine, code: ir.Try, scope: Scope) -> int:
    """A handler runs only if the body is sure to raise: what can fail on the way is taken to succeed."""
    ending = machine.execute(code.body, scope)
    if ending == RAISES and code.handlers:
        return machine.branches.one_of([partial(machine.execute, each, scope) for each in code.handlers], scope.frame)
    for handler in code.handlers:
        machine.pass_over([handler], scope)
    return ending


def _return(machine: Machine, code: ir.Return, scope: Scope) -> int:
    scope.frame.returns.append(machine.evaluate(code.value, scope))
    return RETURNS


def _outer(machine: Machine, code: ir.Outer, scope: Scope) -> int:
    scope.outer_names += code.names
    return NEXT


def _star(machine: Machine, code: ir.Star, scope: Scope) -> int:
    scope.stars += (machine.evaluate(code.module, scope),)
    return NEXT


def _preload(machine: Machine, code: ir.Preload, scope: Scope) -> int:
    machine.loader.preload(code, scope.source)
    return NEXT


_JUMPS = {"break": BREAKS, "continue": CONTINUES, "raise": RAISES}

EXECUTORS: dict[type[ir.Code], Callable[[Machine, Any, Scope], int]] = {
    ir.Block: _block,
    ir.If: _if,
    ir.ForEach: _for_each,
    ir.While: _while,
    ir.Switch: _switch,
    ir.Try: _try,
    ir.Return: _return,
    ir.Jump: lambda machine, code, scope: _JUMPS[code.kind],
    ir.Outer: _outer,
    ir.Star: _star,
    ir.Preload: _preload,
}
