"""Findings as mcpolish spells them, for programs that read its JSON."""

from typing import Literal

from msgspec import Struct

from shipworthy.core.finding import Finding
from shipworthy.core.rules import Rule
from shipworthy.lint.evidence import Server

# Where mcpolish's name for a rule is not our id with hyphens.
_NAMES = {
    "MP001": "require-tool-description",
    "MP002": "require-param-description",
    "MP003": "require-return-schema",
    "MP004": "require-required-array",
    "MP005": "valid-json-schema",
    "MP014": "snake-vs-camel",
    "MP033": "duplicate-tool-description",
    "MP040": "hidden-prompt-injection",
    "MP041": "instruction-in-description",
}


class DiagnosticFix(Struct, frozen=True):
    description: str
    safe: bool


class Diagnostic(Struct, frozen=True, kw_only=True):
    rule_id: str  # mcpolish's id, or ours where it has none
    rule_name: str
    category: str
    severity: Literal["error", "warn", "note"]
    message: str
    file: str | None
    line: int | None
    col: int | None
    tool_name: str | None
    docs_url: str | None  # always null: the docs are in `shipworthy explain`
    hint: str | None
    fix: DiagnosticFix | None  # set where `--fix` or `--unsafe-fix` can make the change


def diagnostic_of(finding: Finding, rule: Rule[Server]) -> Diagnostic:
    rule_id = next((alias for alias in rule.aliases if alias.startswith("MP")), rule.id)
    fix = finding.fix
    return Diagnostic(
        rule_id=rule_id,
        rule_name=_NAMES.get(rule_id, rule.id.replace("_", "-")),
        category=rule.category,
        severity="warn" if finding.severity == "warning" else finding.severity,
        message=finding.message,
        file=finding.file,
        line=finding.line,
        col=finding.column,
        tool_name=finding.tool,
        docs_url=None,
        hint=fix.description if fix else None,
        fix=DiagnosticFix(fix.description, fix.safe) if fix and fix.edits else None,
    )
