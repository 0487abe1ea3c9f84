"""Every analyser's rules together. Loading them all is slow, so commands start from their own."""

from collections.abc import Iterable
from importlib.util import find_spec
from typing import Any

from shipworthy.core.rules import Rule, rules_in
from shipworthy.core.selectors import ANALYSERS, selects, unknown_rule


def rules_by_analyser() -> dict[str, tuple[Rule[Any], ...]]:
    packages = {analyser: f"shipworthy.{analyser}.rules" for analyser in ANALYSERS}
    return {analyser: rules_in(package) for analyser, package in packages.items() if find_spec(package)}


def all_rules() -> list[Rule[Any]]:
    return list({rule.id: rule for rules in reversed(rules_by_analyser().values()) for rule in rules}.values())


def require_known(selectors: Iterable[str], likely: Iterable[Rule[Any]] = ()) -> None:
    """A misspelt rule must not quietly select nothing. One config serves every command, so any rule may be named."""
    likely = list(likely)
    for selector in selectors:
        if selector.lower() in ANALYSERS:
            continue
        if not any(selects(selector, rule) for rule in likely) and not any(selects(selector, r) for r in all_rules()):
            raise unknown_rule(selector, all_rules())
