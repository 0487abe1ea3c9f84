"""From verdicts to the report: the sums, the gates, and what was left unread."""

from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from typing import Any, NamedTuple

import msgspec
from msgspec import UNSET, UnsetType

from shipworthy.audit import results, skills
from shipworthy.audit.checks import POINTS, READINESS
from shipworthy.audit.evidence import Evidence
from shipworthy.audit.judge import Verdict, audit_rules, sentence
from shipworthy.audit.results import AuditReport, ListingError, RuleResult, SkippedRule, Tally, percent
from shipworthy.audit.settings import AuditSettings
from shipworthy.wire.listing import Listing
from shipworthy.wire.protocol import MODERN, as_text

_MESSAGES_SHOWN, _ISSUES_SHOWN, _LONGEST_FIX = 3, 50, 255


class Gates(NamedTuple):
    score: int | None = None  # the least percentages that pass
    readiness: int | None = None


def build_report(
    evidence: Evidence, verdicts: Sequence[Verdict], settings: AuditSettings, gates: Gates, smoke: results.Smoke | None
) -> AuditReport:
    clean = evidence.redactor.text
    main = [verdict for verdict in verdicts if verdict.rule.category != READINESS]
    readiness = _readiness([verdict for verdict in verdicts if verdict.rule.category == READINESS], evidence)
    counted = [verdict for verdict in (verdicts if readiness.counted_in_main else main) if not verdict.skipped]
    listings = {name: listing for name, listing in evidence.listings.items() if listing.stop}
    name, version = (clean(as_text(evidence.server_info(key))[:200]) for key in ("name", "version"))
    report = AuditReport(
        mcpscore_version=results.MCPSCORE_VERSION,
        generated_at=datetime.now(UTC).isoformat(),
        target=evidence.target,
        transport=evidence.transport,
        score=sum(verdict.points for verdict in counted if verdict.passed),
        max_score=sum(verdict.points for verdict in counted),
        authenticated=evidence.authenticated,
        partial=evidence.partial_reason is not None,
        partial_reason=evidence.partial_reason,
        incomplete_listings=list(listings),
        listing_errors={name: _listing_error(listing, evidence) for name, listing in listings.items()},
        server_info=results.ServerInfo(name, version) if "serverInfo" in evidence.about else None,
        package=evidence.package,
        skills=_skills(evidence),
        summary=_summary(main),
        results=[_result(verdict) for verdict in main if not verdict.skipped],
        skipped_rules=[
            SkippedRule(
                verdict.rule.id, verdict.rule.doc.summary.removesuffix("."), verdict.skipped, verdict.rule.category
            )
            for verdict in verdicts
            if verdict.skipped
        ],
        spec=_spec(evidence),
        readiness=readiness,
        config=_applied_config(settings, verdicts, counted),
        smoke=smoke or UNSET,
        incomplete_reasons=list(map(clean, evidence.gaps)),
        failed_gates=[],
        findings=[finding for verdict in counted for finding in verdict.findings],
    )
    report.failed_gates.extend(_failed_gates(report, gates))
    return report


def _result(verdict: Verdict) -> RuleResult:
    doc, findings = verdict.rule.doc, verdict.findings
    details: dict[str, Any] = {"basis": doc.source, "group": verdict.rule.category}
    message = doc.summary
    if verdict.lost:
        message, details["lost"] = sentence(f"Failed unjudged, since {verdict.lost}"), True
    elif findings:
        more = len(findings) - _MESSAGES_SHOWN
        message = " ".join(finding.message for finding in findings[:_MESSAGES_SHOWN]) + f" And {more:,} more." * (
            more > 0
        )
        issues = [{"subject": finding.subject, "message": finding.message} for finding in findings[:_ISSUES_SHOWN]]
        details |= {"issues": issues, "issues_total": len(findings), "issues_omitted": len(findings) - len(issues)}
    if verdict.sdk_default:
        details["sdk_default"] = verdict.sdk_default
    if verdict.rank != verdict.rule.rank:
        details["severity_default"] = verdict.rule.rank
    fix = UNSET if verdict.passed else ("Mend that fault, and audit again." if verdict.lost else doc.fix[:_LONGEST_FIX])
    name = doc.summary.removesuffix(".")
    return RuleResult(verdict.rule.id, name, verdict.rank, verdict.points, verdict.passed, message, details, fix)


def _tally(verdicts: Sequence[Verdict]) -> tuple[int, int, int]:
    passed, failed = sum(verdict.passed for verdict in verdicts), sum(verdict.failed for verdict in verdicts)
    return passed + failed, passed, failed


