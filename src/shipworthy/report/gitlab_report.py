"""GitLab's Code Quality report."""

import hashlib
from typing import Any

from shipworthy.core.outcome import Outcome
from shipworthy.report.escaping import printable
from shipworthy.report.formats import View
from shipworthy.report.json_report import pretty_json
from shipworthy.report.places import from_repository

_SEVERITIES = {"error": "major", "warning": "minor", "note": "info"}


def render(outcome: Outcome, view: View) -> str:
    """The format has no place for a skip or a failed gate, and an empty report reads as clean: they are issues too."""

    def issue(check: str, severity: str, text: str, file: str | None, line: int | None, key: str) -> dict[str, Any]:
        path = from_repository(outcome, file or ".")
        return {
            "description": printable(f"[{check}] {text}"),
            "check_name": check,
            # With the whole path, since GitLab merges the reports of a monorepo's jobs by fingerprint.
            "fingerprint": hashlib.sha256(repr((check, path, key)).encode()).hexdigest()[:32],
            "severity": severity,
            "location": {"path": path, "lines": {"begin": line or 1}},
        }

    issues = [
        issue(found.rule_id, _SEVERITIES[found.severity], found.message, found.file, found.line, found.fingerprint)
        for found in outcome.findings
    ]
    issues += [issue("skipped", "minor", s.reason, s.file, None, s.reason) for s in outcome.skipped if s.blind]
    issues += [issue("gate", "major", gate, None, None, gate) for gate in outcome.failed_gates]
    return pretty_json(issues)
