"""Text that is over what a client has room for."""

from collections import Counter

from shipworthy.artifacts.context import listing_of
from shipworthy.artifacts.faults import Fault, Faults, only
from shipworthy.artifacts.model import Artifact, Workspace
from shipworthy.core.rules import rule


@rule("loading", "note")
@only("skill")
def skill_list_over_budget(skill: Artifact) -> Faults:
    """The names and descriptions of a project's or plugin's skills pass the 8,000 characters that Codex lists.

    Why: Codex shortens the descriptions and then leaves skills out, so some never trigger. The finding is on the skill
    at which the budget runs out.
    Fix: Shorten the descriptions, or split the skills over several plugins.
    Bad:
        ==> .agents/skills/tags/SKILL.md <==
        ---
        description: {700 times: Lists tags. }
        ---
    Good:
        ==> .agents/skills/tags/SKILL.md <==
        ---
        description: Lists tags.
        ---
    Source: https://developers.openai.com/codex/skills
    """
    if found := skill.workspace.derived(_over_budget).get(skill.file):
        message = f"The skills here take {found[0]:,} characters to list, and Codex has room for about {found[1]:,}."
        yield Fault(message, skill.at("/description"))


@rule("loading", "warning")
@only("copilot-agent")
def agent_prompt_over_limit(agent: Artifact) -> Faults:
    """The body of a Copilot agent is over 30,000 characters.

    Why: That is the most that GitHub accepts for a custom agent's prompt. An agent with `target: vscode` is left alone.
    Fix: Move reference material to skills or instruction files.
    Bad:
        ==> .github/agents/clerk.agent.md <==
        {700 lines: File each invoice under its month and supplier.}
    Good:
        ==> .github/agents/clerk.agent.md <==
        File each invoice under its month and supplier.
    Source: GitHub's reference for custom agents
    """
    length, most = len(agent.markdown.body.strip()), agent.client.limits["agent_body_characters"]
    if length > most and agent.string("target") != "vscode":
        place = agent.span(agent.body_start + most, agent.body_start + most)
        message = f"The prompt has {length:,} characters, and the limit is {most:,}."
        yield Fault(message, place, doubts=(agent.client.id,))


def _over_budget(workspace: Workspace) -> dict[str, tuple[int, int]]:
    """The first skill past the budget in each scope, with the scope's total and the budget."""
    totals: Counter[tuple[str, bool]] = Counter()
    firsts: dict[tuple[str, bool], tuple[str, int]] = {}
    for skill in workspace.of_type("skill"):
        for budget in filter(None, (each.client.limits.get("skill_list_characters") for each in skill.meant_for)):
            totals[skill.scope] += len(listing_of(skill))
            if totals[skill.scope] > budget:
                firsts.setdefault(skill.scope, (skill.file, budget))
    return {file: (totals[scope], budget) for scope, (file, budget) in firsts.items()}
