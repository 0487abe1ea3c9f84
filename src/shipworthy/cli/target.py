"""The TARGET argument, for every command that reads a server's tools."""

from functools import wraps
from typing import Any

import click

from shipworthy.cli.live import Reach, live_options
from shipworthy.cli.output import Command
from shipworthy.cli.settings import no_cache_option
from shipworthy.targets.evidence import Target


def target_options(command: Command) -> Command:
    """Adds TARGET, `--server`, `--no-cache` and the options for a running server, passed on as `target: Target`.

    The command goes on with `open_target(target, overrides.load(target.path, own_rules))`.
    """

    @click.argument("spec", metavar="[TARGET]", required=False, type=click.Path(readable=False, allow_dash=True))
    @click.option("--server", metavar="NAME", help="Only this server, by its name or its file.")
    @no_cache_option
    @live_options
    @wraps(command)
    def with_target(spec: str | None, server: str | None, no_cache: bool, reach: Reach, **rest: Any) -> int:
        if live := reach.server(spec):
            return command(target=Target(live.shown, server, not no_cache, live, reach.timeout), **rest)
        reach.require_unused()
        return command(target=Target("." if spec is None else spec, server, use_cache=not no_cache), **rest)

    return with_target
