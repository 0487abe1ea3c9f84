import re

import pytest
from lint.rule_cases import CASES, catalog_of, config_of, each, expanded

from shipworthy.core.config import Config, ScoreWeights
from shipworthy.extract.saved import read_list
from shipworthy.lint.engine import lint_catalog, lint_rules
from shipworthy.lint.evidence import Server

RULES = {rule.id: rule for rule in lint_rules() if "--llm" not in rule.doc.summary}  # those are tested with a judge


def findings(rule, case):
    return lint_catalog(catalog_of(case), config_of(case, select=[rule])).findings


@pytest.mark.parametrize(("rule", "case"), each("fail"))
def test_a_fault_is_found(rule, case):
    found = findings(rule, case)
    assert len(found) == case.get("count", 1)
    assert found[0].severity == case.get("severity", found[0].severity)
    assert case.get("says", "") in found[0].message
    assert all(finding.file == "tools.json" and finding.line and finding.subject for finding in found)
    assert re.fullmatch(r"[A-Z0-9`].{10,330}\.", found[0].message)


@pytest.mark.parametrize(("rule", "case"), each("pass"))
def test_a_look_alike_passes(rule, case):
    assert findings(rule, case) == ()


def test_the_sound_tool_draws_nothing_even_when_pedantic():
    assert lint_catalog(catalog_of({}), Config(persona="pedantic")).findings == ()


@pytest.mark.parametrize("rule", RULES)
def test_a_rule_has_docs_and_as_many_cases_that_pass_as_fail(rule):
    assert all(RULES[rule].doc)
    assert RULES[rule].category in ScoreWeights.__struct_fields__
    assert len(CASES[rule]["pass"]) >= len(CASES[rule]["fail"]) > 0


@pytest.mark.parametrize("rule", RULES)
def test_the_examples_in_the_docs_are_true(rule):
    def hits(example):
        config = Config(clients=tuple(re.findall(r"^// --client (\S+)", example)))
        catalog = read_list("tools.json", expanded(re.sub(r"^//.*", "", example)))
        return list(RULES[rule].check(Server(catalog, config)))

    assert hits(RULES[rule].doc.bad)
    assert not hits(RULES[rule].doc.good)


def test_each_static_rule_of_mcpolish_is_here_in_its_category():
    categories = {
        "schema": (1, 2, 3, 4, 5),
        "naming": (10, 11, 12, 13, 14),
        "description": (20, 21, 22, 23, 24, 25),
        "consistency": (30, 33),
        "security": (40, 41),
    }
    aliases = sorted((alias, rule.category) for rule in RULES.values() for alias in rule.aliases)
    assert aliases == [(f"MP{number:03}", category) for category, numbers in categories.items() for number in numbers]
