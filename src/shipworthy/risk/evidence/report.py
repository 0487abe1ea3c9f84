"""What every coverage format is read into. Only whether something ran is kept, not how often."""

from dataclasses import dataclass, field
from typing import NamedTuple

from msgspec import Struct


class UnusableReportError(ValueError):
    """Completes "The coverage report X ..."."""


class Call(NamedTuple):
    """A function's entry counter."""

    line: int
    name: str
    ran: bool


class Statement(NamedTuple):
    line: int
    column: int  # from 0
    ran: bool


class Block(NamedTuple):
    """A run of Go statements. Columns count bytes from 0."""

    line: int
    column: int
    end_line: int
    end_column: int
    ran: bool


class FileCoverage(Struct, omit_defaults=True):
    """A receipt stores this. A format gives lines or statements, never both."""

    lines: dict[int, bool] = {}
    statements: list[Statement] = []
    calls: set[Call] = set()

    def add_line(self, line: int, ran: bool) -> None:
        self.lines[line] = ran or self.lines.get(line, False)

    def absorb(self, other: "FileCoverage") -> None:
        for line, ran in other.lines.items():
            self.add_line(line, ran)
        self.statements += other.statements
        self.calls |= other.calls


@dataclass
class Report:
    format: str
    files: dict[str, FileCoverage] = field(default_factory=dict)  # by the path as written
    blocks: dict[str, list[Block]] = field(default_factory=dict)  # these become statements once the source is known
    roots: list[str] = field(default_factory=list)  # folders that it says its paths start from

    def file(self, path: str) -> FileCoverage:
        """A file that is named again, as in joined shards, adds to what is known of it."""
        if path not in self.files:
            self.files[path] = FileCoverage()
        return self.files[path]


def did_run(count: str) -> bool:
    """Producers also write `1.0e+19`, negative counts, `undefined` and `NaN`. Only a positive number is a run."""
    try:
        return float(count) > 0
    except ValueError:
        return False


def summary_only(advice: str) -> UnusableReportError:
    return UnusableReportError(f"is a summary with no line data, which cannot score a function. {advice}")
