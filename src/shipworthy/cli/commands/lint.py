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
from shipworthy.cli.model import ModelChoice, llm_options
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
@llm_options
def command(
    target: Target, overrides: Overrides, fail_under: int | None, fix: FixRequest, output: Output, choice: ModelChoice
) -> int:
    """Check a server's tool definitions, and score them from 0 to 100.

    TARGET is a source folder or file, a saved tools/list result (- for stdin) or a running server's URL.
    """
    from shipworthy.check.consulting import run_lint_with

    client = choice.named_client(use_cache=target.use_cache)
    return run_and_report(
        lambda: run_lint_with(client, evidence_for(target, overrides), fail_under), target, fix, output
    )
