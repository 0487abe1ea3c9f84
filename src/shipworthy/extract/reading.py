"""Parses the files that evaluation needs, and keeps account of those that are unreadable or have syntax errors."""

import warnings

from tree_sitter import Node

from shipworthy.core.errors import UnreadableError
from shipworthy.core.finding import Location, Skip
from shipworthy.core.limits import MIB
from shipworthy.core.project import Project
from shipworthy.syntax.damage import syntax_errors
from shipworthy.syntax.languages import parse_source
from shipworthy.syntax.parsing import SourceFile

_HOLD_BLOCKS = frozenset(
    {"block", "function_definition", "class_definition", "decorated_definition"}
    | {f"{word}_statement" for word in ("if", "for", "while", "try", "with", "match")}
    | {f"{word}_clause" for word in ("elif", "else", "except", "finally", "case")}
)


class Reader:
    def __init__(self, project: Project, naming_sdk: frozenset[str]) -> None:
        self._project, self._naming_sdk = project, naming_sdk
        self._parsed: dict[str, SourceFile | None] = {}
        self.faults: dict[Location, Skip] = {}

    def parse(self, path: str) -> SourceFile | None:
        """A file with a syntax error is still given: what comes before the error is worth its findings."""
        if path not in self._parsed:
            self._parsed[path] = None
            try:
                source = self._parsed[path] = parse_source(self._project, path)
            except UnreadableError as error:
                self.faults[Location(path, 1)] = Skip(path, error.reason)
                return None
            if damage := _syntax_error(source, thorough=path in self._naming_sdk):
                self.faults[Location(path, damage[0])] = Skip(path, f"syntax error on line {damage[0]}: {damage[1]}")
        return self._parsed[path]


def _syntax_error(source: SourceFile, *, thorough: bool) -> tuple[int, str] | None:
    """The line and cause of the first error. `thorough` also finds bad indentation, which tree-sitter accepts."""
    found = next(((node.start_point[0] + 1, "invalid syntax") for node in syntax_errors(source)), None)
    if not source.path.endswith(".py") or len(source.source) > MIB:
        return found
    if not found and not (thorough and _may_be_misindented(source.root)):
        return None
    import symtable  # it compiles as `ast.parse` does, without the cost of making the tree

    try:
        with warnings.catch_warnings(action="ignore"):
            symtable.symtable(source.source.decode(), source.path, "exec")
    except SyntaxError as error:
        # What only this Python refuses may be the syntax of a newer one.
        return (error.lineno or 1, error.msg) if found or isinstance(error, IndentationError) else None
    except (RecursionError, MemoryError, ValueError):
        return found
    return None


def _may_be_misindented(module: Node) -> bool:
    """An empty block, or one whose statements do not line up. Asking Python about every file would cost far more."""
    pending = [module]
    while pending:
        node = pending.pop()
        parts = [part for part in node.named_children if not part.is_extra]
        if node.type in ("block", "module"):
            columns = {part.start_point[1] for part in parts}
            if len(columns) > 1 or (columns - {0} if node is module else not columns):
                return True
        pending += [part for part in parts if part.type in _HOLD_BLOCKS]
    return False
