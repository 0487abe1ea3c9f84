"""JSON with its usual slips mended in memory, so that a file with a syntax error can still be scored."""

import json
import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

from shipworthy.artifacts.document import Document, Problem, nowhere, replacing
from shipworthy.core.errors import UnreadableError
from shipworthy.core.finding import Fix, Location
from shipworthy.core.jsondoc import JsonDocument
from shipworthy.core.lines import LineIndex
from shipworthy.core.pointers import child

_STRING = r'"(?:[^"\\\n]|\\.)*+"?'
_COMMENT = re.compile(rf"{_STRING}|(//[^\n]*|/\*(?s:.*?)(?:\*/|\Z))")
_TRAILING_COMMA = re.compile(rf"{_STRING}|(,)(?=\s*+[\]}}])")
_BRACKET = re.compile(rf"{_STRING}|([\[\]{{}}])")
_ESCAPE = re.compile(r"(?i)\\(?:ud[89ab]..\\ud[c-f]..|(ud[89a-f]..)|.)")
_MEMBER = re.compile(r"""(\s*+)["']?([\w$-]++)["']?\s*+:\s*+([^,].*)""")
_MOST_REPAIRS = 10


def read_json(file: str, text: str, *, comments: bool = False) -> Document:
    # Half a surrogate pair is valid JSON, but nothing downstream can encode it.
    text = _ESCAPE.sub(lambda escape: r"\ufffd" if escape[1] else escape[0], text)
    try:
        return _document(JsonDocument(file, text), ())
    except UnreadableError as error:
        if "not valid JSON" not in error.reason:
            raise
    text, problems = _without_extensions(file, text)
    problems = [] if comments else problems
    for _ in range(_MOST_REPAIRS):
        try:
            return _document(JsonDocument(file, text), tuple(problems[:1]))
        except UnreadableError as error:
            cause = error.__cause__
            if not isinstance(cause, ValueError):
                raise
        if not isinstance(cause, json.JSONDecodeError):
            problems.append(Problem("broken-data", f"Invalid JSON: {cause}.", Location(file, 1)))
            break
        line = min(cause.lineno, text.rstrip().count("\n") + 1)
        reason = cause.msg.removesuffix(" at").removesuffix(" starting")
        problems.append(Problem("broken-data", f"Invalid JSON: {reason[0].lower()}{reason[1:]}.", Location(file, line)))
        if (mended := _mended(text, cause)) is None:
            break
        text = mended
    return Document(None, nowhere, tuple(problems[:1]))


def _without_extensions(file: str, text: str) -> tuple[str, list[Problem]]:
    """The text with its comments and trailing commas blanked, so that every position stays as it was."""
    lines, problems = LineIndex(file, text), []

    def blank(match: re.Match[str]) -> str:
        return re.sub(".", " ", match[0]) if match[1] else match[0]

    for pattern, what in ((_COMMENT, "comments"), (_TRAILING_COMMA, "a trailing comma")):
        if spans := [lines.span(*match.span()) for match in pattern.finditer(text) if match[1]]:
            edits = tuple(replacing(span, "") for span in spans)
            fix = Fix(f"Remove {what.replace('a ', 'the ')}.", edits, safe=pattern is _TRAILING_COMMA)
            problems.append(Problem("broken-data", f"Invalid JSON: {what} cannot be used here.", spans[0], fix))
            text = pattern.sub(blank, text)
    return text, sorted(problems, key=lambda problem: problem.location.line or 0)


def _mended(text: str, error: json.JSONDecodeError) -> str | None:
    before, after = text[: error.pos], text[error.pos :]
    if error.msg.startswith("Extra data"):
        return before
    if error.msg.startswith("Invalid \\"):
        return f"{before}/{after[1:]}"
    if error.msg.startswith("Expecting ','") and after[:1] in ('"', "{", "["):
        return f"{before.rstrip()},{before[len(before.rstrip()) :].removesuffix(' ')}{after}"
    if after.strip(" \t\n]}"):
        return _with_member_quoted(before, after)
    kept = before.rstrip().removesuffix(",")
    closers: list[str] = []
    for bracket in filter(None, _BRACKET.findall(kept)):
        if bracket in "[{":
            closers.append("]" if bracket == "[" else "}")
        elif closers:
            closers.pop()
    return kept + "".join(reversed(closers)) if closers else None


def _with_member_quoted(before: str, after: str) -> str | None:
    """A member on a line of its own, in single quotes or with none, is written again as JSON would have it."""
    start, end = before.rfind("\n") + 1, len(before) + len(after.partition("\n")[0])
    text = before + after
    member = _MEMBER.fullmatch(text[start:end].rstrip())
    if not member:
        return None
    indent, key, value = member.groups("")
    comma, value = "," * value.endswith(","), value.removesuffix(",")
    if value not in ("{", "[") and not value.startswith("["):
        value = value.lower() if value in ("True", "False") else json.dumps(value.strip("\"'"))
    written = f'{indent}"{key}": {value.replace(chr(39), chr(34)) if value[0] == "[" else value}{comma}'
    return text[:start] + written + text[end:] if written != text[start:end] else None


def _document(parsed: JsonDocument, problems: tuple[Problem, ...]) -> Document:
    def locate(pointer: str, with_key: bool) -> Location | None:
        return parsed.locate(pointer, with_key=with_key)

    for pointer in islice(_repeated(json.loads(parsed.text, object_pairs_hook=tuple), ""), _MOST_REPAIRS):
        message = f"The key `{pointer[1:]}` is set twice, and only the last counts."
        problems += (Problem("repeated-key", message, locate(pointer, True) or Location(parsed.file, 1)),)
    return Document(parsed.value, locate, problems)


def _repeated(value: Any, pointer: str) -> Iterator[str]:
    """`value` has its objects as tuples of pairs."""
    seen: dict[Any, Any] = {}
    for key, member in value if isinstance(value, tuple) else enumerate(value) if isinstance(value, list) else ():
        if (
            isinstance(key, str)
            and seen.setdefault(key, member) != member
            and not key.startswith(("/", "_", "$comment"))
        ):
            yield child(pointer, key)
        if isinstance(member, tuple | list):
            yield from _repeated(member, child(pointer, key))
