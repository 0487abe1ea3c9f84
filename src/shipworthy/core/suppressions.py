"""Inline suppression: `shipworthy: ignore[rule, rule] reason`, in a comment of any language."""

import re
from typing import NamedTuple

from shipworthy.core.selectors import split_selectors

_COMMENT = re.compile(r"(?:#|//|/\*|<!--)[ \t]{0,8}shipworthy:[ \t]{0,8}ignore(-file)?\[([^\]\n]{1,500})\](.*)")
_COMMENT_END = re.compile(r"\*/|-->")


class Suppression(NamedTuple):
    selectors: tuple[str, ...]
    reason: str
    line: int
    applies_to: int | None  # None: the whole file


def find_suppressions(text: str) -> list[Suppression]:
    """A comment after code covers its own line; a comment alone covers the next line that is not one."""
    if "shipworthy:" not in text:
        return []
    found: list[Suppression] = []
    covered = text.count("\n") + 2
    for number, line in reversed(list(enumerate(text.split("\n"), 1))):
        comment = _COMMENT.search(line)
        if line[: comment.start() if comment else None].strip():
            covered = number
        if comment:
            reason = _COMMENT_END.split(comment[3])[0].strip(" \t-:")
            found.append(Suppression(split_selectors([comment[2]]), reason, number, None if comment[1] else covered))
    return found
