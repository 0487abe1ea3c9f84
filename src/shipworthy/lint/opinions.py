"""What a model is asked for the rules in `rules/judged.py`, and where those rules find its answers.

The questions are all put before the rules run, so that the calls are concurrent and a failed one is a skip.
"""

import hashlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, NamedTuple

from msgspec import Struct

from shipworthy.lint.evidence import ToolFacts
from shipworthy.lint.names import CHANGING, DESTROYING, verb_of
from shipworthy.llm.questions import DATA_ONLY, Question, as_data
from shipworthy.text.words import words_of

_ANSWER = """\
Report only a fault that you are sure of; most tools have none. Reply with one JSON object and nothing else:
{"faults": [{"about": "NAME", "reason": "one sentence that quotes the definition"}]}, or {"faults": []}."""


class Fault(Struct, frozen=True):
    about: str
    reason: str


class Opinion(Struct, frozen=True):
    faults: list[Fault]


class Inquiry(NamedTuple):
    task: str
    facts: Callable[[ToolFacts], dict[str, Any] | None]  # None where there is nothing to ask


def _description(tool: ToolFacts) -> dict[str, Any] | None:
    return {"name": tool.name, "description": tool.description} if tool.name and tool.description else None


def _parameters(tool: ToolFacts) -> dict[str, Any] | None:
    described = [node for node in tool.input.parameters if node.description and tool.input.knows(node, "description")]
    parameters = [
        {"name": node.step, "type": tool.input.types(node) or "not shown", "description": node.description}
        for node in described
    ]
    return {"name": tool.name, "parameters": parameters} if tool.name and parameters else None


def _unsaid_change(tool: ToolFacts) -> dict[str, Any] | None:
    verb = verb_of(tool)
    if verb is None or verb not in CHANGING | DESTROYING:
        return None
    is_said = any(word.startswith(verb.removesuffix("e").removesuffix("y")) for word in words_of(tool.description))
    return None if is_said else _description(tool)


INQUIRIES = {
    "ambiguous_description": Inquiry(
        "Could an AI agent that reads this MCP tool's name and description be left unsure what the tool does, or in\n"
        "what situation to call it? If so, that is one fault, and NAME is the tool's name.",
        _description,
    ),
    "param_meaning_mismatch": Inquiry(
        "For each parameter of this MCP tool, do its name, type and description mean the same thing? Each parameter\n"
        "where they conflict is one fault, and NAME is that parameter's name. A terse description is no conflict.",
        _parameters,
    ),
    "undocumented_side_effect": Inquiry(
        "This MCP tool's name suggests that it changes something. Would its description leave an AI agent believing\n"
        "that it only reads? If so, that is one fault, and NAME is the tool's name.",
        _unsaid_change,
    ),
}

_opinions: ContextVar[Mapping[str, Opinion] | None] = ContextVar("opinions", default=None)


def instructions_for(rule_id: str) -> str:
    return "\n\n".join([INQUIRIES[rule_id].task, DATA_ONLY, _ANSWER])


def question_for(rule_id: str, tool: ToolFacts) -> Question[Opinion] | None:
    if (facts := INQUIRIES[rule_id].facts(tool)) is None:
        return None
    data = as_data(facts)
    input_hash = hashlib.sha256(f"{rule_id}{data}".encode()).hexdigest()
    return Question(rule_id, input_hash, instructions_for(rule_id), data, Opinion, 30)


@contextmanager
def holding(opinions: Mapping[str, Opinion]) -> Iterator[None]:
    """Gives the rules a model's answers, by input hash. Outside this, they find nothing."""
    token = _opinions.set(opinions)
    try:
        yield
    finally:
        _opinions.reset(token)


def faults_in(rule_id: str, tool: ToolFacts) -> list[Fault]:
    opinions = _opinions.get()
    if not opinions or (question := question_for(rule_id, tool)) is None or question.input_hash not in opinions:
        return []
    return opinions[question.input_hash].faults
