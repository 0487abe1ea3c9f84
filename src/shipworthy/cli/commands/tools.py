"""`shipworthy tools`"""

from pathlib import Path

import click

from shipworthy.cli.output import Output, output_options
from shipworthy.cli.settings import config_option
from shipworthy.cli.target import target_options
from shipworthy.targets.evidence import Target


@click.command("tools", short_help="Show a server's tools as an agent receives them.")
@target_options
@config_option
@output_options
def command(target: Target, config_file: Path | None, output: Output) -> int:
    """Show a server's tools as an agent receives them, with an estimate of the tokens that each costs.

    TARGET is a source folder or file, a saved tools/list result (- for stdin) or a running server's URL.
    """
    from shipworthy.check.listing import list_tools
    from shipworthy.core.config_files import load_config
    from shipworthy.report.tools_view import render_tools
    from shipworthy.targets.opening import open_target

    report, outcome = list_tools(open_target(target, load_config(target.path, config_file)))
    output.emit(outcome, lambda view: render_tools(report, outcome, view))
    return report.exit_status
