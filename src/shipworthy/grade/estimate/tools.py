"""The six dimensions of one tool, estimated."""

import re
from collections.abc import Sequence, Set

from msgspec import Struct
from msgspec.structs import replace

from shipworthy.core.catalog import Tool
from shipworthy.core.pointers import child
from shipworthy.grade.estimate.model import Model, TextKind, whole_scores
from shipworthy.grade.estimate.profile import Parameters, Profile, parameters_of, profile_of
from shipworthy.grade.estimate.statements import Reading, read_description
from shipworthy.grade.lexicon import CHANGING, opening_action, stems_of
from shipworthy.grade.rubric import BEHAVIOUR, WEIGHTS, Spec
from shipworthy.grade.signals import gate_flag, object_in, text_in
from shipworthy.text.patterns import Pattern

# Not `add`, `set` or `merge`, which a pure calculation is called as often.
_CHANGES = stems_of("create update write edit modify delete remove destroy erase purge send upload save publish insert")
_CHANGES_NOTHING = Pattern(r"read.only|preview|dry.run|simulat|\b(?:without|does not|doesn't|never|nothing)\b", re.I)
_LONG = 300
_RECOGNISABLE = 0.5
# The rubric's worked example of a description that is only the name: no line fitted to real text reaches so low.
_NAME_ALONE = dict(zip(WEIGHTS, (2, 1, 1, 5, 2, 2), strict=True))


class Study(Struct, frozen=True):
    """Everything that the estimate knows of one tool."""

    tool: Tool
    reading: Reading
    kind: TextKind
    contradicts: bool
    parameters: Parameters
    profile: Profile  # with each unknown part taken as absent
    best_case: Profile  # with each taken as present

    @property
    def name_alone(self) -> bool:
        return len(self.reading.statements) == 1 and gate_flag(self.tool) == "Tautological Description"


def study_of(tool: Tool, siblings: Set[str], vocabulary: Set[str], spec: Spec) -> Study:
    reading = read_description(tool, siblings, vocabulary)
    parameters = parameters_of(tool, reading)
    profile = profile_of(tool, reading, parameters, spec)
    kind, contradicts = _kind(tool, reading), _contradicts(tool, reading)
    if not tool.unknown:
        return Study(tool, reading, kind, contradicts, parameters, profile, profile)
    worst, best = _bounds(tool, parameters, profile)
    known = parameters._replace(
        mentioned=_known_undescribed(tool, parameters.mentioned),
        unexplained=_known_undescribed(tool, parameters.unexplained),
    )
    return Study(tool, reading, kind, contradicts, known, worst, best)


def _kind(tool: Tool, reading: Reading) -> TextKind:
    if reading.foreign or reading.recognised < _RECOGNISABLE:
        return "unreadable"
    return "long" if len(text_in(tool, "description")) >= _LONG else "short"


def _contradicts(tool: Tool, reading: Reading) -> bool:
    """Marked read-only, yet both its name and its first word say that it changes something."""
    if object_in(tool, "annotations").get("readOnlyHint") is not True:
        return False
    changes = opening_action(reading.statements[0].text) in CHANGING and stems_of(tool.name) & _CHANGES
    return bool(changes) and not _CHANGES_NOTHING.search(text_in(tool, "description"))


def _known_undescribed(tool: Tool, names: list[str]) -> list[str]:
    return [name for name in names if tool.knows(child("/inputSchema/properties", name, "description"))]


def _bounds(tool: Tool, parameters: Parameters, profile: Profile) -> tuple[Profile, Profile]:
    mentioned = len(_known_undescribed(tool, parameters.mentioned))
    undescribed = mentioned + len(_known_undescribed(tool, parameters.unexplained))
    unseen = 0 if tool.knows("/inputSchema/properties/-") else 2  # a typical tool's parameters
    count = profile.parameters + unseen
    best = replace(
        profile,
        annotated=profile.annotated or not tool.knows_all_of("/annotations"),
        output_schema=profile.output_schema or not tool.knows_all_of("/outputSchema"),
        parameters=count,
        in_schema=count - undescribed - profile.in_prose,
        mentioned=mentioned,
    )
    return replace(profile, parameters=count), best


def expected_scores(study: Study, model: Model) -> Sequence[float]:
    """Before rounding. An unknown part counts as half there: neither absent nor present."""
    scores = model.expected(study.profile)
    if study.best_case is not study.profile:
        scores = [(worst + best) / 2 for worst, best in zip(scores, model.expected(study.best_case), strict=True)]
    return scores


def scores_of(study: Study, model: Model) -> dict[str, int]:
    scores = whole_scores(expected_scores(study, model))
    if study.name_alone:
        scores = {key: min(score, _NAME_ALONE[key]) for key, score in scores.items()}
    if study.contradicts:
        scores[BEHAVIOUR] = 1
    return scores
