"""Styled, wrapped lines for a terminal. Importing rich would take longer than checking a small server."""

import re
from collections.abc import Iterable, Sequence
from unicodedata import combining, east_asian_width

from shipworthy.report.escaping import no_command, printable
from shipworthy.report.formats import View

_CODES = {"bold": "1", "dim": "2", "red": "31", "green": "32", "yellow": "33", "blue": "34", "cyan": "36"}
_STYLE = re.compile(r"\x1b\[[\d;]+m")
_NARROWEST, _WIDEST = 40, 120

SEVERITY_STYLES = {"error": "bold red", "warning": "bold yellow", "note": "bold blue"}


class Terminal:
    """Collects a report's lines. `paint`, `paragraph` and `table` escape their text; `line` takes painted text."""

    def __init__(self, view: View) -> None:
        self.width = min(max(view.width, _NARROWEST), _WIDEST)
        self._colour = view.colour
        self._lines: list[str] = []

    def paint(self, text: str, style: str = "") -> str:
        """`style` is names with spaces between them, such as "bold red"."""
        return self._styled(printable(text), style)

    def line(self, *painted: str) -> None:
        self._lines.append(no_command("".join(painted).rstrip()))

    def gap(self) -> None:
        if self._lines and self._lines[-1]:
            self._lines.append("")

    def heading(self, text: str) -> None:
        self.gap()
        self.line(self.paint(text, "bold"))

    def paragraph(self, text: str, style: str = "", *, lead: str = "") -> None:
        """`text`, wrapped, after the painted `lead`; later lines line up under the first."""
        indent = cells(lead)
        for row in _wrapped(printable(text), max(self.width - indent, 20)):
            self.line(lead, self._styled(row, style))
            lead = " " * indent

    def table(
        self, rows: Sequence[Sequence[tuple[str, str]]], *, right: Iterable[int] = (), wrap: bool = False
    ) -> None:
        """Rows of (text, style). The last column takes the room that is left, and is cut or wrapped to fit it."""
        right = set(right)
        padded = [[(elided(printable(text), self.width // 2), style) for text, style in row[:-1]] for row in rows]
        widths = [max(cells(text) for text, _ in column) for column in zip(*padded, strict=True)]
        for head, row in zip(padded, rows, strict=True):
            lead = "  "
            for index, ((text, style), width) in enumerate(zip(head, widths, strict=True)):
                room, text = " " * (width - cells(text)), self._styled(text, style)
                lead += "" if not width else f"{room}{text}  " if index in right else f"{text}{room}  "
            text, style = row[-1]
            if wrap:
                self.paragraph(text, style, lead=lead)
            else:
                self.line(lead, self._styled(clipped(printable(text), max(self.width - cells(lead), 12)), style))

    def text(self) -> str:
        return "\n".join(self._lines).strip("\n") + "\n"

    def _styled(self, text: str, style: str) -> str:
        if not (self._colour and style and text):
            return text
        return f"\x1b[{';'.join(_CODES[name] for name in style.split())}m{text}\x1b[0m"


def cells(text: str) -> int:
    """How many columns painted or printable text takes."""
    text = _STYLE.sub("", text)
    if text.isascii():
        return len(text)
    return sum(0 if combining(letter) else 1 + (east_asian_width(letter) in "WF") for letter in text)


def clipped(text: str, width: int) -> str:
    return text if cells(text[: 4 * width]) <= width else _fitting(text, width - 1) + "…"


def elided(text: str, width: int) -> str:
    """Long names tend to differ at their ends, so the middle goes."""
    if cells(text[: 4 * width]) <= width:
        return text
    return f"{_fitting(text, width // 2)}…{_fitting(text[::-1], (width - 1) // 2)[::-1]}"


def _fitting(text: str, width: int) -> str:
    text = text[:width]
    while cells(text) > width:
        text = text[:-1]
    return text


def _wrapped(text: str, width: int) -> list[str]:
    rows = []
    while (row := _fitting(text, width + 1)) != text or cells(row) > width:
        row = row.rpartition(" ")[0].rstrip() or _fitting(text, width)
        rows.append(row)
        text = text[len(row) :].lstrip()
    return [*rows, text]
