"""Every analyser's rules together. Loading them all is slow, so commands start from their own."""

from collections.abc import Iterable
from importlib.util import find_spec
from typing import Any

from shipworthy.core.rules import Rule, rules_in
from shipworthy.core.selectors import ANALYSERS, selects, unknown_rule


def rules_of(analyser: str) -> tuple[Rule[Any], ...]:
    package = f"shipworthy.{analyser}.rules"
    return rules_in(package) if find_spec(package) else ()


def rules_by_analyser() -> dict[str, tuple[Rule[Any], ...]]:
    return {analyser: rules for analyser in ANALYSERS if (rules := rules_of(analyser))}


def all_rules() -> list[Rule[Any]]:
    """By analyser, category and id. A rule that a later analyser borrows is listed with the one that owns it."""
    found: dict[str, Rule[Any]] = {}
    for rules in rules_by_analyser().values():
        for rule in sorted(rules, key=lambda rule: (rule.category, rule.id)):
            found.setdefault(rule.id, rule)
    return list(found.values())


def require_known(selectors: Iterable[str], likely: Iterable[Rule[Any]] = ()) -> None:
    """A misspelt rule must not quietly select nothing. One config serves every command, so any rule may be named."""
    likely = list(likely)
    for selector in selectors:
        if selector.lower() in ANALYSERS:
            continue
        if not any(selects(selector, rule) for rule in likely) and not any(selects(selector, r) for r in all_rules()):
            raise unknown_rule(selector, all_rules())
