"""The fitted model: one line for each dimension. `scripts/fit_grade.py` writes its parameters."""

from collections.abc import Sequence
from functools import cache
from operator import mul
from pathlib import Path
from typing import Literal

import msgspec
from msgspec import Struct

from shipworthy.grade.estimate.profile import FEATURES, Profile, features_of
from shipworthy.grade.rubric import WEIGHTS

PARAMETERS_FILE = Path(__file__).with_name("parameters.json")

TextKind = Literal["short", "long", "unreadable"]

_SHARES = [weight / 100 for weight in WEIGHTS.values()]
_NEAR_A_HALF = 0.25


class Parameters(Struct, frozen=True):
    """The stored form. A feature's weights, and the intercepts, are in the order of the dimensions."""

    version: Literal[1]
    intercepts: list[float]
    weights: dict[str, list[float]]
    margins: dict[TextKind, int]  # tenths: four in five held-out scores were this near
    vocabulary: str


class Model:
    def __init__(self, parameters: Parameters) -> None:
        columns = zip(*(parameters.weights[name] for name in FEATURES), strict=True)
        self._lines = list(zip(parameters.intercepts, columns, strict=True))
        self.margins = parameters.margins
        self.vocabulary = frozenset(parameters.vocabulary.split())

    def expected(self, profile: Profile) -> list[float]:
        """Each dimension's score before rounding."""
        features = features_of(profile)
        return [min(5.0, max(1.0, base + sum(map(mul, weights, features)))) for base, weights in self._lines]


@cache
def fitted_model() -> Model:
    return Model(msgspec.json.decode(PARAMETERS_FILE.read_bytes(), type=Parameters))


def weighted(scores: Sequence[float]) -> float:
    return sum(map(mul, scores, _SHARES), 0.0)


def whole_scores(expected: Sequence[float]) -> dict[str, int]:
    """Rounded to the nearest, except that scores near a half go whichever way keeps the composite true."""
    scores = [int(score + 0.5) for score in expected]
    gap = weighted(expected) - weighted(scores)
    for index in sorted(range(len(scores)), key=lambda index: -abs(expected[index] - scores[index])):
        lost = expected[index] - scores[index]
        step = 1 if lost > 0 else -1
        if abs(lost) >= _NEAR_A_HALF and abs(gap - step * _SHARES[index]) < abs(gap):
            scores[index] += step
            gap -= step * _SHARES[index]
    return dict(zip(WEIGHTS, scores, strict=True))
