"""Whether an edit leaves a file as parsable as it was."""

import warnings

from shipworthy.core.errors import UnreadableError
from shipworthy.core.jsondoc import parse_json
from shipworthy.syntax.languages import manifest_for


def still_parses(file: str, before: str, after: str) -> bool:
    """Every parser that accepted the file must still do so. A saved list is JSON whatever its name."""
    return all(parses(file, after) or not parses(file, before) for parses in (_as_json, _as_source, _as_python))


def _as_json(file: str, text: str) -> bool:
    try:
        parse_json(file, text)
    except UnreadableError:
        return False
    return True


def _as_source(file: str, text: str) -> bool:
    from shipworthy.syntax.parsing import parse_text

    manifest = manifest_for(file)
    try:
        return manifest is not None and not parse_text(file, text, manifest.language()).root.has_error
    except UnreadableError:
        return False


def _as_python(file: str, text: str) -> bool:
    """Python's own parser is stricter than the grammar, though it knows only its own version's syntax."""
    import ast

    try:
        with warnings.catch_warnings(action="ignore"):
            return file.endswith(".py") and bool(ast.parse(text))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return False
