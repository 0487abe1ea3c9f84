"""GitHub Actions workflow commands, which annotate the lines of a pull request."""

from shipworthy.core.finding import Finding
from shipworthy.core.outcome import Outcome
from shipworthy.report.escaping import printable
from shipworthy.report.formats import View
from shipworthy.report.places import from_repository
from shipworthy.report.summary import advice, headline, ranked_groups, score_line

_LEVELS = {"error": "error", "warning": "warning", "note": "notice"}


def render(outcome: Outcome, view: View) -> str:
    """GitHub shows only a step's first few annotations, so the ones that matter most come first."""
    lines = [_command("error", gate, title="Shipworthy gate") for gate in outcome.failed_gates]
    lines += [
        _command("warning", skip.reason, title="Shipworthy skipped this", file=from_repository(outcome, skip.file))
        for skip in outcome.skipped
        if skip.blind
    ]
    lines += [_annotation(outcome, finding) for group in ranked_groups(outcome) for finding in group.findings]
    summary = [f"{outcome.verdict}: {headline(outcome)}", *map(score_line, outcome.scores)]
    summary += [f"skipped {skip.file}: {skip.reason}" for skip in outcome.skipped if not skip.blind]
    summary += [line for note in outcome.notes for line in note.split("\n")]
    return "".join(f"{line}\n" for line in [*lines, *(f"shipworthy: {printable(line)}" for line in summary)])


def _annotation(outcome: Outcome, finding: Finding) -> str:
    on_one_line = finding.end_line in (None, finding.line)  # the runner drops columns that span lines
    return _command(
        _LEVELS[finding.severity],
        *advice(finding),
        title=finding.rule_id,
        file=finding.file and from_repository(outcome, finding.file),
        line=finding.line,
        endLine=finding.end_line,
        col=finding.column if on_one_line else None,
        endColumn=finding.end_column if on_one_line else None,
    )


def _command(level: str, *lines: str, **properties: str | int | None) -> str:
    settings = ",".join(
        f"{name}={_data(str(value)).replace(':', '%3A').replace(',', '%2C')}"
        for name, value in properties.items()
        if value
    )
    return f"::{level} {settings}::{'%0A'.join(map(_data, lines))}"


def _data(text: str) -> str:
    return printable(text).replace("%", "%25")