def _summary(main: Sequence[Verdict]) -> results.Summary:
    by_rank = {rank: Tally(*_tally([verdict for verdict in main if verdict.rank == rank])) for rank in POINTS}
    return results.Summary(*_tally(main), sum(bool(verdict.skipped) for verdict in main), by_rank)


def _readiness(verdicts: Sequence[Verdict], evidence: Evidence) -> results.Readiness:
    assessed = [verdict for verdict in verdicts if not verdict.skipped]
    return results.Readiness(
        score=sum(verdict.points for verdict in assessed if verdict.passed),
        max_score=sum(verdict.points for verdict in assessed),
        counted_in_main=evidence.is_modern,
        results=list(map(_result, assessed)),
        assessed=len(assessed),
        skipped=len(verdicts) - len(assessed),
        total=len(verdicts),
    )


def _spec(evidence: Evidence) -> results.Spec:
    negotiated, session = (
        text and evidence.redactor.text(text[:200]) for text in (evidence.version, evidence.session_version)
    )
    return results.Spec(negotiated, session, MODERN, MODERN, evidence.era, dict.fromkeys(evidence.stand_ins, MODERN))


def _skills(evidence: Evidence) -> skills.SkillsSummary | None:
    if evidence.skills is None:
        return None
    summary = msgspec.to_builtins(skills.summarise(evidence.skills.listing))
    summary["skills"] = [
        {key: _cleaned(value, evidence) for key, value in skill.items()} for skill in summary["skills"]
    ]
    return msgspec.convert(summary, skills.SkillsSummary)


def _cleaned(value: Any, evidence: Evidence) -> Any:
    if isinstance(value, list):
        return [_cleaned(member, evidence) for member in value]
    return evidence.redactor.text(value[:500]) if isinstance(value, str) else value


def _listing_error(listing: Listing, evidence: Evidence) -> ListingError:
    last, index, message = listing.pages[-1], len(listing.pages) - 1, evidence.redactor.text(listing.problem)
    if last.code is not None:
        return ListingError("rpc_error", index, message, last.code)
    if last.failure and last.failure.kind in ("timeout", "deadline"):
        return ListingError("timeout", index, message)
    return ListingError("invalid_response" if listing.stop == "malformed" else "collection_error", index, message)


def unknown_rules(settings: AuditSettings) -> list[str]:
    return sorted(settings.ranks.keys() - {rule.id for rule in audit_rules()})


def _applied_config(
    settings: AuditSettings, verdicts: Sequence[Verdict], counted: Sequence[Verdict]
) -> results.AppliedConfig | UnsetType:
    if settings.source is None:
        return UNSET
    defaults = {rule.id: rule.rank for rule in audit_rules()}
    ranks = {rule_id: rank for rule_id, rank in settings.ranks.items() if rule_id in defaults}
    ignored = {verdict.rule.id for verdict in verdicts if verdict.skipped == "disabled-by-config"}
    least = POINTS[settings.fail_on or "LOW"]
    failed = [verdict.rule.id for verdict in counted if verdict.failed and verdict.points >= least]
    return results.AppliedConfig(
        settings.source,
        settings.sha256,
        disabled=sorted(ignored | {rule_id for rule_id, rank in ranks.items() if rank is None}),
        reranked={rule_id: results.Reranking(defaults[rule_id], rank) for rule_id, rank in ranks.items() if rank},
        unknown=unknown_rules(settings),
        gate=results.GateResult(settings.fail_on, failed) if settings.fail_on else UNSET,
    )


def _failed_gates(report: AuditReport, gates: Gates) -> Iterator[str]:
    score, readiness = percent(report.score, report.max_score), report.readiness
    by_rank = report.config.gate if report.config else None
    if gates.score is not None and report.partial:
        yield "A partial audit cannot pass --fail-under."
    elif gates.score is not None and score < gates.score:
        yield f"The score of {score}% is under --fail-under {gates.score}."
    is_ready = not readiness.max_score or percent(readiness.score, readiness.max_score) >= (gates.readiness or 0)
    if gates.readiness is not None and report.partial:
        yield "A partial audit cannot pass --fail-under-readiness."
    elif not is_ready:
        yield f"Readiness of {percent(readiness.score, readiness.max_score)}% is under {gates.readiness}%."
    if by_rank and by_rank.failed:
        yield f"Rules of severity {by_rank.fail_on} or above failed: {', '.join(by_rank.failed)}."
    if report.incomplete_reasons and (by_rank or gates != Gates()):
        yield "An incomplete audit passes no gate."
