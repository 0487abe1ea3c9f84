"""A profile as the inputs of the linear model. Counts give less and less, and nothing past a cap.

The features come in groups that each depend on a few small counts, so that the model can remember what a group adds.
"""

from collections.abc import Callable, Hashable
from math import log, log1p, sqrt

from shipworthy.grade.estimate.profile import Profile
from shipworthy.grade.lexicon import DISCLOSURES, Cue

_GUIDANCE = frozenset({"when", "avoid", "order"})

Features = dict[str, float]
Group = tuple[Callable[..., Features], tuple[Hashable, ...]]  # a function, and its arguments


def features_of(profile: Profile) -> Features:
    return {name: value for group, counts in groups_of(profile) for name, value in group(*counts).items()}


def groups_of(p: Profile) -> tuple[Group, ...]:
    return (
        (_news, (p.opening_news, p.prose_news, p.listed_news)),
        (_volume, (p.volume, p.ground)),
        (_shape, (p.opens_with_verb, p.verb_in_name, p.statements, p.listed_news > 0, p.foreign)),
        (_cues, (p.cues, p.refers_to_tool, p.annotated, p.output_schema)),
        (_parameters, (p.parameters, p.in_schema, p.in_prose, p.mentioned, p.enriched, "format" in p.cues)),
        (_bloat, (p.length, p.wasted, p.puffery)),
    )


def _news(opening: int, prose: int, listed: int) -> Features:
    return {
        "information": log1p(min(opening + prose + listed, 60)),
        "prose": log1p(min(opening + prose, 40)),
        "opening": log1p(min(opening, 10)),
        "lists": log1p(min(listed, 60)),
    }


def _volume(volume: float, ground: int) -> Features:
    return {"volume": log1p(min(volume, 80)), "first_words": log1p(min(ground, 8))}


def _shape(opens_with_verb: bool, verb_in_name: bool, statements: int, has_list: bool, foreign: bool) -> Features:
    is_fragment = not (opens_with_verb or statements or has_list)
    return {
        "opens_with_verb": opens_with_verb,
        "fragment": is_fragment,
        "no_action": is_fragment and not verb_in_name,
        "any_statement": statements > 0,
        "statements": log1p(min(statements, 5)),
        "foreign": foreign,
    }


def _cues(cues: frozenset[Cue], refers_to_tool: bool, annotated: bool, output_schema: bool) -> Features:
    return {
        "when": "when" in cues,
        "avoid": "avoid" in cues,
        "refers_to_tool": refers_to_tool,
        "any_guidance": refers_to_tool or not cues.isdisjoint(_GUIDANCE),
        "returns": "returns" in cues,
        "effect": "effect" in cues,
        "disclosures": sqrt(len(cues & DISCLOSURES)),
        "annotated": annotated,
        "output_schema": output_schema,
    }


def _parameters(count: int, in_schema: int, in_prose: int, mentioned: int, enriched: int, formats: bool) -> Features:
    each = 1 / max(1, count)
    unexplained = count - in_schema - in_prose - mentioned
    return {
        "no_parameters": count == 0,
        "parameters": log1p(min(count, 12)),
        "unexplained": log1p(min(unexplained, 8)),
        "unexplained_share": unexplained * each,
        "mentioned_share": mentioned * each,
        "prose_share": in_prose * each,
        "enriched_share": enriched * each,
        "formats_where_needed": formats * (count - in_schema) * each,
    }


def _bloat(length: float, wasted: float, puffery: int) -> Features:
    return {"long": log(max(1, length / 40)), "wasted": log1p(wasted / 15), "puffery": log1p(min(puffery, 20))}
