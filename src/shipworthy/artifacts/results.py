"""The result of a run. These structs are the JSON shapes too, so fields are only ever added."""

import posixpath
from typing import Any, Literal

from msgspec import Struct, convert, to_builtins
from msgspec.structs import replace

from shipworthy.core.finding import Finding, Skip
from shipworthy.core.policy import Hidden

Level = Literal["HIGH", "MEDIUM", "LOW"]
Band = Literal["Excellent", "Good", "Adequate", "Weak", "Rewrite"]
_BANDS: tuple[tuple[int, Band], ...] = ((90, "Excellent"), (80, "Good"), (70, "Adequate"), (60, "Weak"), (0, "Rewrite"))


class ArtifactFinding(Finding, frozen=True, omit_defaults=True, kw_only=True):
    rubric_rule: str | None  # such as "R09"; many rows of the rubric have no number
    penalty: int  # negative, or 0
    level: Level | None = None  # the rubric's band for the penalty
    evidence: str | None = None


class Penalty(Struct, frozen=True):
    rule_id: str
    rubric_rule: str | None
    line: int | None
    penalty: int


class FileResult(Struct, frozen=True, kw_only=True):
    file: str
    type: str
    tier: int | None  # None: outside the rubric, so there is no score
    score: int | None
    band: Band | None
    loads: bool | None  # by the clients that the file is meant for
    clients: dict[str, bool | None]  # by every client that reads it
    context_tokens: int  # estimated, of what is in the context of every session
    penalties: tuple[Penalty, ...]  # all of them, where `findings` lists a repeated fault once


class ContextCost(Struct, frozen=True):
    """Estimated tokens that one client loads into every session, for a project or an installed plugin."""

    client: str
    folder: str
    plugin: str | None
    instructions: int
    listings: int  # the names and descriptions of skills, commands and agents
    tokens: int


class Summary(Struct, frozen=True, kw_only=True):
    """The `artifacts` member of the report of `check`."""

    score: int | None
    band: Band | None
    files: tuple[FileResult, ...]
    context: tuple[ContextCost, ...]
    left_out: dict[str, int]
    fail_under: int | None


class Analysis(Struct, frozen=True, kw_only=True):
    summary: Summary
    findings: tuple[ArtifactFinding, ...]  # with copies and repeats folded
    by_file: dict[str, tuple[ArtifactFinding, ...]]  # every one, under the artifact that it was found for
    skipped: tuple[Skip, ...]
    hidden: Hidden


def seen_from(folder: str, analysis: Analysis) -> Analysis:
    """The same results, with their paths counted from a folder of the project."""

    def moved(value: Any, key: str = "") -> Any:
        if isinstance(value, dict):
            return {name: moved(member, name) for name, member in value.items()}
        if isinstance(value, list | tuple):
            return [moved(member) for member in value]
        return posixpath.relpath(f"/{value}", f"/{folder}") if key == "file" and value else value

    return convert(moved(to_builtins(replace(analysis, by_file={}))), Analysis)


def band_of(score: int | None) -> Band | None:
    return None if score is None else next(band for floor, band in _BANDS if score >= floor)


def level_of(penalty: int) -> Level | None:
    return "HIGH" if penalty <= -10 else "MEDIUM" if penalty <= -5 else "LOW" if penalty else None
