"""The options that choose rules and gates, laid over the target's own settings."""

from collections.abc import Iterable
from functools import wraps
from pathlib import Path
from typing import Any, NamedTuple

import click
from msgspec.structs import replace

from shipworthy.cli.output import Command
from shipworthy.core.config_files import LoadedConfig, load_config
from shipworthy.core.rules import Rule
from shipworthy.core.selectors import split_selectors
from shipworthy.rulebook import require_known

_FAIL_ON = click.Choice(["error", "warning", "warn", "note", "never"], case_sensitive=False)


class Overrides(NamedTuple):
    config_file: Path | None
    values: dict[str, Any]  # fields of `Config` that the command line sets

    def load(self, target: Path, own_rules: Iterable[Rule[Any]] = (), **more: Any) -> LoadedConfig:
        """The target's settings with these on top, and `more` where set. Raises if they name an unknown rule."""
        loaded = load_config(target, self.config_file)
        config = replace(loaded.config, **{key: value for key, value in (self.values | more).items() if value})
        require_known(config.selectors, own_rules)
        return loaded._replace(config=config)


def settings_options(command: Command) -> Command:
    """Adds the options, and passes them to the command as `overrides: Overrides`."""

    @click.option("--select", multiple=True, metavar="RULES", help="Run only these rules: ids, aliases or ranges.")
    @click.option("--ignore", multiple=True, metavar="RULES", help="Do not run these rules.")
    @click.option("--pedantic", is_flag=True, help="Also show findings that are true but rarely worth a change.")
    @click.option("--fail-on", type=_FAIL_ON, help="The least severity that fails the run. [default: error]")
    @click.option("--strict", is_flag=True, help="Also fail when something was skipped.")
    @click.option("--config", "config_file", type=click.Path(path_type=Path), help="Read settings from this file.")
    @wraps(command)
    def with_settings(
        select: tuple[str, ...],
        ignore: tuple[str, ...],
        pedantic: bool,
        fail_on: str | None,
        strict: bool,
        config_file: Path | None,
        **rest: Any,
    ) -> int:
        values = {
            "select": split_selectors(select),
            "ignore": split_selectors(ignore),
            "persona": pedantic and "pedantic",
            "fail_on": "warning" if fail_on == "warn" else fail_on,
            "strict": strict,
        }
        return command(overrides=Overrides(config_file, values), **rest)

    return with_settings


no_cache_option = click.option("--no-cache", is_flag=True, help="Neither read nor write cached results.")
