"""Edits to Python that are not changes to a literal."""

import ast
import warnings
from functools import cached_property

from shipworthy.core.finding import Edit
from shipworthy.edits.literals import NotLiteralError, spell
from shipworthy.edits.values import Source

_UNIONABLE = ("str", "int", "float", "bool", "list", "dict", "set", "List", "Dict", "Literal")
_IMPORTS = {"Annotated": ("typing", "typing_extensions"), "Field": ("pydantic", "pydantic.fields")}


class PythonFile:
    def __init__(self, source: Source) -> None:
        self._source = source
        try:
            with warnings.catch_warnings(action="ignore"):
                self._module: ast.Module | None = ast.parse(source.text)
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            self._module = None

    def describe_parameter(self, start: int, name: str, description: str) -> list[Edit]:
        """Wrap the annotation of the parameter that is written at `start`."""
        _, left, right = self._annotation(start, name)
        if self._source.lines.position(start)[0] <= self._first_imports[-1].lineno:
            raise NotLiteralError
        field = f", Field(description={spell(description, 'python')})]"
        return [*self._imports, self._source.edit(left, left, "Annotated["), self._source.edit(right, right, field)]

    def allow_none(self, start: int, name: str) -> list[Edit]:
        """Only the built-in types are sure to support `|` when the function is defined."""
        annotation, left, right = self._annotation(start, name)
        if isinstance(annotation, ast.Subscript) and ast.unparse(annotation.value) == "Annotated":
            annotation = annotation.slice.elts[0] if isinstance(annotation.slice, ast.Tuple) else annotation
            left, right = self._span(annotation)
        if self._source.text[left:right].partition("[")[0] not in _UNIONABLE:
            raise NotLiteralError
        return [self._source.edit(right, right, " | None")]

    def _annotation(self, start: int, name: str) -> tuple[ast.expr, int, int]:
        parameter = self._parameters.get(start)
        if parameter is None or parameter.arg != name or parameter.annotation is None:
            raise NotLiteralError
        return parameter.annotation, *self._span(parameter.annotation)

    def _span(self, node: ast.expr) -> tuple[int, int]:
        end = self._offset(node.end_lineno or node.lineno, node.end_col_offset or 0)
        return self._offset(node.lineno, node.col_offset), end

    def is_function_name(self, start: int, end: int) -> bool:
        line, column = self._source.lines.position(start)
        before = self._source.text[self._source.lines.offset(line, 1) : start] if column < 200 else ""
        return before.split() in (["def"], ["async", "def"]) and self._source.text[end : end + 1] == "("

    @cached_property
    def _nodes(self) -> list[ast.AST]:
        return list(ast.walk(self._module)) if self._module else []

    @cached_property
    def _parameters(self) -> dict[int, ast.arg]:
        return {self._offset(node.lineno, node.col_offset): node for node in self._nodes if isinstance(node, ast.arg)}

    @cached_property
    def _first_imports(self) -> list[ast.stmt]:
        """The module's first run of imports."""
        imports: list[ast.stmt] = []
        for statement in self._module.body if self._module else ():
            if isinstance(statement, ast.Import | ast.ImportFrom):
                imports.append(statement)
            elif imports:
                break
        if not imports:
            raise NotLiteralError
        return imports

    @cached_property
    def _imports(self) -> list[Edit]:
        """One edit that imports whichever of the two names is missing."""
        imports = self._first_imports
        missing = [name for name in _IMPORTS if not any(_brings(statement, name) for statement in imports)]
        if not self._bound.isdisjoint(missing):
            raise NotLiteralError
        last = imports[-1].end_lineno or imports[-1].lineno
        lines = "".join(f"from {_IMPORTS[name][0]} import {name}\n" for name in missing)
        return [Edit(self._source.file, last + 1, 1, last + 1, 1, lines)] if missing else []

    @cached_property
    def _bound(self) -> set[str]:
        """Names that the module already uses, which an import of ours could change the meaning of."""
        names = {node.id for node in self._nodes if isinstance(node, ast.Name)}
        names |= {node.asname or node.name for node in self._nodes if isinstance(node, ast.alias)}
        return names | {node.name for node in self._nodes if isinstance(node, ast.ClassDef | ast.FunctionDef)}

    def _offset(self, line: int, byte: int) -> int:
        start = self._source.lines.offset(line, 1)
        return start + len(self._source.text[start : start + byte].encode()[:byte].decode())


def _brings(statement: ast.stmt, name: str) -> bool:
    return (
        isinstance(statement, ast.ImportFrom)
        and statement.module in _IMPORTS[name]
        and any((alias.name, alias.asname or name) == (name, name) for alias in statement.names)
    )
