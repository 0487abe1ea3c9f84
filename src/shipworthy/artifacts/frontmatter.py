"""The YAML block at the top of a Markdown file, found even where a client would miss it."""

import re
from typing import NamedTuple

from shipworthy.artifacts.document import Document, Problem, nowhere
from shipworthy.artifacts.read_yaml import read_yaml
from shipworthy.core.finding import Edit, Fix, Location

_OPEN = re.compile(r"---[ \t]*\n")
_CLOSE = re.compile(r"(?m)^---[ \t]*$")
_KEYS = "name|description|applyTo|globs|alwaysApply|paths|allowed-tools|argument-hint"
_FENCE = r"[ \t]{0,8}(?:[-+\u2013\u2014]{1,8}|`{3}ya?ml)[ \t]{0,8}"
_ATTEMPT = re.compile(rf"(?m)(?:\A|^({_FENCE})\n)(?=(?:[\w-]{{1,40}}:.*\n){{0,8}}?(?:{_KEYS}):)")
_ATTEMPT_END = re.compile(rf"(?m)^(?:{_FENCE}|```|\.\.\.|)$")
_LOOKED_AT = 1_500  # characters; a block further down is an example, not a slip
_MOST_LINES_ABOVE = 10


class Frontmatter(NamedTuple):
    document: Document
    body_start: int  # 0 when there is no frontmatter
    closing_line: int | None = None  # set when a client finds the block, so that keys can be added to it


def read_frontmatter(file: str, text: str) -> Frontmatter:
    if opening := _OPEN.match(text):
        if closing := _CLOSE.search(text, opening.end()):
            document = _as_mapping(file, read_yaml(file, text[opening.end() : closing.start()], 2))
            return Frontmatter(document, closing.end(), text.count("\n", 0, closing.start()) + 1)
        if _ATTEMPT.match(text[:_LOOKED_AT]):
            fix = Fix("Add a line that holds only `---` after the last key.")
            return _unseen(file, text, opening.end(), "The frontmatter is never closed.", fix)
    elif (attempt := _ATTEMPT.search(text[:_LOOKED_AT])) and (slip := _slip(file, text, attempt)):
        return _unseen(file, text, attempt.end(), *slip)
    return Frontmatter(Document({}, nowhere), 0)


def _slip(file: str, text: str, attempt: re.Match[str]) -> tuple[str, Fix] | None:
    above = text[: attempt.start()]
    line = above.count("\n") + 1
    if not above:
        return "The frontmatter does not open with exactly `---`.", Fix("Put the keys between two lines of `---`.")
    if line > _MOST_LINES_ABOVE or "```" in above + attempt[1] or "~~~" in above:
        return None
    message = f"The frontmatter starts on line {line}, and is only read from line 1."
    if above.strip():
        return message, Fix("Move whatever stands above the first `---` below the frontmatter.")
    return message, Fix("Remove the empty lines above it.", (Edit(file, 1, 1, line, 1, ""),), safe=True)


def _unseen(file: str, text: str, start: int, message: str, fix: Fix) -> Frontmatter:
    closing = _ATTEMPT_END.search(text, start)
    end = closing.start() if closing else len(text)
    document = read_yaml(file, text[start:end], text.count("\n", 0, start) + 1)
    problem = Problem("hidden-frontmatter", message, Location(file, 1), fix)
    value = document.value if isinstance(document.value, dict) else {}
    return Frontmatter(Document(value, document.locate, (problem,)), closing.end() if closing else end)


def _as_mapping(file: str, document: Document) -> Document:
    if isinstance(document.value, dict):
        # A key with nothing after it is as good as absent.
        return document._replace(value={key: value for key, value in document.value.items() if value is not None})
    problem = Problem("broken-yaml", "The frontmatter is not a set of `key: value` lines.", Location(file, 2))
    return Document({}, nowhere, () if document.value is None else (problem,))
