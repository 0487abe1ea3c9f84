"""A target's settings, with what the caller asked for on top."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from shipworthy.core.config_files import LoadedConfig, load_config
from shipworthy.core.rules import Rule
from shipworthy.rulebook import require_known


def load_settings(
    target: Path, config_file: Path | None, overrides: Mapping[str, Any], own_rules: Iterable[Rule[Any]] = ()
) -> LoadedConfig:
    """`overrides` are fields of `Config`, and count where they are set. Raises if a rule is named that is unknown."""
    loaded = load_config(target, config_file)
    config = replace(loaded.config, **{key: value for key, value in overrides.items() if value})
    require_known(config.selectors, own_rules)
    return loaded._replace(config=config)
