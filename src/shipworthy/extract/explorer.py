"""Drives the evaluator over one language's files until every place that can register a tool has been reached.

Entry points run first, as they would for real. What matters and is still untouched then (a callback, a function
called through a framework, a branch that the default settings do not take) runs with unknown arguments.
"""

import posixpath
import re
from collections.abc import Callable
from contextlib import nullcontext
from functools import partial
from importlib import import_module

from tree_sitter import Node

from shipworthy.core.errors import UnreadableError
from shipworthy.core.finding import Skip
from shipworthy.core.progress import tracked
from shipworthy.core.project import Project
from shipworthy.extract.damage import syntax_error
from shipworthy.extract.languages import Language
from shipworthy.extract.models import SdkModels
from shipworthy.extract.server import Discoveries, Guess
from shipworthy.extract.sources import Sources
from shipworthy.extract.survey import Survey, name_of
from shipworthy.extract.versions import Versions
from shipworthy.resolve import classes, ir
from shipworthy.resolve.budget import OutOfStepsError
from shipworthy.resolve.machine import Machine
from shipworthy.resolve.values import Call, Class, Function, Native, Origin, Record, Scope, Unknown, Value
from shipworthy.syntax.languages import parse_source
from shipworthy.syntax.parsing import SourceFile

STEPS_A_ROOT = 3_000_000
STEPS_IN_ALL = 12_000_000

_ENTRY_NAME = re.compile(r"(?i)_?(main|cli|run|serve|start|init|setup|bootstrap|lifespan)(_?(mcp|server|stdio|async))*")

Pending = Function | Class | tuple[list[ir.Code], Scope]


