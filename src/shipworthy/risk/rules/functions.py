"""Rules on one function. Their ids are crap-mcp's; `concerns` holds the thresholds and the wording."""

from collections.abc import Iterator

from shipworthy.core.finding import Fix, Location
from shipworthy.core.rules import Hit, rule
from shipworthy.risk.concerns import RuleId, concern, values_of
from shipworthy.risk.model import MAX_CRAP, FunctionRisk, worst_crap


def _hits(function: FunctionRisk, rule_id: RuleId, line: int, *, pedantic: bool = False) -> Iterator[Hit]:
    if rule_id in values_of(function):
        found = concern(function, rule_id)
        message, place = f"`{function.symbol}`: {found.reason}", Location(function.file, line)
        yield Hit(message, place, subject=function.symbol, fix=Fix(found.action), pedantic=pedantic)


@rule("risk", "warning")
def crap(function: FunctionRisk) -> Iterator[Hit]:
    """A function has many paths, and tests run too few of its lines: its CRAP score is over 30.

    Why: A change here can break a path that no test runs. The score is complexity² x (1 - coverage)³ + complexity,
    so it falls fast with tests, but never below the complexity. In the examples no test calls the function.

    Fix: Test the uncovered lines that `shipworthy risk show` marks, then simplify the function.

    Bad:
        def fee(kind):
            if kind == "a" or kind == "b" or kind == "c":
                return 1
            return 2 if kind == "d" or kind == "e" else 3

    Good:
        def fee(kind):
            return {"a": 1, "b": 1, "c": 1, "d": 2, "e": 2}.get(kind, 3)

    Source: Alberto Savoia's CRAP metric, with the threshold that crap-mcp uses.
    """
    return _hits(function, "crap", function.start)


@rule("risk", "note")
def complexity(function: FunctionRisk) -> Iterator[Hit]:
    """A function has a cyclomatic complexity of 10 or more.

    Why: Each path is a case to keep in mind and to test whenever the function changes. Branches, loops, catches,
    arms other than the default and short-circuit operators each add one; those of a nested function are its own.

    Fix: Move a group of branches into a function of their own, or replace them with a table.

    Bad:
        def is_digit(c):
            return (c == "0" or c == "1" or c == "2" or c == "3" or c == "4"
                    or c == "5" or c == "6" or c == "7" or c == "8" or c == "9")

    Good:
        def is_digit(c):
            return c in set("0123456789")

    Source: McCabe's cyclomatic complexity, with the threshold that crap-mcp uses.
    """
    return _hits(function, "complexity", function.start)


@rule("risk", "note")
def nesting(function: FunctionRisk) -> Iterator[Hit]:
    """A function nests branches and loops four or more levels deep.

    Why: The innermost lines run only when every condition around them holds, which is easy to get wrong in an edit.
    A chain of `else if` is one level.

    Fix: Return early, or move the inner block into a function of its own.

    Bad:
        def first_late(orders):
            if orders:
                for order in orders:
                    if order.open:
                        if order.late:
                            return order

    Good:
        def first_late(orders):
            for order in orders or ():
                if order.open and order.late:
                    return order

    Source: crap-mcp.
    """
    return _hits(function, "nesting", function.deepest)


@rule("risk", "note")
def coverage(function: FunctionRisk) -> Iterator[Hit]:
    """A function has no CRAP score, because its coverage is missing, stale, from another suite or ambiguous.

    Why: Without a score, code that no test runs looks the same as code that is well tested. A project with no usable
    coverage gets one note in all. A function so simple that it could not score over 30 is pedantic.

    Fix: Run `shipworthy risk record REPORT -- COMMAND`, or give `risk scan` a report with `--coverage`.

    Bad:
        def rank(a): return 1 if a.x and a.y else 2 if a.x or a.y or a.z else 3

    Good:
        def rank(a):
            return 1 if a.x and a.y else 2 if a.x or a.y or a.z else 3

    Source: crap-mcp.
    """
    return _hits(function, "coverage", function.start, pedantic=worst_crap(function.complexity) <= MAX_CRAP)
