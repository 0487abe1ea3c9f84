"""The fitted model: one line for each dimension. `scripts/fit_grade.py` writes its parameters."""

from collections.abc import Callable, Hashable, Sequence
from functools import cache, lru_cache
from itertools import product, starmap
from operator import mul
from pathlib import Path
from typing import Literal

import msgspec
from msgspec import Struct

from shipworthy.grade.estimate.features import Features, groups_of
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
        self._intercepts, self._weights = parameters.intercepts, parameters.weights
        self._added_by = lru_cache(maxsize=20_000)(self._add_up)
        self.margins = parameters.margins
        self.vocabulary = frozenset(parameters.vocabulary.split())

    def _add_up(self, group: Callable[..., Features], counts: tuple[Hashable, ...]) -> tuple[float, ...]:
        features = group(*counts)
        columns = zip(*map(self._weights.__getitem__, features), strict=True)
        return tuple([sum(map(mul, weights, features.values())) for weights in columns])

    def expected(self, profile: Profile) -> Sequence[float]:
        """Each dimension's score before rounding."""
        scores = map(sum, zip(self._intercepts, *starmap(self._added_by, groups_of(profile)), strict=True))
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
