"""An audit rule: a rule with points, a range of revisions, and the kind of target that it applies to."""

from collections.abc import Callable, Iterable
from typing import Literal

from shipworthy.audit.evidence import Evidence, Skipped
from shipworthy.core.finding import Severity
from shipworthy.core.rules import Hit, Rule
from shipworthy.wire.protocol import REVISIONS

Rank = Literal["CRITICAL", "HIGH", "MEDIUM", "LOW"]
POINTS: dict[Rank, int] = {"CRITICAL": 5, "HIGH": 3, "MEDIUM": 2, "LOW": 1}
SEVERITY_OF: dict[Rank, Severity] = {"CRITICAL": "error", "HIGH": "error", "MEDIUM": "warning", "LOW": "note"}

READINESS = "readiness"  # the group that has a score of its own

# `session` is any server that let us in. `url` also takes one that did not, which gets a partial audit.
# `probed-url` differs only in the reason given on stdio, where mcpscore counts its probe as missing data.
Scope = Literal["session", "stdio", "url", "probed-url", "streamable-http", "modern", "package"]
Check = Callable[[Evidence], Iterable[Hit]]


class AuditRule(Rule[Evidence], frozen=True, eq=False):
    """`category` is the report's group."""

    rank: Rank = "LOW"
    on: Scope = "session"
    since: str | None = None
    until: str | None = None

    def require_applicable(self, evidence: Evidence) -> None:
        version = evidence.version if evidence.version in REVISIONS and self.on != "modern" else None
        if version and not (self.since or version) <= version <= (self.until or version):
            raise Skipped
        is_shut_out = evidence.partial_reason and self.on not in ("url", "probed-url", "stdio")
        if is_shut_out or (self.on == "probed-url" and evidence.url is None):
            raise Skipped("insufficient-data")
        applies = {
            "stdio": evidence.transport == "stdio",
            "url": evidence.url is not None,
            "streamable-http": evidence.transport == "streamable-http",
            "modern": evidence.is_modern,
        }
        if not applies.get(self.on, True):
            raise Skipped


def audit_rule(
    group: str, rank: Rank, *, on: Scope = "session", since: str | None = None, until: str | None = None
) -> Callable[[Check], AuditRule]:
    def declare(check: Check) -> AuditRule:
        docstring = check.__doc__ or ""
        return AuditRule(
            check.__name__, check, docstring, group, SEVERITY_OF[rank], rank=rank, on=on, since=since, until=until
        )

    return declare
