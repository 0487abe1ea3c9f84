"""The TARGET argument, for every command that reads a server's tools."""

from functools import wraps
from typing import Any

import click

from shipworthy.cli.output import Command
from shipworthy.cli.settings import no_cache_option
from shipworthy.targets.evidence import Target


def target_options(command: Command) -> Command:
    """Adds TARGET, `--server` and `--no-cache`, and passes them to the command as `target: Target`.

    The command goes on with `open_target(target, overrides.load(target.path, own_rules))`.
    """

    @click.argument("spec", metavar="[TARGET]", default=".", type=click.Path(readable=False, allow_dash=True))
    @click.option("--server", metavar="NAME", help="Only this server, by its name or its file.")
    @no_cache_option
    @wraps(command)
    def with_target(spec: str, server: str | None, no_cache: bool, **rest: Any) -> int:
        return command(target=Target(spec, server, use_cache=not no_cache), **rest)

    return with_target
