"""The cost of what a client puts into every session, before the user has typed anything."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from shipworthy.artifacts.clients import CLAUDE, SPEC, clients
from shipworthy.artifacts.imports import imported_texts
from shipworthy.artifacts.model import Artifact
from shipworthy.artifacts.results import ContextCost, FileResult
from shipworthy.text.tokens import estimate_tokens

_LISTED = ("skill", "command", "agent", "gemini-agent", "copilot-agent")


def listing_of(artifact: Artifact) -> str:
    """The line by which a model knows of a skill, a command or an agent."""
    if artifact.type not in _LISTED or artifact.flag("disable-model-invocation"):
        return ""
    description = f"{artifact.description} {artifact.string('when_to_use')}".strip()
    if artifact.client.id == CLAUDE and artifact.type != "agent":
        description = description[: clients()[CLAUDE].limits["skill_listing_characters"]]
    return f"- {artifact.name}: {description}"


def context_tokens(artifact: Artifact) -> int:
    if not artifact.is_read:
        return 0
    if artifact.type in _LISTED:
        return estimate_tokens(listing_of(artifact))
    if not _is_always_loaded(artifact):
        return 0
    return sum(estimate_tokens(text.body) for text in imported_texts(artifact).values())


def context_costs(results: Iterable[tuple[Artifact, FileResult]]) -> tuple[ContextCost, ...]:
    totals: dict[tuple[str, str, str | None], Counter[bool]] = defaultdict(Counter)
    for artifact, result in results:
        plugin = artifact.plugin.name if artifact.plugin and not artifact.loose else None
        folder = "" if artifact.loose else artifact.root
        readers = [reader.client.id for reader in artifact.meant_for if result.clients[reader.client.id] is not False]
        for client in [name for name in readers if name != SPEC] or readers[: artifact.client.id == SPEC]:
            totals[client, folder, plugin][artifact.type in _LISTED] += result.context_tokens
    costs = (
        ContextCost(client, folder.rstrip("/") or ".", plugin, total[False], total[True], total.total())
        for (client, folder, plugin), total in totals.items()
    )
    return tuple(sorted((cost for cost in costs if cost.tokens), key=lambda cost: (-cost.tokens, cost.folder)))


def _is_always_loaded(artifact: Artifact) -> bool:
    """Instruction files in subfolders, and rules for certain paths, load only when they are needed."""
    if artifact.root or artifact.plugin:
        return False
    if artifact.type == "rule":
        return not artifact.strings("paths")
    if artifact.type == "cursor-rule":
        return bool(artifact.flag("alwaysApply"))
    if artifact.type == "copilot-instructions" and artifact.format.syntax == "markdown":
        return artifact.string("applyTo") in ("**", "**/*")
    return artifact.format.syntax == "text" and artifact.type != "workflow"
