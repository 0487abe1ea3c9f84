"""`shipworthy lint`"""

import click

from shipworthy.cli.judging import (
    FixRequest,
    evidence_for,
    fail_under_option,
    fix_options,
    lint_options,
    run_and_report,
)
from shipworthy.cli.output import Output, output_options
from shipworthy.cli.settings import Overrides, settings_options
from shipworthy.cli.target import target_options
from shipworthy.targets.evidence import Target


@click.command("lint", short_help="Check a server's tool definitions.")
@target_options
@settings_options
@lint_options
@fail_under_option
@fix_options
@output_options
@click.option("--llm", hidden=True)
def command(
    target: Target, overrides: Overrides, fail_under: int | None, fix: FixRequest, output: Output, llm: str | None
) -> int:
    """Check a server's tool definitions, and score them from 0 to 100.

    TARGET is a source folder or file, a saved tools/list result (- for stdin) or a running server's URL.
    """
    from shipworthy.check.linting import run_lint

    if llm:
        raise click.UsageError("`lint` uses no model. `shipworthy grade` runs the rules that need one.")
    return run_and_report(lambda: run_lint(evidence_for(target, overrides), fail_under), target, fix, output)
