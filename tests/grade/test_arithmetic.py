from decimal import ROUND_HALF_UP, Decimal
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from shipworthy.grade.rubric import WEIGHTS, composite, enough_scored, roll_up, smells_of, tenths, tier_of


def half_up(value):
    return int((10 * value).quantize(Decimal(1), ROUND_HALF_UP))


def test_every_score_vector_against_exact_decimals():
    shares = [Decimal(share) for share in ("0.25", "0.20", "0.20", "0.15", "0.10", "0.10")]
    vectors = list(product(range(1, 6), repeat=6))
    ties = 0
    for vector in vectors:
        exact = sum(score * share for score, share in zip(vector, shares, strict=True))
        ties += exact % Decimal("0.1") != 0
        score = composite(dict(zip(WEIGHTS, vector, strict=True)))
        assert score == half_up(exact), vector
        assert (
            tier_of(score)
            == "DCBA"[(exact >= Decimal("1.95")) + (exact >= Decimal("2.95")) + (exact >= Decimal("3.45"))]
        )
    assert (len(vectors), ties) == (15_625, 7_500)


@pytest.mark.parametrize(("vector", "score"), [("553355", 43), ("422342", 29), ("111121", 11)])
def test_the_worked_tools(vector, score):
    assert composite(dict(zip(WEIGHTS, map(int, vector), strict=True))) == score


def test_the_worked_servers():
    assert tenths(19, 4) == 48
    assert roll_up([21, 34, 47], 45) == (34, 21, 29, 45, 34)
    assert roll_up([30], 45).overall == 35


@given(st.lists(st.integers(10, 50), min_size=1, max_size=30), st.integers(10, 50))
def test_quality_uses_the_unrounded_mean(tools, coherence):
    quality = half_up(Decimal(6 * sum(tools)) / (100 * len(tools)) + Decimal(4 * min(tools)) / 100)
    whole = roll_up(tools, coherence)
    assert (whole.quality, whole.overall) == (quality, half_up(Decimal(7 * quality + 3 * coherence) / 100))


def test_smells_are_in_the_order_of_the_rubric():
    scores = dict(zip(reversed(WEIGHTS), (2, 3, 3, 3, 3, 1), strict=True))
    assert smells_of(scores) == ("purpose_clarity", "contextual_completeness")


def test_four_tools_in_five_must_be_scored():
    assert [enough_scored(*counts) for counts in ((4, 5), (79, 100), (0, 0), (1, 1))] == [True, False, False, True]