class Explorer:
    def __init__(self, project: Project, language: Language, sources: Sources, versions: Versions) -> None:
        self._project, self._language, self._sources = project, language, sources
        self.found = Discoveries()
        self.skipped: dict[str, Skip] = {}
        self.unreached: list[Origin] = []  # places that may register tools, and were not evaluated
        self._parsed: dict[str, SourceFile | None] = {}
        self._pending: dict[ir.Code, Pending] = {}
        self._replaced: list[Origin] = []
        self._steps_left = STEPS_IN_ALL
        self._definers: dict[ir.Code, Pending] = {}
        self.survey = Survey(sources, self.parse, language.creates, language.declares)
        self._definitions = Survey(sources, self.parse, language.defines)
        self._models: SdkModels = import_module(f"shipworthy.extract.{language.name}.sdk").Models(
            self.found, sources, versions
        )
        self.machine = self._models.machine = Machine(project, self._models.dialect, self)

    def explore(self, entry: str | None) -> None:
        for path in tracked("Finding tools", self._roots(entry)):
            if source := self.parse(path):
                is_start = path == entry or re.search(self._language.starts, self._sources.texts[path]) is not None
                self._attempt(Origin(source, source.root), partial(self.machine.loader.run, path, as_main=is_start))
        self._finish()
        self._find_unreached()
        if not any(server.tools and not server.gaps for server in self.found.servers):
            self._steps_left = min(self._steps_left, STEPS_A_ROOT // 4)
            self._pending |= self._definers  # so that the tools which are at least defined can be listed
            self._finish()

    def _finish(self) -> None:
        self._run_pending()
        while self.found.later:
            self._attempt(*self.found.later.pop(0))
            self._run_pending()

    # What the evaluator asks of its host

    def parse(self, path: str) -> SourceFile | None:
        if path not in self._parsed:
            self._parsed[path] = None
            try:
                source = self._parsed[path] = parse_source(self._project, path)
            except UnreadableError as error:
                self.skipped[path] = Skip(path, error.reason)
                return None
            if damage := syntax_error(source, thorough=path in self._sources.naming_sdk):
                self.skipped[path] = Skip(path, f"syntax error on line {damage[0]}: {damage[1]}")
        return self._parsed[path]

    def external(self, path: str) -> Value:
        return self._models.external(path)

    def substitute(self, value: Class | Function | Record) -> Value:
        model = self._models.substitute(value)
        if model and not isinstance(value, Record):
            self._replaced.append(Origin(value.scope.source, value.code.node))
        return model

    def unknown_call(self, callee: Unknown, call: Call) -> Value:
        return self._models.unknown_call(callee, call)

    def matters(self, source: SourceFile, node: Node) -> bool:
        return self.survey.matters(source, node) or self._definitions.matters(source, node)

    def file_matters(self, path: str) -> bool:
        return self.survey.file_matters(path) or self._definitions.file_matters(path)

    def not_run(self, what: Pending) -> None:
        parts: list[ir.Code] = what[0] if isinstance(what, tuple) else [what.code]
        may_register = any(self.survey.matters(_scope_of(what).source, part.node) for part in parts)
        (self._pending if may_register else self._definers)[parts[0]] = what

    # Exploring

    def _roots(self, entry: str | None) -> list[str]:
        """Files that start a server come first, so that the modules which they import run in their real order."""
        survey, starts = self.survey, re.compile(self._language.starts).search
        modules = {_module_name(path) for path in survey.starts}
        starters = [
            path
            for path, text in self._sources.texts.items()
            if (survey.file_matters(path) or ("__main__" in text and any(module in text for module in modules)))
            and starts(text)
        ]
        # A module that others import is less likely to be where the program starts.
        texts = [self._sources.texts[path] for path in survey.files]
        creating = sorted(survey.starts, key=lambda path: (sum(_module_name(path) in text for text in texts), path))
        first = [entry] if entry in self._sources.texts else []
        return list(
            dict.fromkeys([*filter(None, first), *starters, *creating, *survey.files, *self._definitions.files])
        )

    def _attempt(self, origin: Origin, run: Callable[[], object]) -> None:
        budget = self.machine.budget
        budget.left = granted = min(STEPS_A_ROOT, self._steps_left)
        self.found.root = origin.source.path
        try:
            run()
        except (OutOfStepsError, RecursionError):
            reason = "too long or too deeply nested to evaluate within the limits"
            self.skipped.setdefault(origin.source.path, Skip(origin.source.path, reason))
            self.unreached.append(origin)
        finally:
            self.found.guess = None
            self._steps_left -= granted - budget.left

    def _run_pending(self) -> None:
        has_run = self.machine.has_run
        while waiting := {code: what for code, what in self._pending.items() if code not in has_run}:
            self._pending = dict(waiting)
            definitions = [code for code, what in waiting.items() if isinstance(what, Class)]
            for code in definitions or self._uncalled(waiting) or list(waiting)[:1]:
                if code not in has_run:
                    has_run.add(code)
                    what = waiting[code]
                    self._attempt(Origin(_scope_of(what).source, code.node), partial(self._guess, what))

    def _uncalled(self, waiting: dict[ir.Code, Pending]) -> list[ir.Code]:
        """Those that no other waiting code calls: running the callers first gives the rest their real arguments."""
        spans: dict[str, list[tuple[ir.Code, int]]] = {}
        for code, what in waiting.items():
            last = what[0][-1] if isinstance(what, tuple) else code
            spans.setdefault(_scope_of(what).source.path, []).append((code, last.node.end_byte))

        def is_called(code: ir.Code) -> bool:
            return any(
                other is not code and other.node.start_byte <= offset < end
                for path, offset in self._mentions_of(waiting[code])
                for other, end in spans.get(path, ())
            )

        return [code for code in waiting if not is_called(code)]

    def _mentions_of(self, what: Pending) -> list[tuple[str, int]]:
        if not isinstance(what, Function):
            return []
        cls = _class_of(what)
        is_constructor = cls and what.code.name == self.machine.dialect.constructor
        name = name_of(what.scope.source, (cls if cls and is_constructor else what).code.node)
        return self.survey.mentions.get(name or "") or self._definitions.mentions.get(name or "", [])

    def _guess(self, what: Pending) -> None:
        machine = self.machine
        if isinstance(what, Class):
            classes.body_of(machine, what)  # which brings its methods to light
            return
        if not isinstance(what, Function):
            self.found.guess = Guess(is_probably_dead=True)
            with machine.branches.perhaps():
                machine.execute(ir.Block(what[0][0].node, what[0]), what[1])
            return
        name, cls = name_of(what.scope.source, what.code.node), _class_of(what)
        extends_sdk = cls is not None and any(isinstance(base, Native) for base in classes.lineage_of(machine, cls))
        is_entry = bool(name and _ENTRY_NAME.fullmatch(name))
        is_unused = name in self.survey.mentions and not is_entry and not self._mentions_of(what)
        self.found.guess = Guess(is_probably_dead=extends_sdk or is_unused)
        with nullcontext() if is_entry else machine.branches.perhaps():
            machine.call(self._callable(what, cls), _with_unknown_arguments(machine, what))

    def _callable(self, function: Function, cls: Class | None) -> Value:
        machine = self.machine
        if cls is None or function.kind == "static":
            return function
        if function.code.name == machine.dialect.constructor:
            return cls
        instance = machine.instances.get(cls) or machine.call(cls, _with_unknown_arguments(machine, function))
        return function.bound_to(cls if function.kind == "classmethod" else instance)

    def _find_unreached(self) -> None:
        registers = re.compile(self._language.registers.encode())
        for path in self.survey.files:
            source = self._parsed[path]
            for match in registers.finditer(source.source) if source else ():
                assert source
                name = source.root.descendant_for_byte_range(match.start() + 1, match.end() - 1)
                call = name.parent.parent if name and name.parent and name.type.endswith("identifier") else None
                if call and call not in self.machine.calls_made:
                    origin = Origin(source, call)
                    self.unreached += [] if any(part.contains(origin) for part in self._replaced) else [origin]


def _module_name(path: str) -> str:
    folder, file = posixpath.split(posixpath.splitext(path)[0])
    return posixpath.basename(folder) if file in ("__init__", "index") else file


def _scope_of(what: Pending) -> Scope:
    return what[1] if isinstance(what, tuple) else what.scope


def _class_of(function: Function) -> Class | None:
    cls = function.scope.fields.get("__class__")
    return cls if isinstance(cls, Class) else None


def _with_unknown_arguments(machine: Machine, function: Function) -> Call:
    call = Call(machine, function.origin, [])
    call.more = True
    return call
