"""`lint` and `score`: lint's part of `check` alone, reported in mcpolish's shapes."""

import time
from collections import Counter

from msgspec.structs import asdict, replace

from shipworthy import __version__
from shipworthy.check import lint_part
from shipworthy.check.engine import Run, combined, is_wanted, judged, outcome_of
from shipworthy.check.part import Part
from shipworthy.check.results import LintedServer, LintReport, ScoreReport
from shipworthy.core.errors import ShipworthyError
from shipworthy.lint.engine import diagnostics_of
from shipworthy.targets.evidence import Evidence, file_of


def run_lint(evidence: Evidence, fail_under: int | None = None) -> Run[LintReport]:
    evidence.require_servers()
    if not is_wanted("lint", evidence.config):
        raise ShipworthyError("nothing_selected", "No lint rule is selected, so a score would mean nothing.")
    part = lint_part.run(evidence, {})
    servers = tuple(
        LintedServer(
            **asdict(summary),
            name=catalog.name,
            file=file_of(catalog),
            tools_found=len(catalog.tools),
            known_share=catalog.known_share,
        )
        for catalog, summary in zip(evidence.catalogs, part.servers, strict=True)
        if summary
    )
    lowest = min(servers, key=lambda server: (server.score is None, server.score))
    # The server that could not be scored might be the lowest.
    score = None if evidence.unsettled else lowest.score
    part = combined([part, _gate(score, fail_under)])
    report = LintReport(
        **asdict(judged(evidence, part)),
        version=__version__,
        server=lowest.name,
        scanned_at=time.strftime("%Y-%m-%dT%H:%M:%S+00:00", time.gmtime()),
        files_scanned=len({place.file for found in evidence.catalogs for t in found.tools if (place := t.place())}),
        tools_found=sum(server.tools_found for server in servers),
        score=score,
        servers=servers,
        diagnostics=tuple(diagnostics_of(part.findings)),
    )
    return Run(report, outcome_of("lint", report, evidence, part))


def _gate(score: int | None, fail_under: int | None) -> Part:
    if fail_under is None:
        return Part()
    if score is None:
        return Part(gated=True, failed_gates=(f"There is no lint score to hold against the required {fail_under}.",))
    gates = (f"The lint score of {score} is under the required {fail_under}.",) if score < fail_under else ()
    return Part(gated=True, failed_gates=gates)


def summarised(run: Run[LintReport]) -> Run[ScoreReport]:
    report, counts = run.report, Counter(finding.severity for finding in run.report.findings)
    summary = ScoreReport(
        score=report.score,
        server=report.server,
        tools=report.tools_found,
        errors=counts["error"],
        warnings=counts["warning"],
        notes=counts["note"],
        verdict=report.verdict,
        exit_status=2 if report.score is None else report.exit_status,
        failed_gates=report.failed_gates,
        skipped=report.skipped,
        servers=report.servers,
    )
    return Run(summary, replace(run.outcome, command="score", document=asdict(summary)))
