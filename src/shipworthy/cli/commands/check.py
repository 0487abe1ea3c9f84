"""`shipworthy check`"""

import click

from shipworthy.cli.judging import FixRequest, evidence_for, fix_options, lint_options, run_and_report
from shipworthy.cli.output import Output, output_options
from shipworthy.cli.settings import Overrides, settings_options
from shipworthy.cli.target import target_options
from shipworthy.targets.evidence import Target


@click.command("check", short_help="Check everything that a project ships to agents.")
@target_options
@settings_options
@lint_options
@fix_options
@output_options
def command(target: Target, overrides: Overrides, fix: FixRequest, output: Output) -> int:
    """Find a project's MCP servers, skills, agents, hooks and manifests, and say what to fix first.

    TARGET is the project's folder, by default the current one. None of its code is run, and the network is not used.

    Exits with 0 on a pass, 1 on an error or a failed gate, and 2 if nothing was found or a server could not be read.
    """
    from shipworthy.check.engine import run_check

    return run_and_report(lambda: run_check(evidence_for(target, overrides)), target, fix, output)
