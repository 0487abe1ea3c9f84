"""Structured data read as far as it can be, with the place of each value and whatever was wrong with it."""

from collections.abc import Callable
from typing import Any, NamedTuple

from shipworthy.artifacts.clients import Defect
from shipworthy.core.finding import Edit, Fix, Location
from shipworthy.core.pointers import steps_of


class Problem(NamedTuple):
    defect: Defect
    message: str
    location: Location
    fix: Fix | None = None
    keys: tuple[str, ...] = ()  # the top-level keys at fault


class Document(NamedTuple):
    value: Any  # None when nothing could be read
    locate: Callable[[str, bool], Location | None]  # a pointer's value, or with True its key and value
    problems: tuple[Problem, ...] = ()
    unfinished: tuple[str, ...] = ()  # pointers to the values that the end of the file cuts short


def nowhere(pointer: str, with_key: bool) -> None:
    return None


def value_at(value: Any, pointer: str) -> Any:
    for step in steps_of(pointer):
        if isinstance(value, list) and step.isdecimal() and int(step) < len(value):
            value = value[int(step)]
        else:
            value = value.get(step) if isinstance(value, dict) else None
    return value


def replacing(span: Location, text: str) -> Edit:
    line, column = span.line or 1, span.column or 1
    return Edit(span.file, line, column, span.end_line or line, span.end_column or column, text)
