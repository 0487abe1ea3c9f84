"""A profile as the inputs of the linear model. Counts give less and less, and nothing past a cap."""

from math import log, log1p, sqrt

from msgspec import Struct

from shipworthy.grade.estimate.profile import Profile
from shipworthy.grade.lexicon import DISCLOSURES

_GUIDANCE = frozenset({"when", "avoid", "order"})


class Features(Struct, frozen=True):
    information: float
    volume: float
    first_words: float
    prose: float
    opening: float
    opens_with_verb: float
    fragment: float
    no_action: float
    any_statement: float
    statements: float
    lists: float
    when: float
    avoid: float
    refers_to_tool: float
    any_guidance: float
    returns: float
    effect: float
    disclosures: float
    annotated: float
    output_schema: float
    no_parameters: float
    parameters: float
    unexplained: float
    unexplained_share: float
    mentioned_share: float
    prose_share: float
    enriched_share: float
    formats_where_needed: float
    long: float
    wasted: float
    puffery: float
    foreign: float


def features_of(profile: Profile) -> Features:
    cues, prose = profile.cues, profile.opening_news + profile.prose_news
    is_fragment = not (profile.opens_with_verb or profile.statements or profile.listed_news)
    each = 1 / (profile.parameters or 1)
    undescribed = profile.parameters - profile.in_schema
    unexplained = undescribed - profile.in_prose - profile.mentioned
    return Features(
        information=_capped(prose + profile.listed_news, 60),
        volume=_capped(profile.volume, 80),
        first_words=_capped(profile.ground, 8),
        prose=_capped(prose, 40),
        opening=_capped(profile.opening_news, 10),
        opens_with_verb=profile.opens_with_verb,
        fragment=is_fragment,
        no_action=is_fragment and not profile.verb_in_name,
        any_statement=profile.statements > 0,
        statements=_capped(profile.statements, 5),
        lists=_capped(profile.listed_news, 60),
        when="when" in cues,
        avoid="avoid" in cues,
        refers_to_tool=profile.refers_to_tool,
        any_guidance=profile.refers_to_tool or not cues.isdisjoint(_GUIDANCE),
        returns="returns" in cues,
        effect="effect" in cues,
        disclosures=sqrt(len(cues & DISCLOSURES)),
        annotated=profile.annotated,
        output_schema=profile.output_schema,
        no_parameters=profile.parameters == 0,
        parameters=_capped(profile.parameters, 12),
        unexplained=_capped(unexplained, 8),
        unexplained_share=unexplained * each,
        mentioned_share=profile.mentioned * each,
        prose_share=profile.in_prose * each,
        enriched_share=profile.enriched * each,
        formats_where_needed=("format" in cues) * undescribed * each,
        long=log(profile.length / 40) if profile.length > 40 else 0.0,
        wasted=log1p(profile.wasted / 15),
        puffery=_capped(profile.puffery, 20),
        foreign=profile.foreign,
    )


def _capped(count: float, cap: int) -> float:
    return log1p(count if count < cap else cap)
