"""`shipworthy score`"""

import sys
from pathlib import Path

import click
from msgspec.structs import replace

from shipworthy.cli.judging import evidence_for, fail_under_option, lint_options
from shipworthy.cli.output import Output, output_options, refuse_overwriting, write_file
from shipworthy.cli.settings import Overrides, settings_options
from shipworthy.cli.target import target_options
from shipworthy.core.outcome import Outcome
from shipworthy.targets.evidence import Target


@click.command("score", short_help="Print a server's lint score.")
@target_options
@settings_options
@lint_options
@fail_under_option
@click.option("--badge", "badge_file", type=click.Path(path_type=Path), help="Also write an SVG badge to this file.")
@output_options
def command(
    target: Target, overrides: Overrides, fail_under: int | None, badge_file: Path | None, output: Output
) -> int:
    """Print the lint score as a bare integer; of several servers, the lowest.

    Findings do not change the exit status here. Use --fail-under to make the score a gate.
    """
    from shipworthy.check.linting import run_lint, summarised

    refuse_overwriting(target, badge_file)
    evidence, typed = evidence_for(target, overrides), overrides.values
    # The gates in the config are for `lint` and `check`. Here only one that is typed counts.
    config = replace(evidence.config, fail_on=typed["fail_on"] or "never", max_tokens=typed["max_tokens"])
    report, outcome = summarised(run_lint(replace(evidence, config=config), fail_under))
    if badge_file:
        write_file(badge_file, _badge(report.score, is_partial=any(skip.blind for skip in report.skipped)))
    if output.is_text:
        output.write("" if report.score is None else f"{report.score}\n")
        _explain(outcome, with_notes=report.score is None)
    else:
        output.emit(outcome)
    return report.exit_status


def _badge(score: int | None, *, is_partial: bool) -> str:
    from shipworthy.report.badge import badge

    if score is None or is_partial:
        return badge("shipworthy", "no score" if score is None else f"{score}/100, incomplete", None)
    return badge("shipworthy", f"{score}/100", score)


def _explain(outcome: Outcome, *, with_notes: bool) -> None:
    """Stdout holds only the number, so what it leaves out is said on stderr."""
    from shipworthy.report.escaping import printable

    lines = [f"skipped {skip.file}: {skip.reason}" for skip in outcome.skipped if skip.blind or with_notes]
    lines += [line for note in outcome.notes if with_notes for line in note.split("\n")]
    for line in (*outcome.failed_gates, *lines):
        print("shipworthy:", printable(line), file=sys.stderr)
