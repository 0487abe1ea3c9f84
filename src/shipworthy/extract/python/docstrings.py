"""Splits a docstring into a description and its parameters' texts, as fastmcp 3 and later do (through griffe)."""

import re
from collections.abc import Iterator
from itertools import takewhile
from textwrap import dedent, indent
from typing import NamedTuple

_PARAMETER_HEADINGS = {"args", "arguments", "params", "parameters"}
_HEADINGS = _PARAMETER_HEADINGS | {"param", "keyword args", "keyword arguments", "other parameters", "attributes"}
_HEADINGS |= {"returns", "return", "yields", "yield", "raises", "raise", "exceptions", "warns", "examples", "example"}
_HEADINGS |= {"warnings", "warning", "note", "notes", "important", "attention", "caution", "danger", "error", "hint"}
_HEADINGS |= {"tip", "todo", "references", "see also"}
_GOOGLE_HEADING = re.compile(r"(\w[\w -]{0,200}):(?:\s+\S.*)?")
_SPHINX_FIELD = re.compile(r":(?:param|parameter|arg|argument|key|keyword) (?:[^:]* )?(\w+):(.*)", re.DOTALL)


class Docstring(NamedTuple):
    description: str | None
    parameters: dict[str, str]


class _Section(NamedTuple):
    heading: str  # empty for plain text
    lines: list[str]


_Parsed = tuple[list[_Section], dict[str, str]]


def parse_docstring(text: str, *, any_section: bool) -> Docstring:
    """All of the dedented `text` is the description unless it has parameters or, with `any_section`, any section."""
    lines = text.split("\n")
    for sections, parameters in (style(lines) for style in (_google, _numpy, _sphinx)):
        if any_section and any(section.heading.lower() in _HEADINGS for section in sections):
            prose = takewhile(lambda section: section.heading.lower() not in _HEADINGS, sections)
            return Docstring("\n\n".join(filter(None, map(_as_prose, prose))).strip() or None, parameters)
        if parameters:
            texts = (_as_prose(section) for section in sections if not section.heading)
            return Docstring(next(filter(None, texts), None), parameters)
    return Docstring(text, {})


def _as_prose(section: _Section) -> str:
    text = "\n".join(section.lines).rstrip("\n")
    return f"{section.heading}:\n{indent(dedent(text), '    ')}" if section.heading else text


def _google(lines: list[str]) -> _Parsed:
    sections = list(_google_sections(lines))
    parameters = {}
    for section in sections:
        for first, *rest in _items(section.lines) if section.heading.lower() in _PARAMETER_HEADINGS else ():
            name, colon, text = first.partition(":")
            if colon:
                name = name.partition("(")[0] if name.rstrip().endswith(")") else name
                parameters[name.strip()] = "\n".join([text.lstrip(), *rest]).rstrip("\n")
    return sections, parameters


def _google_sections(lines: list[str]) -> Iterator[_Section]:
    """A heading counts only with a blank line above it and an indented line right below."""
    section, in_code = _Section("", []), False
    for above, line, below in zip(["", *lines], lines, [*lines[1:], ""], strict=False):
        if section.heading and line.strip() and not line.startswith(" "):
            yield section
            section = _Section("", [])
        in_code ^= not section.heading and line.lstrip().startswith("```")
        heading = None if in_code or above.strip() else _GOOGLE_HEADING.fullmatch(line.rstrip())
        if heading and below.startswith(" ") and below.strip():
            yield section
            section = _Section(heading[1], [])
        else:
            section.lines.append(line)
    yield section


def _items(lines: list[str]) -> list[list[str]]:
    """Each item starts at the first line's indent; deeper lines continue it."""
    margin = len(lines[0]) - len(lines[0].lstrip()) if lines else 0
    items: list[list[str]] = []
    for line in lines:
        depth = len(line) - len(line.lstrip())
        if items and (depth > margin or not line.strip()):
            items[-1].append(line[min(depth, 2 * margin) :] if margin else line)
        elif line.strip():
            items.append([line.lstrip()])
    return items


def _numpy(lines: list[str]) -> _Parsed:
    sections = [_Section("", [])]
    for line, below in zip(lines, [*lines[1:], ""], strict=True):
        if line.strip() and set(below.strip()) == {"-"}:
            sections.append(_Section(line.strip().lower(), []))
        elif set(line.strip()) != {"-"}:
            sections[-1].lines.append(line)
    parameters = {
        name.strip(): dedent("\n".join(rest)).strip("\n")
        for section in sections
        if section.heading in _PARAMETER_HEADINGS
        for first, *rest in _items(section.lines)
        for name in first.partition(":")[0].split(",")
    }
    return sections, parameters


def _sphinx(lines: list[str]) -> _Parsed:
    text, *fields = re.split(r"(?m)^(?=:\w)", "\n".join(lines))
    found = filter(None, map(_SPHINX_FIELD.fullmatch, fields))
    sections = [_Section("", text.split("\n")), *(_Section(re.split(r"\W", field)[1], []) for field in fields)]
    return sections, {field[1]: "\n".join(map(str.strip, field[2].strip().split("\n"))) for field in found}
