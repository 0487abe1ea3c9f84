"""The four findings that a function can have, in crap-mcp's shape. Reviews compare these; `rules` reports them."""

from typing import Literal

from msgspec import Struct

from shipworthy.core.paths import left_out_as
from shipworthy.risk.model import COMPLEX_FROM, DEEP_FROM, MAX_CRAP, FunctionRisk, lines_to_cover, worst_crap

RuleId = Literal["crap", "complexity", "nesting", "coverage"]

WHY_UNSCORED = {
    "missing": "no coverage is recorded for its file",
    "stale": "files have changed since the coverage was measured",
    "wrong-suite": "the recorded coverage is from another suite",
    "shared-line": "it shares its lines with other code, and no counter says whether it ran",
    "no-lines": "the report measures none of its lines",
}
_CHECKS: dict[RuleId, str] = {
    "crap": f"A fresh score is {MAX_CRAP} or less.",
    "complexity": f"Complexity is under {COMPLEX_FROM}.",
    "nesting": f"Nesting is under {DEEP_FROM}.",
    "coverage": "It has a fresh score from at least one measured line.",
}


class Concern(Struct, frozen=True):
    id: str  # `<function id>:<rule>`
    rule: RuleId
    value: float
    reason: str
    action: str
    check: str  # when it is done


def values_of(function: FunctionRisk) -> dict[RuleId, float]:
    """The rules that fire on a function, each with the value that a review compares."""
    values: dict[RuleId, float] = {}
    if function.score is not None and function.score > MAX_CRAP:
        values["crap"] = function.score
    if function.complexity >= COMPLEX_FROM:
        values["complexity"] = function.complexity
    if function.depth >= DEEP_FROM:
        values["nesting"] = function.depth
    if function.score is None:
        values["coverage"] = 0
    return values


def escapes_the_suite(function: FunctionRisk) -> bool:
    """It could score over the threshold, and no usable coverage is of its file, as when no test loads that."""
    is_unmeasured = function.coverage.status in ("missing", "stale", "wrong-suite")
    return is_unmeasured and worst_crap(function.complexity) > MAX_CRAP and left_out_as(function.file) is None


def concerns_of(function: FunctionRisk) -> list[Concern]:
    return [concern(function, rule) for rule in values_of(function)]


def concern(function: FunctionRisk, rule: RuleId) -> Concern:
    """`rule` must be one that fires."""
    reason, action = _WORDING[rule](function)
    return Concern(f"{function.id}:{rule}", rule, values_of(function)[rule], reason, action, _CHECKS[rule])


def way_down(function: FunctionRisk) -> str:
    """What it takes to bring a function's score to the threshold."""
    if function.score is None:
        return f"It has no score: {_why_unscored(function)}."
    needed = lines_to_cover(function)
    if needed is None:
        return f"Tests alone cannot bring it to {MAX_CRAP}, since a score is never below the complexity. Split it."
    if needed == 0:
        return f"Its score is within {MAX_CRAP}."
    return f"Covering {needed} more line{'s' * (needed > 1)} brings its score to {MAX_CRAP} or less."


def _why_unscored(function: FunctionRisk) -> str:
    return WHY_UNSCORED[function.coverage.reason or function.coverage.status]


def _crap(function: FunctionRisk) -> tuple[str, str]:
    lines = f"{function.coverage.covered} of {function.coverage.executable} lines"
    return f"CRAP {function.score:.2f}: complexity {function.complexity}, with {lines} covered.", way_down(function)


def _complexity(function: FunctionRisk) -> tuple[str, str]:
    action = "Move a group of its branches into a function of their own, or replace them with a table."
    return f"Complexity {function.complexity}: it has that many paths to understand and test.", action


def _nesting(function: FunctionRisk) -> tuple[str, str]:
    action = "Return early, or move the inner block into a function of its own."
    return f"Nesting {function.depth}, first reached on line {function.deepest}.", action


def _coverage(function: FunctionRisk) -> tuple[str, str]:
    actions = {
        "shared-line": "Give its body a line of its own, or use a report with columns, such as Istanbul's JSON.",
        "no-lines": "Check that the coverage tool is not told to leave it out.",
    }
    record = "Run `shipworthy risk record`, with the coverage tool set to measure this file."
    return f"No score: {_why_unscored(function)}.", actions.get(function.coverage.reason or "", record)


_WORDING = {"crap": _crap, "complexity": _complexity, "nesting": _nesting, "coverage": _coverage}
