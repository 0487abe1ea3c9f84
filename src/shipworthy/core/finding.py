"""What every analyser reports. These structs are the JSON shapes too, so fields are only ever added."""

from typing import Literal

from msgspec import Struct

Severity = Literal["error", "warning", "note"]
Confidence = Literal["high", "medium", "low"]

SEVERITIES: tuple[Severity, ...] = ("error", "warning", "note")  # worst first


def at_least(severity: Severity, threshold: Severity) -> bool:
    return SEVERITIES.index(severity) <= SEVERITIES.index(threshold)


class Location(Struct, frozen=True, omit_defaults=True):
    """A span of a file. Lines and columns count characters from 1; `end_column` is just past the last one."""

    file: str
    line: int | None = None
    column: int | None = None
    end_line: int | None = None
    end_column: int | None = None


class Related(Struct, frozen=True, omit_defaults=True):
    """Another place that explains a finding."""

    message: str
    file: str | None = None
    line: int | None = None


class Edit(Struct, frozen=True):
    """Replace a span, counted as in `Location`, with `text`. An empty span inserts."""

    file: str
    line: int
    column: int
    end_line: int
    end_column: int
    text: str


class Fix(Struct, frozen=True):
    """What to change. `safe` means that the edits cannot break a caller; without edits it is advice."""

    description: str
    edits: tuple[Edit, ...] = ()
    safe: bool = False


class Finding(Struct, frozen=True, omit_defaults=True, kw_only=True):
    rule_id: str
    severity: Severity
    confidence: Confidence
    message: str
    consequence: str | None = None
    file: str | None = None
    line: int | None = None
    column: int | None = None
    end_line: int | None = None
    end_column: int | None = None
    server: str | None = None
    tool: str | None = None
    subject: str | None = None
    related: tuple[Related, ...] = ()
    fix: Fix | None = None
    fingerprint: str


class Skip(Struct, frozen=True):
    """Something that was not analysed. `blind` means that it could hide a tool or an artifact."""

    file: str
    reason: str
    blind: bool = True
