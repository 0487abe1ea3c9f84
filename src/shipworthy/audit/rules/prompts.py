"""The entries of `prompts/list`."""

from collections import Counter
from collections.abc import Iterator
from functools import partial
from typing import Any

from shipworthy.audit.checks import audit_rule
from shipworthy.audit.evidence import Evidence
from shipworthy.audit.rules._entries import duplicates, each, icon_faults, lacking
from shipworthy.core.json_values import as_list
from shipworthy.core.rules import Hit
from shipworthy.wire.protocol import PROMPTS, as_text, dig
from shipworthy.wire.transcript import excerpt

rule = partial(audit_rule, "prompts")


def _argument_names(prompt: Any) -> list[str]:
    return [as_text(dig(argument, "name")).strip() for argument in as_list(dig(prompt, "arguments"))]


def _repeated_arguments(prompt: Any) -> list[str]:
    counts = Counter(filter(None, _argument_names(prompt)))
    return [f"has the argument {excerpt(name)} twice" for name, count in counts.items() if count > 1]


def _nameless_arguments(prompt: Any) -> list[str]:
    return ["has an argument without a name"] * ("" in _argument_names(prompt))


def _undescribed_arguments(prompt: Any) -> Iterator[str]:
    for argument in as_list(dig(prompt, "arguments")):
        if not as_text(dig(argument, "description")).strip():
            yield f"does not describe its argument {excerpt(dig(argument, 'name'))}"


@rule("HIGH")
def prompts_names_unique(evidence: Evidence) -> Iterator[Hit]:
    """No two prompts share a name.

    Why: Only one of them can ever be got.
    Fix: Give each prompt its own name.
    Bad: prompts/list: [{"name": "plan"}, {"name": "plan"}]
    Good: prompts/list: [{"name": "plan"}, {"name": "review"}]
    Source: MCP 2025-11-25, Prompts
    """
    return duplicates(evidence, PROMPTS)


@rule("HIGH")
def prompts_argument_names_unique(evidence: Evidence) -> Iterator[Hit]:
    """No prompt has two arguments of one name.

    Why: Arguments are sent by name, so one of the two is lost.
    Fix: Rename or remove one of them.
    Bad: prompts/list: [{"arguments": [{"name": "day"}, {"name": "day"}]}]
    Good: prompts/list: [{"arguments": [{"name": "day"}]}, {"arguments": [{"name": "day"}]}]
    Source: MCP 2025-11-25, Prompts
    """
    return each(evidence, PROMPTS, _repeated_arguments)


@rule("MEDIUM")
def prompts_argument_names_present(evidence: Evidence) -> Iterator[Hit]:
    """Every argument of a prompt has a name.

    Why: Clients cannot send the argument.
    Fix: Give the argument a `name`.
    Bad: prompts/list: [{"arguments": [{"name": " "}]}]
    Good: prompts/list: [{"arguments": [{"name": "day"}]}]
    Source: MCP 2025-11-25, Prompts
    """
    return each(evidence, PROMPTS, _nameless_arguments)


@rule("LOW")
def prompts_arguments_documented(evidence: Evidence) -> Iterator[Hit]:
    """Every argument of a prompt has a description.

    Why: The user is asked for a value without being told what it means.
    Fix: Give the argument a `description`.
    Bad: prompts/list: [{"arguments": [{"name": "day"}]}]
    Good: prompts/list: [{"arguments": [{"name": "day", "description": "As YYYY-MM-DD."}]}]
    Source: MCP 2025-11-25, Prompts
    """
    return each(evidence, PROMPTS, _undescribed_arguments)


@rule("MEDIUM")
def prompts_names_present(evidence: Evidence) -> Iterator[Hit]:
    """Every prompt has a name.

    Why: SDK clients reject the whole list for one prompt without a name.
    Fix: Give the prompt a `name`.
    Bad: prompts/list: [{"name": ""}]
    Good: prompts/list: [{"name": "harbours"}]
    Source: MCP 2025-11-25, Prompts
    """
    return each(evidence, PROMPTS, lacking("name"))


@rule("MEDIUM")
def prompts_description_present(evidence: Evidence) -> Iterator[Hit]:
    """Every prompt has a description.

    Why: Neither the model nor the user can tell when the prompt is of use.
    Fix: Say in `description` what the prompt gives.
    Bad: prompts/list: [{"name": "harbours"}]
    Good: prompts/list: [{"name": "harbours", "description": "The harbours that have a gauge."}]
    Source: MCP 2025-11-25, Prompts
    """
    return each(evidence, PROMPTS, lacking("description"))


@rule("LOW", since="2025-06-18")
def prompts_titles_present(evidence: Evidence) -> Iterator[Hit]:
    """Every prompt has a title.

    Why: Clients show the prompt's identifier in their menus.
    Fix: Give the prompt a `title`.
    Bad: prompts/list: [{"name": "harbours"}]
    Good: prompts/list: [{"name": "harbours", "title": "Harbours"}]
    Source: MCP 2025-11-25, Prompts
    """
    return each(evidence, PROMPTS, lacking("title"))


@rule("LOW", since="2025-11-25")
def prompts_icons_valid(evidence: Evidence) -> Iterator[Hit]:
    """The icons of prompts are valid.

    Why: Clients cannot load the icon.
    Fix: Give each icon an absolute URI as its `src`, a valid `mimeType`, and sizes such as `48x48`.
    Bad: prompts/list: [{"icons": [{"src": "icon.png"}]}]
    Good: prompts/list: [{"icons": [{"src": "https://example.com/icon.png", "sizes": ["48x48"]}]}]
    Source: MCP 2025-11-25, Overview, icons
    """
    return each(evidence, PROMPTS, icon_faults)
