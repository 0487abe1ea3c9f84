"""Finds the functions that tools reach, by following calls by name from their handlers.

Names are not resolved, so a call is followed into another file only where an import statement points to that file.
Missing a callee loses a note; following a namesake would drag in half of a large application.
"""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from typing import NamedTuple

from shipworthy.core.errors import UnreadableError
from shipworthy.core.paths import left_out_as
from shipworthy.risk.inventory import Inventory
from shipworthy.risk.shapes import Shape, innermost
from shipworthy.risk.workspace import Workspace
from shipworthy.syntax.languages import parse_source, suffix_of

_CONSTRUCTORS = ("__init__", "constructor")
_ITSELF = ("self", "this", "cls")
_STANDS_FOR_FOLDER = ("__init__", "index")
_SAME_FAMILY = {"typescript": "javascript", "tsx": "javascript"}
_WORD = re.compile(r"\w+")
_RECEIVER = re.compile(rb"(\w*)[\s?!]*\.\s*$")
_ALIAS = re.compile(r"\b(\w+)\s+as\s+(\w+)")
_LOOK_BACK = 120


class _Function(NamedTuple):
    file: str
    place: int  # its index in the file
    owner: str  # its class; empty if it is called by its name alone


class _Call(NamedTuple):
    caller: int | None
    name: str
    receiver: str | None  # the word before the dot; None if there is no dot


class _Module(NamedTuple):
    calls: list[_Call]
    imports: list[frozenset[str]]  # the words of each statement
    originals: dict[str, str]  # by alias
    words: frozenset[str]


class CallGraph:
    def __init__(self, workspace: Workspace, inventory: Inventory) -> None:
        self._workspace = workspace
        self._files = {path: file.functions for path, file in inventory.files.items()}
        self._by_name: defaultdict[str, list[_Function]] = defaultdict(list)
        for path, shapes in self._files.items():
            for index, shape in enumerate(shapes):
                if shape.parent is None:
                    name, owner = _called_as(shape)
                    self._by_name[name].append(_Function(path, index, owner))
        self._module = cache(self._read)
        self._calls_of = cache(self._calls_by_caller)

    def reached_from(self, handlers: Sequence[str]) -> dict[str, int]:
        """From function ids: the id of each function that they reach, with the index of the nearest of them."""
        places = {shape.id: (path, i) for path, shapes in self._files.items() for i, shape in enumerate(shapes)}
        found: dict[tuple[str, int], int] = {}
        for order, handler in enumerate(handlers):
            if handler in places:
                found.setdefault(places[handler], order)
        queue = list(found)
        for caller in queue:
            for callee in self._callees(*caller):
                if callee not in found:
                    found[callee] = found[caller]
                    queue.append(callee)
        return {self._files[path][index].id: order for (path, index), order in found.items()}

    def _callees(self, path: str, index: int) -> list[tuple[str, int]]:
        calls, closures = self._calls_of(path)
        called = [(target.file, target.place) for call in calls[index] for target in self._targets(path, call)]
        return [(path, closure) for closure in closures[index]] + called

    def _calls_by_caller(self, path: str) -> tuple[dict[int | None, list[_Call]], dict[int | None, list[int]]]:
        calls, closures = defaultdict(list), defaultdict(list)
        for call in dict.fromkeys(self._module(path).calls):
            calls[call.caller].append(call)
        for index, shape in enumerate(self._files[path]):
            closures[shape.parent].append(index)
        return calls, closures

    def _targets(self, path: str, call: _Call) -> list[_Function]:
        module = self._module(path)
        name = module.originals.get(call.name, call.name) if call.receiver is None else call.name
        named = [other for other in self._by_name.get(name, ()) if self._is_visible(path, other.file)]
        if call.receiver is None:
            plain = [other for other in named if not other.owner]
            return _beside(path, plain) or _imported(path, module, call.name, plain)
        if call.receiver in _ITSELF and (own := self._own_methods(path, call, named)):
            return own
        if through_import := _imported(path, module, call.receiver, named):
            return through_import
        return _methods_of_known_classes(path, module, named) or _only_method(module, named)

    def _own_methods(self, path: str, call: _Call, named: list[_Function]) -> list[_Function]:
        scopes = self._files[path][call.caller or 0].symbol.split(".")
        return [other for other in named if other.file == path and other.owner in scopes]

    def _is_visible(self, path: str, other: str) -> bool:
        languages = (self._workspace.languages[suffix_of(file)].id for file in (path, other))
        is_same_family = len({_SAME_FAMILY.get(language, language) for language in languages}) == 1
        return is_same_family and left_out_as(other) in (None, left_out_as(path))

    def _read(self, path: str) -> _Module:
        from shipworthy.syntax.queries import capture

        manifest = self._workspace.languages[suffix_of(path)]
        try:
            source = parse_source(self._workspace.project, path, manifest)
        except UnreadableError:
            return _Module([], [], {}, frozenset())
        found = capture(source.root, manifest, ("calls", "imports"))
        names = sorted(found["calls"], key=lambda node: node.start_byte)
        callers = innermost(self._files[path], ((node.start_point[0] + 1, node.start_point[1]) for node in names))
        calls = [
            _Call(caller, source.text(node), _receiver(source.source, node.start_byte))
            for caller, node in zip(callers, names, strict=True)
        ]
        statements = list(map(source.text, found["imports"]))
        originals = {alias: name for name, alias in _ALIAS.findall("\n".join(statements))}
        return _Module(calls, list(map(_words, statements)), originals, _words(source.text(source.root)))


