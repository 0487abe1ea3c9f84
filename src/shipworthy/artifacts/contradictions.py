"""The rubric's narrow proxy for a contradiction: "always X" against "never X", with the same X."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from shipworthy.artifacts.faults import Fault, Faults
from shipworthy.artifacts.model import Artifact, Workspace
from shipworthy.artifacts.names import shown
from shipworthy.core.finding import Related
from shipworthy.text.patterns import Pattern

_DIRECTIVE = Pattern(r"(?i)\b(always|never|do not|don't)\**+ ((?:[^\n.;,!]|\.(?=\w)){3,200}+)")
_MOST_COMPARED = 20


class _Directive(NamedTuple):
    artifact: Artifact
    demands: bool
    subject: str
    start: int
    end: int


def contradictions_of(artifact: Artifact, *, points: int) -> Faults:
    """The first instruction of this file that a rule file of the same project contradicts."""
    by_subject = artifact.workspace.derived(_directives_of_rules)
    for own in _directives(artifact) if by_subject else ():
        for other in by_subject.get((artifact.root, own.subject, not own.demands), [])[:_MOST_COMPARED]:
            if other.artifact is not artifact and _overlap(artifact.strings("paths"), other.artifact.strings("paths")):
                place = other.artifact.span(other.start, other.end)
                message = f"{shown(artifact.text[own.start : own.end])} contradicts {shown(place.file)}."
                related = (Related("The opposite.", place.file, place.line),)
                yield Fault(message, artifact.span(own.start, own.end), key=own.subject, related=related, points=points)
                return


def _directives(artifact: Artifact) -> Iterator[_Directive]:
    for match in _DIRECTIVE.compiled.finditer(artifact.markdown.unfenced, artifact.body_start):
        subject = " ".join(re.sub(r"[*`]", "", match[2]).lower().split())
        yield _Directive(artifact, match[1].lower() == "always", subject, *match.span())


def _directives_of_rules(workspace: Workspace) -> dict[tuple[str, str, bool], list[_Directive]]:
    by_subject = defaultdict(list)
    for artifact in workspace.of_type("rule"):
        for directive in _directives(artifact):
            by_subject[artifact.root, directive.subject, directive.demands].append(directive)
    return by_subject


def _overlap(ours: list[str], theirs: list[str]) -> bool:
    """Whether two lists of globs could cover one file, judged by how each starts and ends."""
    if not ours or not theirs:
        return True
    return any(_agree(one, other) and _agree(one[::-1], other[::-1]) for one in ours[:20] for other in theirs[:20])


def _agree(one: str, other: str) -> bool:
    one, other = (re.split(r"[*?{}\[\]]", glob)[0] for glob in (one, other))
    return one.startswith(other) or other.startswith(one)
