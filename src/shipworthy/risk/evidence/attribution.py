"""Gives each function the lines of a coverage report that are its own.

A declaration runs when its module loads, and a callback shares a line with its caller. Neither kind of hit shows
that a function ran, so such lines count only once something else has shown it.
"""

from bisect import bisect_left, bisect_right
from collections import defaultdict

from shipworthy.risk.evidence.counters import entries
from shipworthy.risk.evidence.report import FileCoverage, Statement
from shipworthy.risk.model import Coverage, Status
from shipworthy.risk.shapes import Shape, innermost

Lines = dict[int, bool]  # whether each ran

_SHARED_LINE = Coverage("insufficient", reason="shared-line")
_NO_LINES = Coverage("insufficient", reason="no-lines")


def attribute(shapes: list[Shape], file: FileCoverage, status: Status, *, declarations_run: bool) -> list[Coverage]:
    """One coverage for each shape. `status` is what a function with enough evidence gets."""
    # coverage.py derives its counters from lines, so they say that a one-line `def` ran when it was only defined.
    ran = {} if declarations_run else entries(shapes, file.calls)
    if file.statements:
        owned = _by_statement(shapes, file.statements)
    else:
        owned = _by_line(shapes, file.lines, declarations_run)
    exact = bool(file.statements) or declarations_run  # every owned line then shows whether the function ran
    results: list[Coverage] = []
    for index, (shape, lines) in enumerate(zip(shapes, owned, strict=True)):
        did_run = ran[index] if index in ran else _ran_by_lines(shape, lines, exact)
        if did_run is None and _was_never_defined(shape, file.lines, results):
            did_run = False
        results.append(_coverage(shape, lines, did_run, index in ran, status, shape.start in file.lines))
    return results


def _coverage(shape: Shape, lines: Lines, ran: bool | None, counted: bool, status: Status, on_line: bool) -> Coverage:
    if ran is None:
        is_shared = lines or (on_line and shape.shares_body)
        return _SHARED_LINE if is_shared else _NO_LINES
    if counted and (shape.start == shape.end or not (lines or ran)):
        return Coverage(status, int(ran), 1, 100.0 * ran, () if ran else (shape.start,), basis="function-entry")
    if ran and not lines:
        return _NO_LINES  # a counter never stands in for the share of several lines
    return _share_of(lines or {shape.start: False}, ran, status)


def _share_of(lines: Lines, ran: bool, status: Status) -> Coverage:
    uncovered = tuple(sorted(line for line, hit in lines.items() if not (hit and ran)))
    covered = len(lines) - len(uncovered)
    return Coverage(status, covered, len(lines), 100 * covered / len(lines), uncovered)


def _ran_by_lines(shape: Shape, lines: Lines, exact: bool) -> bool | None:
    telling = [hit for line, hit in lines.items() if exact or _is_telling(shape, line)]
    if telling:
        return any(telling)
    return False if lines and not any(lines.values()) else None


def _is_telling(shape: Shape, line: int) -> bool:
    if shape.start == shape.end:
        return shape.named and not shape.shares_start and not shape.shares_end
    return line > shape.start and not (line == shape.end and shape.shares_end)


def _was_never_defined(shape: Shape, lines: Lines, earlier: list[Coverage]) -> bool:
    in_idle_parent = shape.parent is not None and earlier[shape.parent].covered == 0
    return in_idle_parent or (shape.shares_body and lines.get(shape.start) is False)


def _by_line(shapes: list[Shape], lines: Lines, declarations_run: bool) -> list[Lines]:
    measured = sorted(lines)
    children: defaultdict[int | None, list[Shape]] = defaultdict(list)
    for shape in shapes:
        children[shape.parent].append(shape)

    def first_unshared(shape: Shape) -> int:
        if declarations_run:
            return shape.body[0] + shape.shares_body
        return shape.start + shape.shares_start

    def between(first: int, last: int) -> list[int]:
        return measured[bisect_left(measured, first) : bisect_right(measured, last)]

    def own(index: int, shape: Shape) -> Lines:
        first = position = first_unshared(shape) if declarations_run else shape.start
        numbers = []
        for child in children[index]:
            # The line that a closure starts on holds the statement that creates it, even if another ends there.
            numbers += between(max(first, min(position, child.start)), first_unshared(child) - 1)
            position = max(position, child.end + 1)
        return {number: lines[number] for number in (*numbers, *between(position, shape.end))}

    return [own(index, shape) for index, shape in enumerate(shapes)]


def _by_statement(shapes: list[Shape], statements: list[Statement]) -> list[Lines]:
    owned: list[Lines] = [{} for _ in shapes]
    in_order = sorted(statements)
    owners = innermost(shapes, ((line, column) for line, column, _ in in_order))
    for owner, (line, _, ran) in zip(owners, in_order, strict=True):
        if owner is not None:
            owned[owner][line] = ran or owned[owner].get(line, False)
    return owned
