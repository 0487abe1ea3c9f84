"""Offsets in a text as lines and columns."""

import re
from bisect import bisect_right

from shipworthy.core.finding import Location


class LineIndex:
    def __init__(self, file: str, text: str) -> None:
        self._file = file
        self._starts = [0, *(match.end() for match in re.finditer("\n", text))]

    def position(self, offset: int) -> tuple[int, int]:
        line = bisect_right(self._starts, offset)
        return line, offset - self._starts[line - 1] + 1

    def offset(self, line: int, column: int) -> int:
        return self._starts[line - 1] + column - 1

    def span(self, start: int, end: int) -> Location:
        return Location(self._file, *self.position(start), *self.position(end))
