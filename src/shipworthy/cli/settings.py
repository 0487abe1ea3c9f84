"""The options that choose rules and gates, laid over the target's own settings."""

from collections.abc import Iterable
from functools import wraps
from pathlib import Path
from typing import Any, NamedTuple

import click

from shipworthy.check.settings import load_settings
from shipworthy.cli.output import Command
from shipworthy.core.config_files import LoadedConfig
from shipworthy.core.rules import Rule
from shipworthy.core.selectors import split_selectors

_FAIL_ON = click.Choice(["error", "warning", "warn", "note", "never"], case_sensitive=False)


class Overrides(NamedTuple):
    config_file: Path | None
    values: dict[str, Any]  # fields of `Config` that the command line sets

    def load(self, target: Path, own_rules: Iterable[Rule[Any]] = (), **more: Any) -> LoadedConfig:
        """The target's settings with these on top, and `more` where set. Raises if they name an unknown rule."""
        return load_settings(target, self.config_file, self.values | more, own_rules)


def settings_options(command: Command) -> Command:
    """Adds the options, and passes them to the command as `overrides: Overrides`."""

    @click.option(
        "--select", multiple=True, metavar="RULES", help="Run only these rules: ids, aliases, ranges or analysers."
    )
    @click.option("--ignore", multiple=True, metavar="RULES", help="Do not run these rules.")
    @click.option("--pedantic", is_flag=True, help="Also show findings that are true but rarely worth a change.")
    @click.option("--fail-on", type=_FAIL_ON, help="The least severity that fails the run. [default: error]")
    @click.option("--strict", is_flag=True, help="Also fail when something was skipped.")
    @config_option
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


config_option = click.option(
    "--config", "config_file", type=click.Path(path_type=Path), help="Read settings from this file."
)
no_cache_option = click.option("--no-cache", is_flag=True, help="Neither read nor write cached results.")
