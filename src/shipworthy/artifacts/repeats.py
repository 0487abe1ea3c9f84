"""Identical copies of a file, and one fault repeated across a plugin, are reported once."""

import hashlib
from collections import defaultdict
from collections.abc import Hashable, Iterable

from msgspec.structs import replace

from shipworthy.artifacts.model import Artifact
from shipworthy.artifacts.results import ArtifactFinding
from shipworthy.artifacts.scoring import Judged
from shipworthy.core.finding import Related

_A_HABIT = 3  # places
# Each of these is about one passage, however alike they sound.
_NEVER_FOLDED = frozenset({"vague_quantifier", "deprecated_term", "artifact_secret", "artifact_poisoned"})


def folded(judged: Iterable[Judged]) -> list[ArtifactFinding]:
    copies: dict[Hashable, list[ArtifactFinding]] = defaultdict(list)
    habit_of: dict[Hashable, Hashable] = {}
    for each in judged:
        for finding, key in each.findings:
            content = each.artifact.text if finding.file == each.artifact.file else finding.file
            identity = content, finding.rule_id, finding.severity, finding.line, finding.column, finding.message, key
            copies[identity].append(finding)
            habit_of.setdefault(identity, _habit(each.artifact, finding, key) or identity)
    habits: dict[Hashable, list[ArtifactFinding]] = defaultdict(list)
    for shared, same in copies.items():
        habits[habit_of[shared]].append(_as_one(same, "identical copies", "An identical copy."))
    groups = ([_as_one(same, "places", None)] if len(same) >= _A_HABIT else same for same in habits.values())
    return [finding for group in groups for finding in group]


def _habit(artifact: Artifact, finding: ArtifactFinding, key: str) -> Hashable:
    """What findings have in common when one change of habit would mend them all; None for one that stands alone."""
    if finding.rule_id in _NEVER_FOLDED:
        return None
    if not artifact.is_markdown or key.startswith("/hooks"):
        # One slip, pasted into every hook or server of a file.
        return None if finding.severity == "error" else (artifact.file, finding.severity, finding.message)
    return (artifact.root, finding.rule_id, finding.severity, key) if artifact.plugin else None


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
