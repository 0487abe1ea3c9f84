"""YAML 1.2 as clients read it, within bounds. What does not parse is read key by key, to be scored all the same."""

import json
import re
from collections.abc import Iterator
from typing import Any

import yaml

from shipworthy.artifacts.document import Document, Problem, replacing
from shipworthy.core.errors import UnreadableError
from shipworthy.core.finding import Fix, Location
from shipworthy.core.limits import DATA_DEPTH
from shipworthy.core.pointers import child

_MOST_VALUES = 100_000  # counted with aliases expanded
_WORDS = {
    spelling: value
    for word, value in {"true": True, "false": False, "null": None, "~": None, "": None}.items()
    for spelling in (word, word.title(), word.upper())
}
_NUMBER = re.compile(r"[-+]?[0-9]{1,18}(\.[0-9]{1,18})?")
_CORE_TAG = re.compile(r"!|tag:yaml\.org,2002:(?:str|int|float|bool|null|map|seq)")
_TOP_KEY = re.compile(r"(?m)^([\w-]{1,100}):(?=\s|\Z)[ \t]*")
_NEEDS_QUOTES = re.compile(r"[{}\[\]*&#!|>%@`]|:(?: |$)")


class _Builder:
    """Builds values from parser events. PyYAML's own builder recurses in C, and knows only YAML 1.1."""

    def __init__(self, file: str, text: str, first_line: int) -> None:
        self._file, self._first_line = file, first_line
        self._events: Iterator[Any] = yaml.parse(text, yaml.CSafeLoader)
        self._anchors: dict[str, tuple[Any, int]] = {}
        self._count = 0
        self._end: Any = None
        self.marks: dict[str, tuple[Any, Any, Any]] = {}  # where the key starts, and the value starts and ends
        self.repeated: list[str] = []

    def build(self) -> Any:
        value = None
        for event in self._events:
            if isinstance(event, yaml.NodeEvent):
                value = self._value(event, "", event, 0)
        return value

    def locate(self, pointer: str, with_key: bool) -> Location | None:
        if not pointer or pointer not in self.marks:
            return None
        key, start, end = self.marks[pointer]
        first, offset = key if with_key else start, self._first_line
        return Location(self._file, first.line + offset, first.column + 1, end.line + offset, end.column + 1)

    def _value(self, event: Any, pointer: str, key: Any, depth: int) -> Any:
        if depth > DATA_DEPTH:
            raise UnreadableError(self._file, f"nested deeper than the limit of {DATA_DEPTH} levels")
        before = self._count
        self._end = event.end_mark
        if isinstance(event, yaml.AliasEvent):
            value = self._aliased(event)
        else:
            value = self._written(event, pointer, depth)
            self._count += 1
            if event.anchor:
                self._anchors[event.anchor] = value, self._count - before
        if self._count > _MOST_VALUES:
            raise UnreadableError(self._file, f"its YAML holds or expands to more than {_MOST_VALUES:,} values")
        self.marks[pointer] = key.start_mark, event.start_mark, self._end
        return value

    def _aliased(self, event: Any) -> Any:
        if event.anchor not in self._anchors:
            raise yaml.MarkedYAMLError(None, None, "a value that starts with `*` is read as an alias", event.start_mark)
        value, size = self._anchors[event.anchor]
        self._count += size
        return value

    def _written(self, event: Any, pointer: str, depth: int) -> Any:
        if event.tag and not _CORE_TAG.fullmatch(event.tag):
            raise yaml.MarkedYAMLError(None, None, "a value that starts with `!` is read as a tag", event.start_mark)
        if isinstance(event, yaml.ScalarEvent):
            return event.value if event.style or event.tag else _plain(event.value)
        is_list = isinstance(event, yaml.SequenceStartEvent)
        members: dict[str, Any] = {}
        while not isinstance(first := next(self._events), yaml.CollectionEndEvent):
            name = str(len(members)) if is_list else self._key(first, depth)
            if name in members:
                self.repeated.append(child(pointer, name))
            members[name] = self._value(
                first if is_list else next(self._events), child(pointer, name), first, depth + 1
            )
        if event.flow_style:
            self._end = first.end_mark
        return list(members.values()) if is_list else members

    def _key(self, event: Any, depth: int) -> str:
        return event.value if isinstance(event, yaml.ScalarEvent) else str(self._value(event, "?", event, depth + 1))


