"""mcpolish's 0-100 score, and how to read it."""

from collections.abc import Iterable
from math import sqrt

from msgspec.structs import asdict

from shipworthy.core.config import ScoreWeights
from shipworthy.core.finding import Severity

POINTS: dict[Severity, float] = {"error": 5.0, "warning": 2.0, "note": 0.5}
_SCALE = 8
_BANDS = {
    90: "ready to ship",
    75: "a few rough edges",
    60: "likely to cause wrong tool choices",
    0: "many problems",
}


def score_of(findings: Iterable[tuple[Severity, str]], tools: int, weights: ScoreWeights) -> int:
    """`findings` are the severity and category of each finding that is shown."""
    by_category = asdict(weights)
    total = sum(by_category.values()) or 1.0
    penalty = sum(POINTS[severity] * (by_category[category] / total) for severity, category in findings)
    return max(0, min(100, round(100 - penalty / max(1.0, sqrt(tools)) * _SCALE)))


def band_of(score: int) -> str:
    return next(reading for least, reading in _BANDS.items() if score >= least)
