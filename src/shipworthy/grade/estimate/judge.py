"""The offline estimate, in the place of a judge."""

import math
from typing import Literal

from shipworthy.grade.estimate.advice import best_change
from shipworthy.grade.estimate.coherence import coherence_of, shadow_claims
from shipworthy.grade.estimate.model import Model, fitted_model, weighted
from shipworthy.grade.estimate.reasons import reasons_for
from shipworthy.grade.estimate.tools import Study, scores_of, study_of
from shipworthy.grade.rubric import LABELS
from shipworthy.grade.verdicts import CoherenceVerdict, Docket, Doubt, Justification, ToolVerdict, Verdicts
from shipworthy.lint.wording import joined

_COHERENCE_MARGIN = 6  # tenths: about the spread of published coherence scores, for want of cases to measure it on


class OfflineJudge:
    kind: Literal["offline"] = "offline"
    model = None

    def judge(self, docket: Docket) -> Verdicts:
        model, siblings = fitted_model(), frozenset(docket.names)
        look_alikes: dict[str, str] = {}
        for pair in (pair for pair in reversed(docket.confusions) if not pair.names_differ):
            look_alikes |= {pair.tool: pair.sibling, pair.sibling: pair.tool}
        studies = [study_of(subject.tool, siblings, model.vocabulary, docket.spec) for subject in docket.to_score]
        tools = [_verdict(study, model, look_alikes.get(study.tool.name)) for study in studies]
        return Verdicts(tools, _coherence(docket) if docket.whole else None)


def _verdict(study: Study, model: Model, look_alike: str | None) -> ToolVerdict:
    scores, reasons = scores_of(study, model), reasons_for(study)
    justifications = {key: Justification(score, reasons[key]) for key, score in scores.items()}
    change = best_change(study, model, look_alike)
    return ToolVerdict(justifications, study.contradicts, _summary(justifications), _doubt(study, model), change)


def _doubt(study: Study, model: Model) -> Doubt:
    margin = model.margins[study.kind]
    spread = 0.0
    if study.best_case != study.profile:
        spread = abs(weighted(model.expected(study.best_case)) - weighted(model.expected(study.profile)))
    unknown = math.ceil(5 * spread)  # half of it, in tenths
    if study.kind == "unreadable":
        return Doubt(margin + unknown, unknown, "low", "the estimate reads only English, and could not read this text")
    if unknown:
        return Doubt(margin + unknown, unknown, "low", "part of the definition could not be read from source")
    return Doubt(margin)


def _coherence(docket: Docket) -> CoherenceVerdict:
    claims = shadow_claims(docket.gists, docket.candidates)
    justifications = coherence_of(docket.gists, docket.names, docket.confusions, claims)
    return CoherenceVerdict(justifications, _summary(justifications), claims, Doubt(_COHERENCE_MARGIN))


def _summary(justifications: dict[str, Justification]) -> str:
    strong = [LABELS[key] for key, found in justifications.items() if found.score > 3]
    weak = [LABELS[key] for key, found in justifications.items() if found.score < 3]
    parts = [f"{word} on {joined(labels)}" for word, labels in (("strong", strong), ("weak", weak)) if labels]
    return f"Estimated offline: {'; '.join(parts) or 'barely adequate throughout'}."