def _plain(text: str) -> Any:
    if text in _WORDS:
        return _WORDS[text]
    if number := _NUMBER.fullmatch(text):
        return float(text) if number[1] else int(text)
    return text


def read_yaml(file: str, text: str, first_line: int = 1) -> Document:
    builder = _Builder(file, text, first_line)
    try:
        value = builder.build()
    except yaml.YAMLError as error:
        return _salvage(file, text, first_line, error)
    repeats = (
        Problem(
            "repeated-key", f"The key `{pointer[1:]}` is set twice.", builder.locate(pointer, True) or Location(file)
        )
        for pointer in builder.repeated
    )
    return Document(value, builder.locate, tuple(repeats))


def _salvage(file: str, text: str, first_line: int, error: yaml.YAMLError) -> Document:
    keys = list(_TOP_KEY.finditer(text))
    if len(keys) > _MOST_VALUES // 100:
        raise UnreadableError(file, "its YAML does not parse, and has too many keys to read one by one")
    values: dict[str, Any] = {}
    parts: dict[str, _Builder] = {}
    unparsed: dict[str, tuple[Location, str]] = {}
    for key, end in zip(keys, [*(key.start() for key in keys[1:]), len(text)], strict=False):
        line = first_line + text.count("\n", 0, key.start())
        part = parts[key[1]] = _Builder(file, text[key.start() : end], line)
        if (parsed := _mapping_or_none(part)) is not None:
            values |= parsed
        else:
            raw = values[key[1]] = text[key.end() : end].rstrip()
            column = len(key[0]) + 1
            unparsed[key[1]] = Location(file, line, column, line, column + len(raw.partition("\n")[0])), raw

    def locate(pointer: str, with_key: bool) -> Location | None:
        name = pointer[1:].partition("/")[0]
        if name in unparsed:
            return Location(file, unparsed[name][0].line)
        return parts[name].locate(pointer, with_key) if name in parts else None

    return Document(values, locate, (_quotable(unparsed) or _broken(file, text, first_line, error),))


def _mapping_or_none(part: _Builder) -> dict[str, Any] | None:
    try:
        value = part.build()
    except yaml.YAMLError:
        return None
    return value if isinstance(value, dict) else None


def _quotable(unparsed: dict[str, tuple[Location, str]]) -> Problem | None:
    """The fault, if it is only that one-line values need quotes."""
    if not unparsed or any(
        "\n" in raw or not _NEEDS_QUOTES.search(raw) or _is_quoted(raw) for _, raw in unparsed.values()
    ):
        return None
    key, (span, raw) = next(iter(unparsed.items()))
    culprit = "the unquoted `: `" if raw[0] not in "[{*&!|>%@`" else f"the unquoted `{raw[0]}`"
    edits = tuple(replacing(span, json.dumps(raw, ensure_ascii=False)) for span, raw in unparsed.values())
    fix = Fix(f"Put the value of `{key}` in quotes.", edits, safe=True)
    return Problem("loose-yaml", f"In `{key}`, {culprit} makes the YAML invalid.", span, fix, tuple(unparsed))


def _is_quoted(raw: str) -> bool:
    return raw[0] in "\"'" and raw[-1] == raw[0]


def _broken(file: str, text: str, first_line: int, error: yaml.YAMLError) -> Problem:
    if not isinstance(error, yaml.MarkedYAMLError):
        line = text.encode().count(b"\n", 0, getattr(error, "position", 0))
        return Problem("broken-yaml", "Invalid YAML: it holds a control character.", Location(file, first_line + line))
    # An unclosed quote or bracket is noticed far from where it opens.
    opened = re.search("quoted|simple key|flow", error.context or "") and "escape" not in (error.problem or "")
    mark = error.context_mark if opened else error.problem_mark
    place = Location(file, first_line + mark.line, mark.column + 1) if mark else Location(file, first_line)
    written = text.split("\n")[mark.line :] if mark else []
    reason = "a tab is used to indent" if written and written[0].lstrip(" ").startswith("\t") else error.problem
    if written and ":\xa0" in written[0]:
        reason = "a non-breaking space follows the colon"
    return Problem("broken-yaml", f"Invalid YAML: {reason}.", place)
