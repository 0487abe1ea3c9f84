"""The edit that is worth most points: each candidate is tried on the tool's profile, and scored by the same model."""

from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import replace

from shipworthy.grade.estimate.model import Model, weighted
from shipworthy.grade.estimate.profile import Profile
from shipworthy.grade.estimate.reasons import LONG_WORDS
from shipworthy.grade.estimate.tools import Study
from shipworthy.grade.lexicon import CHANGING, DISCLOSURES, Cue, action_in
from shipworthy.grade.quoting import named, quoted
from shipworthy.grade.rubric import BEHAVIOUR, COMPLETENESS, CONCISENESS, PARAMETERS, PURPOSE, USAGE, WEIGHTS
from shipworthy.grade.verdicts import Change

_NEWS_A_SENTENCE, _WORDS_A_SENTENCE = 4, 12
_WORTH_SAYING = 0.05


class _Edit(Struct, frozen=True):
    dimension: str
    advice: str
    after: Profile


def best_change(study: Study, model: Model, look_alike: str | None) -> Change | None:
    """`look_alike` is a sibling that agents may take this tool for."""
    profile = study.best_case  # so that nothing is advised which an unknown part may already hold
    now = model.expected(profile)
    if study.contradicts:
        lost = (now[list(WEIGHTS).index(BEHAVIOUR)] - 1) * WEIGHTS[BEHAVIOUR] / 100
        return Change(BEHAVIOUR, "Set `readOnlyHint` to false, or correct the description.", round(lost, 1))
    edits = list(_structural_edits(study, profile))
    if study.kind != "unreadable":
        edits += _wording_edits(study, profile, look_alike)
    before = weighted(now)
    gains = [weighted(model.expected(edit.after)) - before for edit in edits]
    if max(gains, default=0) < _WORTH_SAYING:
        return None
    best = edits[gains.index(max(gains))]
    return Change(best.dimension, best.advice, round(max(gains), 1))


def _structural_edits(study: Study, profile: Profile) -> Iterator[_Edit]:
    if gaps := [*study.parameters.unexplained, *study.parameters.mentioned]:
        after = replace(profile, in_schema=profile.in_schema + len(gaps), mentioned=0)
        yield _Edit(PARAMETERS, f"Describe {named(*gaps)} in the schema: meaning, format and default.", after)
    if not profile.annotated:
        changes = action_in(study.tool.name) in CHANGING
        hints = "`destructiveHint` and `idempotentHint`" if changes else "`readOnlyHint` and `openWorldHint`"
        yield _Edit(BEHAVIOUR, f"Declare its annotations, above all {hints}.", replace(profile, annotated=True))
    if study.reading.wasted:
        after = replace(profile, wasted=0, puffery=0, length=profile.length - profile.wasted)
        yield _Edit(CONCISENESS, f"Cut what adds nothing, starting with {quoted(study.reading.wasted[0][1])}", after)
    if profile.length > LONG_WORDS:
        advice = f"Cut it to about {LONG_WORDS // 2} words, and move what is about one parameter into the schema."
        yield _Edit(CONCISENESS, advice, replace(profile, length=LONG_WORDS // 2))


def _wording_edits(study: Study, profile: Profile, look_alike: str | None) -> Iterator[_Edit]:
    if not profile.opens_with_verb or profile.opening_news < 2:
        advice = f"Replace {quoted(study.reading.statements[0].text)} with a verb, its object and its scope."
        news, ground = profile.opening_news + _NEWS_A_SENTENCE, profile.ground + _NEWS_A_SENTENCE
        yield _Edit(PURPOSE, advice, replace(profile, opens_with_verb=True, opening_news=news, ground=ground))
    if look_alike and not profile.refers_to_tool:
        after = replace(_with_sentence(profile, "when", "avoid"), refers_to_tool=True)
        yield _Edit(USAGE, f"Say when to call it, and when to use {named(look_alike)} instead.", after)
    elif "when" not in profile.cues:
        yield _Edit(USAGE, "Add a sentence on when to call it: “Use it when …”", _with_sentence(profile, "when"))
    elif "avoid" not in profile.cues and not profile.refers_to_tool:
        yield _Edit(USAGE, "Say when it is the wrong tool, and what to use instead.", _with_sentence(profile, "avoid"))
    if profile.cues.isdisjoint(DISCLOSURES):
        changes = action_in(study.tool.name) in CHANGING
        what = "what it changes and whether that can be undone" if changes else "its limits, and what makes it fail"
        yield _Edit(BEHAVIOUR, f"State {what}.", _with_sentence(profile, "effect" if changes else "failure"))
    if "returns" not in profile.cues and not profile.output_schema:
        yield _Edit(COMPLETENESS, "Say what it returns, by its main fields.", _with_sentence(profile, "returns"))


def _with_sentence(profile: Profile, *cues: Cue) -> Profile:
    return replace(
        profile,
        cues=profile.cues.union(cues),
        statements=profile.statements + 1,
        prose_news=profile.prose_news + _NEWS_A_SENTENCE,
        ground=profile.ground + _NEWS_A_SENTENCE,
        volume=profile.volume + 2 * _NEWS_A_SENTENCE,
        length=profile.length + _WORDS_A_SENTENCE,
    )
