"""The Markdown report of `artifacts`: NLPM's table for each file."""

from shipworthy.artifacts.results import Analysis, ArtifactFinding, FileResult
from shipworthy.core.outcome import Outcome
from shipworthy.report.markdown_report import inert
from shipworthy.report.summary import headline, hidden_sentence, score_line

_HEADER = "| # | Sev | Rule | Line | Issue | Penalty | Fix |\n|---|-----|------|------|-------|---------|-----|"


def artifacts_as_markdown(outcome: Outcome, analysis: Analysis) -> str:
    """Files that do not load come first, then the lowest scores."""
    files = sorted(
        analysis.summary.files, key=lambda file: (file.loads is not False, file.score is None, file.score or 0)
    )
    blocks = [
        f"## Shipworthy artifacts: {outcome.verdict}",
        f"{headline(outcome).capitalize()}.",
        *(f"**Gate failed:** {inert(gate)}" for gate in outcome.failed_gates),
        "\n".join(f"- {inert(score_line(score).replace('~', 'about '))}" for score in outcome.scores),
        *(_file(file, analysis.by_file[file.file]) for file in files),
        "\n".join(f"- Skipped {inert(skip.file)}: {inert(skip.reason)}" for skip in outcome.skipped),
        *(f"Note: {inert(note)}" for note in (*outcome.notes, hidden_sentence(outcome)) if note),
    ]
    return "\n\n".join(filter(None, blocks)) + "\n"


def _file(file: FileResult, findings: tuple[ArtifactFinding, ...]) -> str:
    score = "not scored" if file.score is None else f"{file.score}/100"
    blocks = [f"### {inert(file.file)} ({file.type}) -- {score}"]
    if file.loads is False:
        refusing = ", ".join(client for client, loads in file.clients.items() if loads is False)
        blocks.append(f"**Does not load in full** in: {refusing}.")
    ranked = sorted(findings, key=lambda finding: (finding.severity != "error", finding.penalty))
    rows = [_row(number, file, finding) for number, finding in enumerate(ranked, 1)]
    return "\n\n".join([*blocks, "\n".join([_HEADER, *rows]) if rows else "No findings."])


def _row(number: int, file: FileResult, finding: ArtifactFinding) -> str:
    """A finding that costs no points has no level in the rubric, so it shows its severity."""
    line = finding.line or "-" if finding.file == file.file else inert(f"{finding.file}:{finding.line or 1}")
    rule, fix = finding.rubric_rule or f"`{finding.rule_id}`", finding.fix.description if finding.fix else ""
    cells = [number, finding.level or finding.severity, rule, line, inert(finding.message), finding.penalty, inert(fix)]
    return f"| {' | '.join(map(str, cells))} |"
