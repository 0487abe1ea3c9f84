"""Syntax errors in the files that evaluation reads."""

import warnings

from shipworthy.core.limits import MIB
from shipworthy.syntax.parsing import SourceFile


def syntax_error(source: SourceFile, *, thorough: bool) -> tuple[int, str] | None:
    """The line and cause of the first error. `thorough` also finds bad indentation, which tree-sitter accepts."""
    node = source.first_error()
    found = (node.start_point[0] + 1, "invalid syntax") if node else None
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
