"""The settings of single rules, from `[rules.<id>]` or mcpolish's `[tool.mcpolish.MPnnn]`."""

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct
from msgspec.structs import fields

from shipworthy.core.config import Config, Settings, convert_settings
from shipworthy.core.errors import ShipworthyError
from shipworthy.core.rules import rules_in
from shipworthy.core.selectors import selects

Count = Annotated[int, Meta(ge=0)]


class GenericName(Settings, frozen=True):
    allow: tuple[str, ...] = ()
    extra: tuple[str, ...] = ()


class Prefix(Settings, frozen=True):
    namespace: str | None = None


class Collision(Settings, frozen=True):
    min_collisions: Annotated[int, Meta(ge=1)] = 2


class NameStyle(Settings, frozen=True):
    style: Literal["auto", "snake", "camel", "kebab"] = "auto"


class Shortest(Settings, frozen=True):
    min_chars: Count = 50


class Longest(Settings, frozen=True):
    max_chars: Count = 1500


class Examples(Settings, frozen=True):
    required_examples: Count = 1


class Jargon(Settings, frozen=True):
    max_ratio: Annotated[float, Meta(ge=0, le=1)] = 0.25
    min_tokens: Count = 8
    allow: tuple[str, ...] = ()


class RuleSettings(Struct, frozen=True):
    """Each field is named after its rule."""

    generic_tool_name: GenericName = GenericName()
    redundant_prefix: Prefix = Prefix()
    name_collision_cross_server: Collision = Collision()
    inconsistent_name_style: NameStyle = NameStyle()
    description_too_short: Shortest = Shortest()
    description_too_long: Longest = Longest()
    missing_example: Examples = Examples()
    jargon_density: Jargon = Jargon()


def rule_settings(config: Config) -> RuleSettings:
    shapes = {field.name: field.type for field in fields(RuleSettings)} if config.rules else {}
    tables: dict[str, dict[str, Any]] = {}
    # mcpolish's tables come first in `config.rules`, so ours win.
    for selector, table in config.rules.items():
        for rule in rules_in("shipworthy.lint.rules"):
            if not selects(selector, rule):
                continue
            given = {key.replace("-", "_"): value for key, value in table.items()}
            if selector in rule.aliases and _is_foreign(selector):
                given = {key: value for key, value in given.items() if key in _keys(shapes.get(rule.id))}
            if given and rule.id not in shapes:
                raise ShipworthyError("bad_config", f"[rules.{selector}]: the rule `{rule.id}` has no settings.")
            if given:
                tables[rule.id] = tables.get(rule.id, {}) | given
    return RuleSettings(**{id: convert_settings(table, shapes[id], f"[rules.{id}]") for id, table in tables.items()})


def _is_foreign(selector: str) -> bool:
    """mcpolish lets unknown keys pass, so a table under one of its ids must not fail here."""
    return selector.startswith("MP")


def _keys(shape: type[Settings] | None) -> tuple[str, ...]:
    return shape.__struct_fields__ if shape else ()
