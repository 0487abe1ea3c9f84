"""Identical copies of a file, and one fault repeated across a plugin, are reported once."""

import hashlib
from collections import defaultdict
from collections.abc import Hashable, Iterable

from msgspec.structs import replace

from shipworthy.artifacts.results import ArtifactFinding
from shipworthy.artifacts.scoring import Judged
from shipworthy.core.finding import Related

_A_HABIT = 3  # files
# Each of these is about one passage, however alike they sound.
_NEVER_FOLDED = frozenset({"vague_quantifier", "deprecated_term", "artifact_secret", "artifact_poisoned"})


def folded(judged: Iterable[Judged]) -> list[ArtifactFinding]:
    copies: dict[Hashable, list[ArtifactFinding]] = defaultdict(list)
    habits: dict[Hashable, Hashable] = {}
    for each in judged:
        artifact = each.artifact
        for finding, key in each.findings:
            content = artifact.text if finding.file == artifact.file else finding.file
            identity = content, finding.rule_id, finding.severity, finding.line, finding.column, finding.message, key
            copies[identity].append(finding)
            is_habit = artifact.plugin and finding.rule_id not in _NEVER_FOLDED
            habits.setdefault(
                identity, (artifact.root, finding.rule_id, finding.severity, key) if is_habit else identity
            )
    groups: dict[Hashable, list[ArtifactFinding]] = defaultdict(list)
    for shared, same in copies.items():
        groups[habits[shared]].append(_as_one(same, "identical copies", "An identical copy."))
    return [finding for group in groups.values() for finding in _by_habit(group)]


def _by_habit(group: list[ArtifactFinding]) -> list[ArtifactFinding]:
    is_habit = len({finding.file for finding in group}) >= _A_HABIT
    return [_as_one(group, "places in this plugin", None)] if is_habit else group


def _as_one(findings: list[ArtifactFinding], where: str, note: str | None) -> ArtifactFinding:
    first, *others = findings
    if not others:
        return first
    related = [
        entry for other in others for entry in (Related(note or other.message, other.file, other.line), *other.related)
    ]
    # A baseline that holds three broken files must not hide the fourth.
    together = hashlib.sha256("".join(finding.fingerprint for finding in findings).encode()).hexdigest()[:32]
    fixes = [finding.fix for finding in findings if finding.fix and finding.fix.edits]
    edits = tuple(edit for fix in fixes for edit in fix.edits)
    return replace(
        first,
        fix=first.fix and replace(first.fix, edits=edits, safe=bool(fixes) and all(fix.safe for fix in fixes)),
        message=f"{first.message} (In {len(findings):,} {where}.)",
        related=tuple(dict.fromkeys([*first.related, *related])),
        fingerprint=together if first.severity == "error" else first.fingerprint,
    )
