"""Shadowing: a tool that agents pass over because a sibling answers the same question for less work."""

from bisect import bisect_right
from collections.abc import Iterable, Mapping, Sequence

from msgspec import Struct
from msgspec.structs import asdict

from shipworthy.grade.canonical import utf16


class ShadowCandidate(Struct, frozen=True, rename="camel"):
    tool: str
    invocation_cost: int
    cheaper_sibling: str
    cheaper_sibling_invocation_cost: int


class ShadowingRisk(ShadowCandidate, frozen=True, rename="camel"):
    justification: str


class Claim(Struct, frozen=True):
    """A judge's word that a pair overlaps."""

    tool: str
    cheaper_sibling: str
    justification: str


def shadow_candidates(costs: Mapping[str, int]) -> tuple[ShadowCandidate, ...]:
    """Step one: each tool with its dearest sibling that costs at most half as much, and at least 4 less."""
    first_at_cost = {costs[name]: name for name in sorted(costs, key=utf16, reverse=True)}
    levels = sorted(first_at_cost)
    candidates = []
    for name, cost in costs.items():
        if cheaper := bisect_right(levels, min(cost // 2, cost - 4)):
            level = levels[cheaper - 1]
            candidates.append(ShadowCandidate(name, cost, first_at_cost[level], level))
    return tuple(candidates)


def confirmed_risks(candidates: Sequence[ShadowCandidate], claims: Iterable[Claim]) -> tuple[ShadowingRisk, ...]:
    """Step two: a claim counts only for a pair that was offered, the right way round, and once."""
    offered = {(candidate.tool, candidate.cheaper_sibling): candidate for candidate in candidates}
    risks = []
    for claim in claims:
        if candidate := offered.pop((claim.tool, claim.cheaper_sibling), None):
            risks.append(ShadowingRisk(**asdict(candidate), justification=claim.justification))
    return tuple(risks)
