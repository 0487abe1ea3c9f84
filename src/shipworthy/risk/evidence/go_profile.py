"""Go cover profiles. They count blocks of statements, which the source turns into lines of code."""

import re
from collections.abc import Iterable, Iterator

from shipworthy.risk.evidence.report import Block, Call, FileCoverage, Report, Statement, UnusableReportError

_BLOCK = re.compile(r"(.+):(\d{1,18})\.(\d{1,18}),(\d{1,18})\.(\d{1,18}) \d+ (\d{1,30})")
_NOT_CODE = b" \t\r{}"


def read_go_profile(lines: Iterable[str]) -> Report:
    report = Report("go")
    for number, line in enumerate(map(str.strip, lines), 1):
        if block := _BLOCK.fullmatch(line):
            start, column, end, end_column, count = map(int, block.groups()[1:])
            report.file(block[1])
            report.blocks.setdefault(block[1], []).append(Block(start, column - 1, end, end_column - 1, count > 0))
        elif line and not line.startswith("mode:"):  # joined profiles repeat the mode
            raise UnusableReportError(f"is damaged or cut short: line {number} is not a block of a Go profile.")
    return report


def code_of(blocks: list[Block], source: list[bytes]) -> FileCoverage:
    """Blocks span comments, blank lines and braces, and neighbours share their boundary lines."""
    merged: dict[tuple[int, ...], Block] = {}
    for block in sorted(blocks, key=lambda block: block.ran):  # packages that share `-coverpkg` repeat blocks
        merged[block[:4]] = block
    file, reached = FileCoverage(), 1
    for block in sorted(merged.values()):
        statements = list(_lines_of_code(block, source, max(block.line, reached)))
        file.statements += statements
        reached = max(reached, block.end_line)
        if not statements and _opens_a_function(block, source):
            file.calls.add(Call(block.line, "", block.ran))
    return file


def _opens_a_function(block: Block, source: list[bytes]) -> bool:
    before = source[block.line - 1][: block.column] if 0 < block.line <= len(source) else b""
    return b"func" in before.rstrip(_NOT_CODE).rpartition(b"{")[2]


def _lines_of_code(block: Block, source: list[bytes], first: int) -> Iterator[Statement]:
    for line in range(first, min(block.end_line, len(source)) + 1):
        start = max(block.column, 0) if line == block.line else 0
        text = source[line - 1][start : block.end_column if line == block.end_line else None]
        code = text.lstrip(_NOT_CODE)
        if code and not code.startswith((b"//", b"/*")):
            yield Statement(line, start + len(text) - len(code), block.ran)
