"""SARIF 2.1.0, for code scanning."""

from itertools import groupby
from typing import Any
from urllib.parse import quote

from shipworthy import __version__
from shipworthy.core.finding import Edit, Finding, Fix, Related
from shipworthy.core.outcome import Outcome
from shipworthy.core.rules import Rule
from shipworthy.core.secrets import mask_secrets
from shipworthy.report.escaping import printable
from shipworthy.report.formats import View
from shipworthy.report.json_report import pretty_json
from shipworthy.report.places import from_repository
from shipworthy.report.summary import advice

Json = dict[str, Any]

SARIF_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"


def render(outcome: Outcome, view: View) -> str:
    rules = {rule.id: rule for rule in outcome.rules}
    indexes = {rule_id: index for index, rule_id in enumerate(rules)}
    run = {
        "tool": {"driver": {"name": "Shipworthy", "version": __version__, "rules": list(map(_rule, rules.values()))}},
        "columnKind": "unicodeCodePoints",
        "invocations": [_invocation(outcome)],
        "results": [_result(outcome, finding, indexes.get(finding.rule_id)) for finding in outcome.findings],
        "properties": {"verdict": outcome.verdict, "scores": outcome.scores},
    }
    return pretty_json({"$schema": SARIF_SCHEMA, "version": "2.1.0", "runs": [run]})


def _rule(rule: Rule[Any]) -> Json:
    doc = rule.doc
    return {
        "id": rule.id,
        "shortDescription": {"text": doc.summary},
        "fullDescription": {"text": doc.why or doc.summary},
        "help": {"text": f"{doc.why or doc.summary} {doc.fix}".strip()},
        "defaultConfiguration": {"level": rule.severity},
        "properties": {
            "category": rule.category,
            "tags": [rule.category],
            "precision": rule.confidence,
            "aliases": rule.aliases,
        },
    }


def _invocation(outcome: Outcome) -> Json:
    skips = [
        {
            "level": "warning" if skip.blind else "note",
            "message": sarif_message(f"Skipped: {skip.reason}"),
            "locations": [_location(outcome, skip.file, {})],
        }
        for skip in outcome.skipped
    ]
    gates = [{"level": "error", "message": sarif_message(gate)} for gate in outcome.failed_gates]
    return {"executionSuccessful": True, "toolExecutionNotifications": [*gates, *skips]}


def _result(outcome: Outcome, finding: Finding, rule_index: int | None) -> Json:
    # Code scanning refuses a whole upload for one result without a place, so a live server's stand at the root.
    location = _location(outcome, finding.file or ".", _region(finding))
    if finding.subject:
        location["logicalLocations"] = [{"fullyQualifiedName": finding.subject}]
    related = [_related(outcome, number, other) for number, other in enumerate(finding.related, 1)]
    return _present(
        ruleId=finding.rule_id,
        ruleIndex=rule_index,
        level=finding.severity,
        message=sarif_message(*advice(finding)),
        locations=[location],
        relatedLocations=related or None,
        partialFingerprints={"shipworthy/v1": finding.fingerprint},
        fixes=[_fix(outcome, finding.fix)] if finding.fix and finding.fix.edits else None,
        properties=_present(confidence=finding.confidence, server=finding.server),
    )


def _related(outcome: Outcome, number: int, other: Related) -> Json:
    place = _location(outcome, other.file, _present(startLine=other.line)) if other.file else {}
    return {"id": number, "message": sarif_message(other.message), **place}


def _fix(outcome: Outcome, fix: Fix) -> Json:
    changes = [
        {
            "artifactLocation": _artifact(outcome, file),
            "replacements": [
                {"deletedRegion": _region(edit), "insertedContent": {"text": edit.text}} for edit in edits
            ],
        }
        for file, edits in groupby(sorted(fix.edits, key=lambda edit: edit.file), key=lambda edit: edit.file)
    ]
    return {"description": sarif_message(fix.description), "artifactChanges": changes, "properties": {"safe": fix.safe}}


def _location(outcome: Outcome, file: str, region: Json) -> Json:
    return {"physicalLocation": _present(artifactLocation=_artifact(outcome, file), region=region or None)}


def _artifact(outcome: Outcome, file: str) -> Json:
    return {"uri": quote(mask_secrets(from_repository(outcome, file)), errors="replace")}


def _region(span: Finding | Edit) -> Json:
    if not span.line:
        return {}
    return _present(startLine=span.line, startColumn=span.column, endLine=span.end_line, endColumn=span.end_column)


def sarif_message(*lines: str) -> Json:
    # Viewers make a link of `[text](target)`, unless its brackets are escaped.
    return {"text": "\n".join(map(printable, lines)).replace("](", r"\](")}


def _present(**members: Any) -> Json:
    return {key: value for key, value in members.items() if value is not None}
