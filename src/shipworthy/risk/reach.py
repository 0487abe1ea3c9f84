"""Finds the functions that tools reach, by following calls by name from their handlers.

Names are not resolved: a call leads to another file only if the caller's file mentions that module or class.
"""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache

from shipworthy.core.errors import UnreadableError
from shipworthy.core.paths import left_out_as
from shipworthy.risk.inventory import Inventory
from shipworthy.risk.shapes import Shape, innermost
from shipworthy.risk.workspace import Workspace
from shipworthy.syntax.languages import suffix_of

Place = tuple[str, int]  # a file, and the index of a function in it

_CONSTRUCTORS = ("__init__", "constructor")
_STANDS_FOR_FOLDER = ("__init__", "index")
_SAME_FAMILY = {"typescript": "javascript", "tsx": "javascript"}
_WORD = re.compile(r"\w+")


class CallGraph:
    def __init__(self, workspace: Workspace, inventory: Inventory) -> None:
        self._workspace = workspace
        self._files = {path: file.functions for path, file in inventory.files.items() if file.functions}
        self._by_id = {shape.id: (path, i) for path, shapes in self._files.items() for i, shape in enumerate(shapes)}
        self._by_name: defaultdict[str, list[Place]] = defaultdict(list)
        for path, index in self._by_id.values():
            self._by_name[_called_as(self._files[path][index])].append((path, index))
        self._words = cache(lambda path: frozenset(_WORD.findall(workspace.project.text(path))))
        self._callees = cache(self._callees_in)

    def reached_from(self, handlers: Sequence[str]) -> dict[str, int]:
        """From function ids: the id of each function that they reach, with the index of the nearest of them."""
        found: dict[Place, int] = {}
        for order, handler in enumerate(handlers):
            if handler in self._by_id:
                found.setdefault(self._by_id[handler], order)
        queue = list(found)
        for path, index in queue:
            for callee in self._callees(path).get(index, ()):
                if callee not in found:
                    found[callee] = found[path, index]
                    queue.append(callee)
        return {self._files[path][index].id: order for (path, index), order in found.items()}

    def _callees_in(self, path: str) -> dict[int | None, dict[Place, None]]:
        callees: defaultdict[int | None, dict[Place, None]] = defaultdict(dict)
        for index, shape in enumerate(self._files[path]):
            callees[shape.parent][path, index] = None  # a closure is part of the function around it
        targets = cache(lambda name, is_member: self._targets(path, name, is_member=is_member))
        for caller, name, is_member in self._calls(path):
            callees[caller] |= dict.fromkeys(targets(name, is_member))
        return callees

    def _calls(self, path: str) -> Iterator[tuple[int | None, str, bool]]:
        from shipworthy.syntax.parsing import parse_file
        from shipworthy.syntax.queries import capture

        manifest = self._workspace.languages[suffix_of(path)]
        try:
            source = parse_file(self._workspace.project, path, manifest.language())
        except UnreadableError:
            return
        found = capture(source.root, manifest, ("calls", "member_calls"))
        calls = sorted(
            ((node.start_point[0] + 1, node.start_point[1]), source.text(node), kind == "member_calls")
            for kind, nodes in found.items()
            for node in nodes
        )
        callers = innermost(self._files[path], (position for position, _, _ in calls))
        yield from ((caller, name, is_member) for caller, (_, name, is_member) in zip(callers, calls, strict=True))

    def _targets(self, path: str, name: str, *, is_member: bool) -> list[Place]:
        callable_here = [place for place in self._by_name.get(name, ()) if self._may_call(path, place, is_member)]
        here = [place for place in callable_here if place[0] == path]
        if here and not is_member:
            return here
        mentioned = [place for place in callable_here if place[0] == path or self._mentions(path, place)]
        # A lone function of that name may be imported through a module that re-exports it.
        return mentioned or (callable_here if len(callable_here) == 1 and not is_member else [])

    def _may_call(self, path: str, place: Place, is_member: bool) -> bool:
        other, index = place
        shape = self._files[other][index]
        is_method = "." in shape.symbol and shape.name not in _CONSTRUCTORS
        if shape.parent is not None:
            return is_member and (other == path or self._files[other][shape.parent].parent is None)
        is_shipped = other == path or left_out_as(other) in (None, left_out_as(path))
        return is_shipped and self._family(other) == self._family(path) and (is_member or not is_method)

    def _mentions(self, path: str, place: Place) -> bool:
        other, index = place
        folder, file = posixpath.split(other)
        stem, is_go = file.partition(".")[0], file.endswith(".go")
        if is_go and folder == posixpath.dirname(path):
            return True
        module = posixpath.basename(folder) if is_go or stem in _STANDS_FOR_FOLDER else stem
        owner = self._files[other][index].symbol.rpartition(".")[0]
        words = self._words(path)
        return any((parts := _WORD.findall(name)) and words.issuperset(parts) for name in (module, owner))

    def _family(self, path: str) -> str:
        language = self._workspace.languages[suffix_of(path)].id
        return _SAME_FAMILY.get(language, language)


def _called_as(shape: Shape) -> str:
    """A constructor is called by its class's name."""
    owner = shape.symbol.rpartition(".")[0].rpartition(".")[2]
    return owner if shape.name in _CONSTRUCTORS and owner else shape.name
