"""Picks and ranks a snapshot's functions, and pages the result."""

from collections.abc import Mapping, Sequence
from typing import Generic, Literal, NamedTuple, TypeVar

from msgspec import Struct

from shipworthy.core.errors import ShipworthyError, did_you_mean
from shipworthy.risk.concerns import RuleId, values_of
from shipworthy.risk.model import FunctionRisk, Status
from shipworthy.risk.settings import as_prefix

T = TypeVar("T")
Priority = Literal["score", "churn", "critical"]

_CANDIDATES_SHOWN = 10


class Page(Struct, Generic[T], frozen=True, rename="camel"):
    total: int
    next_offset: int | None
    items: list[T]


class Query(NamedTuple):
    paths: tuple[str, ...] = ()  # prefixes
    file: str | None = None
    rule: RuleId | None = None
    coverage: Status | Literal["unscored"] | None = None
    priority: Priority = "score"
    offset: int = 0
    limit: int | None = None

    def covers(self, file: str) -> bool:
        return self.file in (None, file) and (not self.paths or file.startswith(tuple(map(as_prefix, self.paths))))


def page_of(items: Sequence[T], offset: int = 0, limit: int | None = None) -> Page[T]:
    end = len(items) if limit is None else offset + limit
    return Page(len(items), end if end < len(items) else None, list(items[offset:end]))


def select(functions: list[FunctionRisk], query: Query) -> list[FunctionRisk]:
    if query.paths or query.file:
        functions = [function for function in functions if query.covers(function.file)]
    if query.rule:
        functions = [function for function in functions if query.rule in values_of(function)]
    if query.coverage == "unscored":
        return [function for function in functions if function.score is None]
    return [function for function in functions if query.coverage in (None, function.coverage.status)]


def ranked(
    functions: list[FunctionRisk], priority: Priority, changes: Mapping[str, int], critical_paths: tuple[str, ...]
) -> list[FunctionRisk]:
    """By the priority, then by score with the unscored last, then by complexity."""

    def rank(function: FunctionRisk) -> tuple[int, float, int, str]:
        if priority == "churn":
            first = changes.get(function.file, 0)
        else:
            first = priority == "critical" and function.file.startswith(critical_paths)
        return -first, -(function.score or 0), -function.complexity, function.id

    return sorted(functions, key=rank)


def find_function(functions: list[FunctionRisk], file: str, symbol: str | None, line: int | None) -> FunctionRisk:
    """A symbol matches whole or as a dotted ending; a line picks the shortest function around it."""
    in_file = [function for function in functions if function.file == file]
    found = _innermost_at(_called(in_file, symbol), line)
    if len(found) == 1:
        return found[0]
    if found:
        raise ShipworthyError("ambiguous_function", f"Several functions in {file} match. Name one:\n{_listed(found)}")
    wanted = f" called `{symbol}`" * bool(symbol) + f" at line {line}" * bool(line)
    hint = did_you_mean(symbol or "", (function.symbol for function in in_file))
    choices = f" It has:\n{_listed(in_file)}" if in_file else ""
    raise ShipworthyError("unknown_function", f"{file} has no assessed function{wanted}.{hint or choices}")


def _called(functions: list[FunctionRisk], symbol: str | None) -> list[FunctionRisk]:
    if symbol is None:
        return functions
    whole = [function for function in functions if function.symbol == symbol]
    return whole or [function for function in functions if function.symbol.endswith(f".{symbol}")]


def _innermost_at(functions: list[FunctionRisk], line: int | None) -> list[FunctionRisk]:
    if line is None:
        return functions
    around = [function for function in functions if function.start <= line <= function.end]
    shortest = min((function.end - function.start for function in around), default=0)
    return [function for function in around if function.end - function.start == shortest]


def _listed(functions: list[FunctionRisk]) -> str:
    lines = [f"{function.symbol} (lines {function.start}-{function.end})" for function in functions]
    more = [f"and {len(lines) - _CANDIDATES_SHOWN} more"] * (len(lines) > _CANDIDATES_SHOWN)
    return "\n".join(lines[:_CANDIDATES_SHOWN] + more)
