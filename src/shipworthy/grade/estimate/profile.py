"""What the estimate measures in a definition, and those measures as the inputs of its linear model."""

import math
from collections.abc import Callable
from typing import NamedTuple

from msgspec import Struct

from shipworthy.core.catalog import Tool
from shipworthy.grade.cost import properties_of
from shipworthy.grade.estimate.statements import Reading, Statement, is_described
from shipworthy.grade.lexicon import DISCLOSURES, Cue, action_in, opening_action, opens_with_verb, stems_of
from shipworthy.grade.rubric import Spec
from shipworthy.grade.signals import object_in, text_in
from shipworthy.text.language import english_length

_CHARACTERS_A_WORD = 6


class Profile(Struct, frozen=True, kw_only=True):
    opening_news: int
    opens_with_verb: bool
    verb_in_name: bool
    volume: float  # the words of all the statements, as far as their ground bears them out
    ground: int  # the distinct words of all the statements
    prose_news: int  # after the opening sentence
    listed_news: int
    statements: int
    cues: frozenset[Cue]
    refers_to_tool: bool
    length: float  # in words
    wasted: float
    puffery: int
    foreign: bool
    annotated: bool
    output_schema: bool
    parameters: int
    in_schema: int  # parameters that the schema describes
    in_prose: int  # those that only the description explains
    mentioned: int  # those that it only mentions
    enriched: int  # those that the schema describes and the description adds to


class Parameters(NamedTuple):
    in_schema: list[str]
    in_prose: list[str]
    mentioned: list[str]
    enriched: list[str]
    unexplained: list[str]


def parameters_of(tool: Tool, reading: Reading) -> Parameters:
    defined = {name for statement in reading.statements for name in statement.defines}
    later = {word for statement in reading.statements[1:] for word in statement.words}
    anywhere = later.union(*(statement.words for statement in reading.statements[:1]))
    sorted_out = Parameters([], [], [], [], [])
    for name, parameter in properties_of(tool.get("inputSchema")).items():
        words = stems_of(name)
        if is_described(parameter):
            sorted_out.in_schema.append(name)
            if name in defined or (words and words <= later):
                sorted_out.enriched.append(name)
        elif name in defined:
            sorted_out.in_prose.append(name)
        else:
            (sorted_out.mentioned if words & anywhere else sorted_out.unexplained).append(name)
    return sorted_out


def documents_output(tool: Tool, spec: Spec) -> bool:
    """1.2 takes any output schema as an account of the result; 1.3 only one with a described field."""
    schema = object_in(tool, "outputSchema")
    return bool(schema) if spec == "1.2" else _describes_a_field(schema)


def _describes_a_field(node: object) -> bool:
    if isinstance(node, list):
        return any(map(_describes_a_field, node))
    if not isinstance(node, dict):
        return False
    return any(map(is_described, properties_of(node).values())) or any(map(_describes_a_field, node.values()))


def profile_of(tool: Tool, reading: Reading, parameters: Parameters, spec: Spec) -> Profile:
    opening, *later = reading.statements
    action = opening_action(opening.text)
    return Profile(
        opening_news=opening.news,
        opens_with_verb=reading.foreign or opens_with_verb(opening.text, tool.name),
        verb_in_name=action_in(tool.name) is not None,
        volume=sum(
            min(english_length(found.text) / _CHARACTERS_A_WORD, 2.5 * len(found.words)) for found in reading.statements
        ),
        ground=len(set().union(*(statement.words for statement in reading.statements))),
        prose_news=sum(statement.news for statement in later if not _is_reference_list(statement)),
        listed_news=sum(statement.news for statement in later if _is_reference_list(statement)),
        statements=sum(not _is_reference_list(statement) for statement in later),
        cues=frozenset().union(*map(_cues_of, later), opening.cues - {"returns"} if action else opening.cues),
        refers_to_tool=any(statement.refers_to for statement in reading.statements),
        length=english_length(" ".join(text_in(tool, "description").split())) / _CHARACTERS_A_WORD,
        wasted=sum(len(text) for _, text in reading.wasted) / _CHARACTERS_A_WORD,
        puffery=reading.puffery,
        foreign=reading.foreign,
        annotated=any(isinstance(value, bool) for value in object_in(tool, "annotations").values()),
        output_schema=documents_output(tool, spec),
        parameters=len(properties_of(tool.get("inputSchema"))),
        in_schema=len(parameters.in_schema),
        in_prose=len(parameters.in_prose),
        mentioned=len(parameters.mentioned),
        enriched=len(parameters.enriched),
    )


