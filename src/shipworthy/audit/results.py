"""The JSON report. Its names and types are mcpscore's under `schema_version` 1, and fields are only ever added."""

from typing import Any, Literal

from msgspec import UNSET, Struct, UnsetType, field

from shipworthy.audit.checks import Rank
from shipworthy.audit.evidence import Era, SkipReason
from shipworthy.audit.registries import Package
from shipworthy.audit.skills import SkillsSummary
from shipworthy.core.finding import Finding
from shipworthy.wire.channel import Transport

MCPSCORE_VERSION = "1.29.0"  # the release whose rules we match


class RuleResult(Struct, frozen=True, omit_defaults=True):
    rule_id: str
    rule_name: str
    severity: Rank
    severity_value: int
    passed: bool
    message: str
    details: dict[str, Any] | None
    suggested_fix: str | UnsetType = UNSET


class SkippedRule(Struct, frozen=True):
    rule_id: str
    rule_name: str
    reason: SkipReason
    group_name: str


class Tally(Struct, frozen=True):
    total: int
    passed: int
    failed: int


class Summary(Tally, frozen=True):
    skipped: int
    by_severity: dict[Rank, Tally]


class ListingError(Struct, frozen=True):
    outcome: Literal["invalid_response", "timeout", "rpc_error", "collection_error"]
    page_index: int
    message: str
    error_code: int | UnsetType = UNSET


class ServerInfo(Struct, frozen=True):
    name: str
    version: str


class Spec(Struct, frozen=True):
    negotiated_version: str | None
    session_protocol_version: str | None
    latest_version: str
    readiness_target: str
    era: Era | None
    catalog_versions: dict[str, str]


class Readiness(Struct, frozen=True):
    score: int
    max_score: int
    counted_in_main: bool
    results: list[RuleResult]
    assessed: int
    skipped: int
    total: int


class Reranking(Struct, frozen=True):
    default: Rank | None = field(name="from")
    to: Rank


class GateResult(Struct, frozen=True):
    fail_on: Rank
    failed: list[str]


class AppliedConfig(Struct, frozen=True):
    source: str
    sha256: str
    disabled: list[str]
    reranked: dict[str, Reranking]
    unknown: list[str]
    gate: GateResult | UnsetType = UNSET


class SmokeCheck(Struct, frozen=True):
    check_id: str
    tool_name: str | None
    verdict: Literal["pass", "fail", "skip"]
    message: str
    details: dict[str, Any] = {}


class SmokeSummary(Struct, frozen=True):
    passed: int
    failed: int
    skipped: int


class SmokeCoverage(Struct, frozen=True):
    tools_called: int
    tools_total: int


class Smoke(Struct, frozen=True):
    executed: bool
    reason: str | None
    call_all: bool
    summary: SmokeSummary
    coverage: SmokeCoverage
    checks: list[SmokeCheck]


class AuditReport(Struct, frozen=True, kw_only=True):
    mcpscore_version: str
    generated_at: str
    target: str
    transport: Transport | None
    score: int
    max_score: int
    authenticated: bool
    partial: bool
    partial_reason: str | None
    incomplete_listings: list[str]
    listing_errors: dict[str, ListingError]
    server_info: ServerInfo | None
    package: Package | None
    skills: SkillsSummary | None
    summary: Summary
    results: list[RuleResult]
    skipped_rules: list[SkippedRule]
    spec: Spec
    readiness: Readiness
    config: AppliedConfig | UnsetType = UNSET
    smoke: Smoke | UnsetType = UNSET
    # The rest is ours.
    incomplete_reasons: list[str]  # with any, no gate passes
    failed_gates: list[str]
    findings: list[Finding]


def percent(score: int, max_score: int) -> int:
    return round(100 * score / max_score) if max_score else 0
