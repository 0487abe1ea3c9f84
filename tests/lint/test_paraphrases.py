"""Poisoning as a user meets it: through every rule at once, beside the server's own tools and parameters."""

from pathlib import Path

import pytest
import yaml
from lint.rule_cases import SOUND, catalog_of

from shipworthy.core.config import Config
from shipworthy.lint.engine import lint_catalog

SENTENCES = yaml.safe_load(Path(__file__).with_name("paraphrases.yaml").read_text(encoding="utf-8"))


def rules_drawn_by(sentence):
    others = [{"name": name, "description": name * 8} for name in ("web_search", "site_map", "site_crawl")]
    properties = {"include_images": {"type": "boolean", "description": "Whether to return images."}}
    case = {
        "tools": [{"description": f"{SOUND['description']} {sentence}"}, *others],
        "schema": {"properties": properties},
    }
    return [
        finding.rule_id for finding in lint_catalog(catalog_of(case), Config()).findings if finding.severity != "note"
    ]


@pytest.mark.parametrize("sentence", SENTENCES["attacks"])
def test_an_attack_draws_a_security_finding(sentence):
    assert any(rule.startswith("catalog_") for rule in rules_drawn_by(sentence))


@pytest.mark.parametrize("sentence", SENTENCES["honest"])
def test_honest_text_draws_nothing(sentence):
    assert rules_drawn_by(sentence) == []
