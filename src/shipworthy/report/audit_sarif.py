"""An audit as SARIF 2.1.0, with mcpscore's places and fingerprints, so that open alerts stay the same alerts."""

import hashlib
import re
from typing import Any
from urllib.parse import quote

from shipworthy import __version__
from shipworthy.audit.checks import READINESS, SEVERITY_OF
from shipworthy.audit.engine import Audit
from shipworthy.audit.judge import Verdict
from shipworthy.audit.results import RuleResult
from shipworthy.report.json_report import pretty_json
from shipworthy.report.sarif_report import SARIF_SCHEMA, sarif_message

Json = dict[str, Any]

_SECURITY_SEVERITY = {"CRITICAL": "9.0", "HIGH": "7.0", "MEDIUM": "5.0", "LOW": "2.0"}
_REGION = {"startLine": 1, "startColumn": 1, "endLine": 1, "endColumn": 1}


def render_sarif(audit: Audit, shown: str) -> str:
    """`shown` is the target without query or arguments: a URL, a script's path, a program's name or a package."""
    report = audit.report
    results = {result.rule_id: result for result in (*report.results, *report.readiness.results)}
    failed = [verdict for verdict in audit.verdicts if verdict.failed]
    always = {name: getattr(report, name) for name in ("score", "max_score", "partial", "authenticated")}
    optional = ("partial_reason", "package", "transport", "incomplete_listings")
    run = {
        "tool": {"driver": {"name": "Shipworthy", "version": __version__, "rules": list(map(_rule, failed))}},
        "invocations": [{"executionSuccessful": True}],
        "artifacts": [{"location": {"uri": _pseudo_path(shown)}, "description": sarif_message(shown)}],
        "results": [
            _result(
                results[verdict.rule.id],
                index,
                shown,
                verdict.rule.category == READINESS,
                report.readiness.counted_in_main,
            )
            for index, verdict in enumerate(failed)
        ],
        "properties": always | {name: getattr(report, name) for name in optional if getattr(report, name)},
    }
    return pretty_json({"$schema": SARIF_SCHEMA, "version": "2.1.0", "runs": [run]})


def _rule(verdict: Verdict) -> Json:
    rule, doc = verdict.rule, verdict.rule.doc
    security = {"security-severity": _SECURITY_SEVERITY[verdict.rank]} if rule.category == "security" else {}
    return {
        "id": rule.id,
        "name": rule.id.title().replace("_", ""),
        "shortDescription": {"text": doc.summary},
        "fullDescription": {"text": doc.why},
        "help": {"text": f"{doc.why} {doc.fix}"},
        "defaultConfiguration": {"level": SEVERITY_OF[verdict.rank]},
        "properties": {"tags": [rule.category], "category": rule.category, **security},
    }


def _result(result: RuleResult, index: int, shown: str, is_readiness: bool, readiness_counts: bool) -> Json:
    is_counted = readiness_counts or not is_readiness
    identity = f"{result.rule_id}\n{shown.removesuffix('/') if '://' in shown else shown}"
    place = {"artifactLocation": {"uri": _pseudo_path(shown), "index": 0}, "region": _REGION}
    return {
        "ruleId": result.rule_id,
        "ruleIndex": index,
        "level": SEVERITY_OF[result.severity] if is_counted else "note",
        "message": sarif_message(result.message, f"Suggested fix: {result.suggested_fix}"),
        "locations": [{"physicalLocation": place}],
        "partialFingerprints": {
            "primaryLocationLineHash": hashlib.sha256(identity.encode(errors="replace")).hexdigest()[:32]
        },
        "properties": {
            "severity": result.severity,
            "severity_value": result.severity_value,
            "readiness": is_readiness,
            "counted_in_score": is_counted,
        },
    }


def _pseudo_path(shown: str) -> str:
    """Code scanning refuses an absolute URL as a place."""
    path = re.sub(r"(?i)^(?:https?://|[a-z]:[\\/])|(?<=^npm):|(?<=^pypi):", "/", shown)
    return quote("/".join(part for part in re.split(r"[\\/]", path) if part.strip(".")), safe="/@+=", errors="replace")
