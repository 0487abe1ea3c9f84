import pytest

from shipworthy.core.rules import rules_in

RULES = rules_in("shipworthy.artifacts.rules")
each_rule = pytest.mark.parametrize("rule", RULES, ids=lambda rule: rule.id)


def fired(document):
    return {finding["rule_id"] for finding in document["findings"]}


@each_rule
def test_bad_example_draws_the_rule(rule, report):
    assert rule.id in fired(report(rule.doc.bad, "--pedantic"))


@each_rule
def test_good_example_does_not(rule, report):
    assert rule.id not in fired(report(rule.doc.good, "--pedantic"))


def test_every_rule_is_documented_in_full():
    assert [rule.id for rule in RULES if not all(rule.doc)] == []


def test_a_rule_has_at_most_one_rubric_number():
    """A finding's `rubric_rule` is that alias."""
    assert [rule.id for rule in RULES if len(rule.aliases) > 1] == []


def test_style_rows_never_fail_a_default_build():
    assert [rule.id for rule in RULES if rule.category in ("rubric", "style") and rule.severity == "error"] == []
