import json

import pytest
from grade.definitions import SHOP, described, tool
from grade.scripted import Raw

from shipworthy.lint.opinions import instructions_for
from shipworthy.lint.rules.judged import ambiguous_description, param_meaning_mismatch, undocumented_side_effect


@pytest.fixture
def lint(shipworthy, saved, model, monkeypatch):
    monkeypatch.setenv("OLLAMA_HOST", model.url)
    return lambda *options, tools=SHOP: shipworthy("lint", saved(tools), "--llm", "ollama:m", "--json", *options)


def fault(about):
    return {"faults": [{"about": about, "reason": "It misleads."}]}


@pytest.mark.parametrize(
    ("rule", "about", "severity"),
    [
        (ambiguous_description, "x", "warn"),
        (param_meaning_mismatch, "city", "warn"),
        (undocumented_side_effect, "x", "error"),
    ],
)
def test_the_documented_examples_reach_the_model_and_its_verdict_counts(lint, model, rule, about, severity):
    bad, good = ([{"name": "find_order"} | json.loads(example)] for example in (rule.doc.bad, rule.doc.good))
    assert lint("--select", rule.id, tools=good).json["score"] == 100
    model.script = lambda call: fault(about)
    report = lint("--select", rule.aliases[0], tools=bad).json
    (found,) = report["diagnostics"]
    assert (found["rule_id"], found["severity"], report["score"] < 100) == (rule.aliases[0], severity, True)
    assert found["message"].endswith("It misleads.")
    assert {call.instructions for call in model.calls} == {instructions_for(rule.id)}


def test_a_parameter_that_the_model_makes_up_is_no_finding(lint, model):
    model.script = lambda call: fault("ghost")
    assert lint("--select", "MP031").json["findings"] == []


@pytest.mark.parametrize(
    ("rule", "definition"),
    [
        ("MP026", tool("a")),
        ("MP031", tool("a", "Text.", described(b=""))),
        ("MP032", tool("get_user", "Get a user.")),
        ("MP032", tool("modifyUser", "Reads a user and modifies it.")),
    ],
)
def test_nothing_is_asked_where_there_is_nothing_to_judge(lint, model, rule, definition):
    assert (lint("--select", rule, tools=[definition]).status, model.calls) == (0, [])


def test_answers_are_cached(lint, model):
    lint()
    asked = len(model.calls)
    lint()
    assert len(model.calls) == asked == 5


def test_a_failed_call_is_a_skip_and_passes_no_gate(lint, model):
    model.plays("cancel_order", Raw(400, "no"))
    result = lint("--select", "MP026", "--fail-under", 1)
    assert (result.status, result.json["verdict"]) == (1, "incomplete")
    assert result.json["skipped"][0]["reason"] == "ambiguous_description was not run on `cancel_order`: HTTP 400: no"


def test_a_model_that_answers_nothing_is_an_error(lint, model):
    model.script = lambda call: Raw(404, "no such model")
    assert (lint().status, lint().json["error"]["code"]) == (2, "judge_failed")


def test_selecting_only_these_rules_without_a_model_is_no_all_clear(shipworthy, saved):
    result = shipworthy("lint", saved(), "--select", "MP026,MP032")
    assert (result.status, "--llm" in result.stderr) == (2, True)
