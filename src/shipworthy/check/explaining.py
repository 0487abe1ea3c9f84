"""The rules as their docstrings describe them."""

from typing import Any

from msgspec import Struct

from shipworthy.core.finding import Confidence, Severity
from shipworthy.core.rules import Rule
from shipworthy.core.selectors import selects, unknown_rule
from shipworthy.rulebook import all_rules


class RuleEntry(Struct, frozen=True, kw_only=True):
    id: str
    aliases: tuple[str, ...]
    analyser: str
    category: str
    severity: Severity
    confidence: Confidence
    pedantic: bool
    summary: str
    why: str
    fix: str
    bad: str
    good: str
    source: str


class ExplainReport(Struct, frozen=True):
    rules: tuple[RuleEntry, ...]


def explain(selector: str | None = None) -> ExplainReport:
    """The rules that a selector stands for, or all of them, by analyser and category."""
    rules = [rule for rule in all_rules() if selector is None or selects(selector, rule)]
    if selector is not None and not rules:
        raise unknown_rule(selector, all_rules())
    return ExplainReport(tuple(map(_entry, rules)))


def _entry(rule: Rule[Any]) -> RuleEntry:
    return RuleEntry(
        id=rule.id,
        aliases=rule.aliases,
        analyser=rule.analyser,
        category=rule.category,
        severity=rule.severity,
        confidence=rule.confidence,
        pedantic=rule.pedantic,
        **rule.doc._asdict(),
    )
