import json
import subprocess
import sys
from datetime import date

import pytest
from lint.rule_cases import catalog_of, config_of, listing_of
from msgspec import to_builtins
from msgspec.structs import replace

from shipworthy.core.config import Config, ScoreWeights
from shipworthy.core.errors import ShipworthyError
from shipworthy.core.finding import Location
from shipworthy.lint.clients import client_facts
from shipworthy.lint.engine import diagnostics_of, lint_catalog
from shipworthy.lint.scoring import band_of, score_of


@pytest.mark.parametrize(
    ("findings", "tools", "score"),
    [
        ([], 3, 100),
        ([("warning", "naming")], 5, 98),
        ([("error", "schema")], 1, 92),
        ([("error", "security")], 1, 98),
        ([("error", "naming")] * 5, 5, 73),
        ([("error", "security")], 16, 100),  # 99.5 and 98.5 go to the even number
        ([("error", "consistency")], 16, 98),
        ([("note", "description")] * 5, 1, 94),
        ([("error", "naming")] * 50, 1, 0),
    ],
)
def test_the_score_is_mcpolishs(findings, tools, score):
    assert score_of(findings, tools, ScoreWeights()) == score


def test_weights_are_normalised():
    assert score_of([("error", "security")], 1, ScoreWeights(1, 2, 3, 2, 2)) == 92
    assert score_of([("error", "security")], 1, ScoreWeights(0, 0, 0, 0, 0)) == 100


def test_bands_start_at_90_75_and_60():
    assert [score for score in range(1, 101) if band_of(score) != band_of(score - 1)] == [60, 75, 90]


def test_only_shown_findings_count():
    catalog = catalog_of({"tool": {"title": None}, "param": {"type": "string"}})
    regular, pedantic = (lint_catalog(catalog, Config(persona=persona)) for persona in ("regular", "pedantic"))
    assert (regular.score, regular.hidden.pedantic, pedantic.score, pedantic.hidden.pedantic) == (97, 1, 96, 0)
    assert lint_catalog(catalog, Config(severity={"MP002": "error"})).score == 92
    assert lint_catalog(catalog, Config(per_tool_ignores={"find_*": ("MP002",)})).score == 100


def test_a_server_with_further_unknown_tools_has_findings_but_no_score():
    result = lint_catalog(replace(catalog_of({"param": {"type": "string"}}), gaps=(Location("a.py", 3),)), Config())
    assert (result.score, len(result.findings)) == (None, 1)


def test_diagnostics_are_in_mcpolishs_spelling():
    findings = lint_catalog(catalog_of({"param": {"type": "array"}}), Config()).findings
    ours, theirs = to_builtins(diagnostics_of(findings))
    assert (ours["rule_id"], ours["severity"]) == ("client_array_without_items", "error")
    assert theirs == {
        "rule_id": "MP002",
        "rule_name": "require-param-description",
        "category": "schema",
        "severity": "warn",
        "message": "Parameter `value` of `find_order` has no description.",
        "file": "tools.json",
        "line": 1,
        "col": findings[1].column,
        "tool_name": "find_order",
        "docs_url": None,
        "hint": "Say what the value means and what form it takes, in `description`, `Field(description=)` or "
        "`.describe()`.",
        "fix": None,
    }


def test_the_token_gate_fails_just_over_the_cost_and_leaves_the_score_alone():
    catalog = catalog_of({})
    cost = lint_catalog(catalog, Config()).tokens
    assert lint_catalog(catalog, Config(max_tokens=cost)).failed_gates == ()
    over = lint_catalog(catalog, Config(max_tokens=cost - 1))
    assert (over.score, over.failed_gates) == (
        100,
        (f"`tools` costs an agent about {cost} tokens, over the limit of {cost - 1}.",),
    )


def test_the_token_gate_is_not_passed_by_texts_that_could_not_be_read():
    catalog = catalog_of({})
    partial = replace(catalog, tools=(replace(catalog.tools[0], unknown=("/description",)),))
    assert lint_catalog(partial, Config(max_tokens=10_000)).tokens_are_lower_bound


def test_instructions_cost_tokens_and_alternatives_count_once():
    def cost(case):
        return lint_catalog(catalog_of(case), Config()).tokens

    assert cost({"server": {"instructions": "Orders of one shop."}}) == cost({}) + 5
    assert cost({"tools": [{}, {}], "conditional": [0, 1]}) == cost({}) == cost({"tools": [{}, {}]}) / 2


@pytest.mark.parametrize(
    ("settings", "says"),
    [
        ({"clients": ["curser"]}, "Did you mean `cursor`?"),
        ({"rules": {"description_too_short": {"min_char": 5}}}, "Did you mean `min_chars`?"),
        ({"rules": {"MP020": {"min_chars": "many"}}}, "Expected `int`"),
        ({"rules": {"tools_names_unique": {"allow": []}}}, "has no settings"),
    ],
)
def test_bad_settings_are_named(settings, says):
    with pytest.raises(ShipworthyError) as raised:
        lint_catalog(catalog_of({}), config_of({"config": settings}))
    assert says in raised.value.message


def test_mcpolishs_tables_may_hold_unknown_keys_and_ours_win():
    rules = {"MP020": {"min_chars": 500, "colour": "red"}, "description_too_short": {"min_chars": 5}}
    assert lint_catalog(catalog_of({}), Config(rules=rules)).findings == ()


def test_every_limit_has_a_client_a_date_and_a_source():
    facts = client_facts()
    for limit in facts.limits:
        assert limit.client in facts.clients
        assert date.fromisoformat(limit.date).isoformat()[:7] <= facts.compiled
        assert limit.sources and all(source.startswith("https://") for source in limit.sources)
    assert all(name in facts.clients for client in facts.clients.values() for name in client.includes)


def test_a_secret_in_a_long_name_is_masked_before_the_name_is_cut():
    catalog = catalog_of({"tool": {"name": "<60 letters> ghp_<36 random characters>"}})
    assert catalog.tools[0].name[65:75] not in repr(lint_catalog(catalog, Config(persona="pedantic")).findings)


def test_a_sound_list_loads_no_schema_validator(write):
    root = write({"tools.json": json.dumps(listing_of({}))})
    script = (
        "import sys; from shipworthy.cli.main import run; run(sys.argv[1:]); assert 'jsonschema_rs' not in sys.modules"
    )
    subprocess.run(
        [sys.executable, "-c", script, "lint", "--json", root / "tools.json"], check=True, capture_output=True
    )
