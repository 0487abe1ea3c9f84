"""Runs the rules on the evidence."""

from functools import cache

from msgspec import Struct
from msgspec.structs import replace

from shipworthy.audit.checks import POINTS, SEVERITY_OF, AuditRule, Rank
from shipworthy.audit.definitions import definition_rules
from shipworthy.audit.evidence import Evidence, Lost, Skipped, SkipReason
from shipworthy.audit.sdk_defaults import sdk_default
from shipworthy.audit.settings import AuditSettings
from shipworthy.core.config import Config
from shipworthy.core.finding import Finding
from shipworthy.core.policy import Policy
from shipworthy.core.progress import tracked
from shipworthy.core.rules import Hit, rules_in

_GROUPS = [
    "packaging",
    "protocol_version",
    "server_info",
    "capabilities",
    "protocol",
    "process",
    "stateless",
    "security",
    "tools",
    "transport",
    "resources",
    "resource_templates",
    "prompts",
    "pagination",
    "skills",
    "readiness",
]
_LONGEST_MESSAGE = 3_000


class Verdict(Struct, frozen=True):
    rule: AuditRule
    rank: Rank
    findings: tuple[Finding, ...] = ()
    skipped: SkipReason | None = None
    lost: str | None = None  # why it failed unjudged
    sdk_default: str | None = None

    @property
    def passed(self) -> bool:
        return not (self.skipped or self.findings or self.lost)

    @property
    def failed(self) -> bool:
        return not (self.skipped or self.passed)

    @property
    def points(self) -> int:
        return POINTS[self.rank]


@cache
def audit_rules() -> tuple[AuditRule, ...]:
    own = [rule for rule in rules_in("shipworthy.audit.rules") if isinstance(rule, AuditRule)]
    return tuple(sorted([*own, *definition_rules()], key=lambda rule: _GROUPS.index(rule.category)))


def judge(evidence: Evidence, settings: AuditSettings) -> list[Verdict]:
    # An audit has no personas, and its severities are its ranks.
    config = Config(
        persona="pedantic", ignore=settings.config.ignore, per_tool_ignores=settings.config.per_tool_ignores
    )
    policy = Policy(config)
    rules = [rule for rule in audit_rules() if (rule.on == "package") == (evidence.package is not None)]
    return [verdict_on(rule, evidence, settings, policy) for rule in tracked("Judging", rules)]


def verdict_on(rule: AuditRule, evidence: Evidence, settings: AuditSettings, policy: Policy) -> Verdict:
    rank = settings.ranks.get(rule.id, rule.rank)
    verdict = Verdict(rule, rank or rule.rank)
    hits, interruption = _run(rule, evidence)
    if isinstance(interruption, Skipped) and not hits:
        return replace(verdict, skipped=interruption.reason)
    if rank is None or not policy.enabled(rule):
        return replace(verdict, skipped="disabled-by-config")
    whose = sdk_default(rule.id, evidence) if hits else None
    shown = (_redacted(hit, evidence, verdict.rank, whose) for hit in hits)
    findings = tuple(filter(None, (policy.admit(rule, hit) for hit in shown)))
    lost = evidence.redactor.text(str(interruption)) if isinstance(interruption, Lost) and not findings else None
    return replace(verdict, findings=findings, lost=lost, sdk_default=whose)


def _run(rule: AuditRule, evidence: Evidence) -> tuple[list[Hit], Skipped | Lost | None]:
    """A fault that was found stands, even if the rule then runs out of evidence."""
    hits: dict[tuple[str, str | None], Hit] = {}
    try:
        rule.require_applicable(evidence)
        for hit in rule.check(evidence):
            hits.setdefault((hit.message, hit.subject), hit)
    except (Skipped, Lost) as interruption:
        return list(hits.values()), interruption
    return list(hits.values()), None


def _redacted(hit: Hit, evidence: Evidence, rank: Rank, whose: str | None) -> Hit:
    clean = evidence.redactor.text
    message = sentence(hit.message[:_LONGEST_MESSAGE]) + (f" This is {whose}." if whose else "")
    return replace(
        hit,
        message=clean(message),
        tool=hit.tool and clean(hit.tool[:200]),
        subject=hit.subject and clean(hit.subject[:200]),
        consequence=hit.consequence and clean(hit.consequence),
        fix=hit.fix and replace(hit.fix, description=clean(hit.fix.description)),
        related=(),
        severity=SEVERITY_OF[rank],
    )


def sentence(text: str) -> str:
    """With a full stop, and with any lines quoted from stderr run together."""
    text = text.replace(":\n", ": ").replace("\n", " | ")
    return text if text.endswith((".", "?")) else f"{text}."
