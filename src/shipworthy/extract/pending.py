"""Code that matters and that no entry point has reached, and how to run it with unknown arguments."""

import re
from contextlib import nullcontext
from typing import NamedTuple

from shipworthy.extract.server import Discoveries, Guess
from shipworthy.extract.survey import Survey, name_of
from shipworthy.resolve import classes, ir
from shipworthy.resolve.machine import Machine
from shipworthy.resolve.values import Call, Class, Function, Native, Origin, Scope, Value

_ENTRY_NAME = re.compile(r"(?i)_?(main|cli|run|serve|start|init|setup|bootstrap|lifespan)(_?(mcp|server|stdio|async))*")


class Pending(NamedTuple):
    parts: list[ir.Code]  # a function, a class, or the statements of a branch
    scope: Scope
    value: Function | Class | None
    root: str  # the file whose evaluation made it
    is_probably_dead: bool

    @property
    def origin(self) -> Origin:
        return Origin(self.scope.source, self.parts[0].node, self.parts[-1].node)

    @property
    def cls(self) -> Class | None:
        """The class, if this is a method."""
        cls = self.scope.fields.get("__class__")
        return cls if isinstance(cls, Class) and isinstance(self.value, Function) else None

    def matters_to(self, survey: Survey, *, directly: bool = False) -> bool:
        return any(
            (survey.is_marked if directly else survey.matters)(self.scope.source, part.node) for part in self.parts
        )


class Backlog:
    """A closure that can create a server waits once for each root that makes it: each may get a different server."""

    def __init__(self, machine: Machine, surveys: list[Survey], filling: Survey) -> None:
        self._machine, self._surveys, self._filling = machine, surveys, filling
        self._waiting: dict[tuple[ir.Code, str], list[Pending]] = {}
        self._done: set[tuple[ir.Code, str]] = set()

    def add(self, pending: Pending) -> None:
        if (key := (pending.parts[0], pending.root)) not in self._done:
            self._waiting.setdefault(key, []).append(pending)

    def next_batch(self, surveys: list[Survey], *, only_marked: bool) -> list[Pending]:
        """What to run next, of the code that matters to the earliest of these surveys that has any."""
        for key, copies in list(self._waiting.items()):
            if key in self._done or any(map(self._has_run, copies)):
                self._done.add(key)
                del self._waiting[key]
        waiting = [copies[-1] for copies in self._waiting.values()]
        for survey in surveys:
            if mattering := [pending for pending in waiting if pending.matters_to(survey, directly=only_marked)]:
                definitions = [pending for pending in mattering if isinstance(pending.value, Class)]
                return definitions or self._uncalled(mattering) or mattering[:1]
        return []

    def take(self, pending: Pending) -> bool:
        """Whether it still has to run: an earlier one of its batch may have run it."""
        key = (pending.parts[0], pending.root)
        self._done.add(key)
        return not any(map(self._has_run, self._waiting[key]))

    def run(self, pending: Pending, found: Discoveries, texts: list[str]) -> None:
        machine, value = self._machine, pending.value
        if isinstance(value, Class):
            classes.body_of(machine, value)  # which brings its methods to light
            return
        name = self._name_of(pending) or ""
        is_entry = _ENTRY_NAME.fullmatch(name) is not None
        lineage = classes.lineage_of(machine, pending.cls) if pending.cls else []
        overrides_sdk = any(isinstance(base, Native) for base in lineage)
        is_unused = bool(name) and not is_entry and sum(text.count(name) for text in texts) < 2
        has_run_before = value is None or value.code in machine.has_run
        found.guess = Guess(pending.is_probably_dead or overrides_sdk or is_unused or has_run_before)
        if is_unused and not any(pending.matters_to(survey) for survey in self._surveys if survey is not self._filling):
            return  # it would only put an unknown in a table, and nothing calls it
        with nullcontext() if is_entry else machine.branches.perhaps():
            if value is None:
                machine.execute(ir.Block(pending.parts[0].node, pending.parts), pending.scope)
            else:
                machine.call(self._callable(value, pending.cls), self._unknown_arguments(value))

    def _has_run(self, pending: Pending) -> bool:
        return (
            pending.value.attributes if isinstance(pending.value, Function) else pending.parts[0]
        ) in self._machine.has_run

    def _uncalled(self, waiting: list[Pending]) -> list[Pending]:
        """Those that no other waiting code calls: running the callers first gives the rest their real arguments."""
        by_file: dict[str, list[Pending]] = {}
        for pending in waiting:
            by_file.setdefault(pending.scope.source.path, []).append(pending)

        def is_called(pending: Pending) -> bool:
            name = self._name_of(pending) or ""
            return any(
                other.parts[0] is not pending.parts[0]
                and other.parts[0].node.start_byte <= offset < other.parts[-1].node.end_byte
                for survey in self._surveys
                for path, offset in survey.mentions.get(name, ())
                for other in by_file.get(path, ())
            )

        return [pending for pending in waiting if not is_called(pending)]

    def _name_of(self, pending: Pending) -> str | None:
        if not isinstance(pending.value, Function):
            return None
        is_constructor = pending.value.code.name == self._machine.dialect.constructor
        return name_of(pending.scope.source, ((is_constructor and pending.cls) or pending.value).code.node)

    def _callable(self, function: Function, cls: Class | None) -> Value:
        machine = self._machine
        if cls is None or function.kind == "static":
            return function
        if function.code.name == machine.dialect.constructor:
            return cls
        instance = machine.instances.get(cls) or machine.call(cls, self._unknown_arguments(function))
        return function.bound_to(cls if function.kind == "classmethod" else instance)

    def _unknown_arguments(self, function: Function) -> Call:
        call = Call(self._machine, function.origin, [])
        call.more = True
        return call
