"""Parses the files that evaluation needs, and keeps account of those that are unreadable or have syntax errors."""

import warnings

from shipworthy.core.errors import UnreadableError
from shipworthy.core.finding import Location, Skip
from shipworthy.core.limits import MIB
from shipworthy.core.project import Project
from shipworthy.syntax.damage import syntax_errors
from shipworthy.syntax.languages import parse_source
from shipworthy.syntax.parsing import SourceFile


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
    if not source.path.endswith(".py") or not (found or thorough) or len(source.source) > MIB:
        return found
    import ast

    try:
        with warnings.catch_warnings(action="ignore"):
            ast.parse(source.source.decode())
    except SyntaxError as error:
        # What only this Python refuses may be the syntax of a newer one.
        return (error.lineno or 1, error.msg) if found or isinstance(error, IndentationError) else None
    except (RecursionError, MemoryError, ValueError):
        return found
    return None