def _is_reference_list(statement: Statement) -> bool:
    return statement.listed or bool(statement.defines)


def _cues_of(statement: Statement) -> frozenset[Cue]:
    """In a parameter's own line, "maximum" or "before" is about that parameter, not about the tool."""
    return statement.cues & {"format"} if statement.defines else statement.cues


class Feature(NamedTuple):
    sign: int  # the direction in which it may move a score; 0 for either
    value: Callable[[Profile], float]


def _diminishing(count: float, cap: int) -> float:
    return math.log1p(min(count, cap))


def _share(profile: Profile, count: int) -> float:
    return count / profile.parameters if profile.parameters else 0.0


def _unexplained(profile: Profile) -> int:
    return profile.parameters - profile.in_schema - profile.in_prose - profile.mentioned


def _is_fragment(profile: Profile) -> bool:
    return not (profile.opens_with_verb or profile.statements or profile.listed_news)


def _cue(cue: Cue) -> Feature:
    return Feature(1, lambda p: cue in p.cues)


FEATURES: dict[str, Feature] = {
    "information": Feature(1, lambda p: _diminishing(p.opening_news + p.prose_news + p.listed_news, 60)),
    "prose": Feature(1, lambda p: _diminishing(p.opening_news + p.prose_news, 40)),
    "volume": Feature(1, lambda p: _diminishing(p.volume, 80)),
    "opening": Feature(1, lambda p: _diminishing(p.opening_news, 10)),
    "opens_with_verb": Feature(1, lambda p: p.opens_with_verb),
    "fragment": Feature(-1, _is_fragment),
    "no_action": Feature(-1, lambda p: _is_fragment(p) and not p.verb_in_name),
    "any_statement": Feature(1, lambda p: p.statements > 0),
    "first_words": Feature(1, lambda p: _diminishing(p.ground, 8)),
    "statements": Feature(1, lambda p: _diminishing(p.statements, 5)),
    "lists": Feature(0, lambda p: _diminishing(p.listed_news, 60)),
    "when": _cue("when"),
    "avoid": _cue("avoid"),
    "refers_to_tool": Feature(1, lambda p: p.refers_to_tool),
    "any_guidance": Feature(1, lambda p: p.refers_to_tool or not p.cues.isdisjoint(("when", "avoid", "order"))),
    "returns": _cue("returns"),
    "effect": _cue("effect"),
    "disclosures": Feature(1, lambda p: math.sqrt(len(p.cues & DISCLOSURES))),
    "formats_where_needed": Feature(1, lambda p: ("format" in p.cues) * _share(p, p.parameters - p.in_schema)),
    "annotated": Feature(1, lambda p: p.annotated),
    "output_schema": Feature(1, lambda p: p.output_schema),
    "no_parameters": Feature(1, lambda p: p.parameters == 0),
    "parameters": Feature(-1, lambda p: _diminishing(p.parameters, 12)),
    "unexplained_share": Feature(-1, lambda p: _share(p, _unexplained(p))),
    "unexplained": Feature(-1, lambda p: _diminishing(_unexplained(p), 8)),
    "mentioned_share": Feature(-1, lambda p: _share(p, p.mentioned)),
    "prose_share": Feature(1, lambda p: _share(p, p.in_prose)),
    "enriched_share": Feature(1, lambda p: _share(p, p.enriched)),
    "long": Feature(-1, lambda p: math.log(max(1, p.length / 40))),
    "wasted": Feature(-1, lambda p: math.log1p(p.wasted / 15)),
    "puffery": Feature(-1, lambda p: _diminishing(p.puffery, 20)),
    "foreign": Feature(0, lambda p: p.foreign),
}


def features_of(profile: Profile) -> list[float]:
    return [feature.value(profile) for feature in FEATURES.values()]