def _called_as(shape: Shape) -> tuple[str, str]:
    """(name, owner). A constructor is called by its class's name, and a Go receiver is written `*Store[T]`."""
    scope = shape.symbol.rpartition(".")[0].rpartition(".")[2]
    owner = next(iter(_WORD.findall(scope)), "")
    return (owner, "") if owner and shape.name in _CONSTRUCTORS else (shape.name, owner)


def _receiver(source: bytes, offset: int) -> str | None:
    before = source[max(0, offset - _LOOK_BACK) : offset].rstrip()
    found = before.endswith(b".") and not before.endswith(b"...") and _RECEIVER.search(before)
    return found[1].decode() if found else None


def _words(text: str) -> frozenset[str]:
    return frozenset(_WORD.findall(text))


def _beside(path: str, candidates: Iterable[_Function]) -> list[_Function]:
    """Those that need no import: in the same file or, in Go, the same folder."""
    if path.endswith(".go"):
        return [other for other in candidates if posixpath.dirname(other.file) == posixpath.dirname(path)]
    return [other for other in candidates if other.file == path]


def _imported(path: str, module: _Module, name: str, candidates: list[_Function]) -> list[_Function]:
    """Those in the one file that best fits a statement that imports `name`."""
    statements = [words for words in module.imports if name in words]
    fits = {
        other: (max(_fit(other.file, words) for words in statements), -_distance(path, other.file))
        for other in (candidates if statements else ())
        if other.file != path
    }
    best = max(fits.values(), default=((0, 0), 0))
    return [other for other, fit in fits.items() if fit == best and any(fit[0])]


def _distance(path: str, other: str) -> int:
    return posixpath.relpath(f"/{other}", posixpath.dirname(f"/{path}")).count("/")


def _fit(file: str, statement: frozenset[str]) -> tuple[int, int]:
    """Whether the statement names the file's module, and how many of the folders that could re-export it."""
    *folders, stem = file.rpartition(".")[0].split("/")
    if folders and (stem in _STANDS_FOR_FOLDER or file.endswith(".go")):
        stem = folders.pop()
    names_module = _words(stem) <= statement
    if file.endswith(".go") and not names_module:  # Go re-exports nothing
        return 0, 0
    return names_module, sum(_words(folder) <= statement for folder in folders)


def _methods_of_known_classes(path: str, module: _Module, named: list[_Function]) -> list[_Function]:
    """For a receiver of unknown type: the methods of the classes that this file defines or imports."""
    by_class: defaultdict[str, list[_Function]] = defaultdict(list)
    for other in named:
        if other.owner in module.words:
            by_class[other.owner].append(other)
    return [
        method
        for owner, methods in by_class.items()
        for method in _beside(path, methods) or _imported(path, module, _import_name(owner, methods), methods)
    ]


def _only_method(module: _Module, named: list[_Function]) -> list[_Function]:
    """An object from an imported factory: the project has one method of that name, in a module that is imported."""
    is_certain = len(named) == 1 and named[0].owner and any(_fit(named[0].file, words)[0] for words in module.imports)
    return named if is_certain else []


def _import_name(owner: str, methods: list[_Function]) -> str:
    """Go imports a type's package, and the others its name."""
    return posixpath.basename(posixpath.dirname(methods[0].file)) if methods[0].file.endswith(".go") else owner
