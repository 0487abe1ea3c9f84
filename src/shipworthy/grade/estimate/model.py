"""The fitted model: one line for each dimension. `scripts/fit_grade.py` writes its parameters."""

from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import product
from math import dist, hypot
from operator import mul
from pathlib import Path
from typing import Literal

import msgspec
from msgspec import Struct
from msgspec.structs import astuple

from shipworthy.grade.estimate.features import Features, features_of
from shipworthy.grade.estimate.profile import Profile
from shipworthy.grade.rubric import WEIGHTS

PARAMETERS_FILE = Path(__file__).with_name("parameters.json")

TextKind = Literal["short", "long", "unreadable"]

_POINTS = tuple(WEIGHTS.values())
_SHARES = [points / 100 for points in _POINTS]
_FURTHEST_ROUNDING = 0.68


class Parameters(Struct, frozen=True):
    """The stored form. A feature's weights, and the intercepts, are in the order of the dimensions."""

    version: Literal[1]
    intercepts: list[float]
    weights: dict[str, list[float]]
    margins: dict[TextKind, int]  # tenths: four in five held-out scores were this near
    vocabulary: str


class Model:
    def __init__(self, parameters: Parameters) -> None:
        columns = zip(*(parameters.weights[name] for name in Features.__struct_fields__), strict=True)
        self._lines = [
            (intercept + hypot(*weights) ** 2 / 2, weights)
            for intercept, weights in zip(parameters.intercepts, columns, strict=True)
        ]
        self.expected = lru_cache(maxsize=16)(self._expected)  # scores, advice and doubt all start from it
        self.margins = parameters.margins
        self.vocabulary = frozenset(parameters.vocabulary.split())

    def _expected(self, profile: Profile) -> Sequence[float]:
        """Each dimension's score before rounding."""
        features = tuple(map(float, astuple(features_of(profile))))
        # The intercept plus f·w, as (|f|² + |w|² - |f - w|²) / 2: Python 3.11 has `dist` in C, but no `sumprod`.
        square = hypot(*features) ** 2
        scores = [base + (square - dist(features, weights) ** 2) / 2 for base, weights in self._lines]
        return [1.0 if score < 1 else 5.0 if score > 5 else score for score in scores]


@cache
def fitted_model() -> Model:
    return Model(msgspec.json.decode(PARAMETERS_FILE.read_bytes(), type=Parameters))


def weighted(scores: Sequence[float]) -> float:
    return sum(map(mul, scores, _SHARES), 0.0)


def whole_scores(expected: Sequence[float]) -> dict[str, int]:
    """Rounded to the nearest, except that a score near a half goes whichever way keeps the composite truest."""
    goal = round(100 * weighted(expected), 6)
    # `min` keeps the first of equals, and the nearest roundings come first.
    best = min(product(*map(_roundings, expected)), key=lambda scores: abs(sum(map(mul, scores, _POINTS)) - goal))
    return dict(zip(WEIGHTS, best, strict=True))


def _roundings(score: float) -> tuple[int, ...]:
    nearest = int(score + 0.5)
    other = nearest + (1 if score > nearest else -1)
    return (nearest, other) if abs(other - score) < _FURTHEST_ROUNDING else (nearest,)
