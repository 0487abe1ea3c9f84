"""Tools that a file grants or tells the model to use, and that do not exist."""

from collections.abc import Iterator

from shipworthy.artifacts.clients import CLAUDE, tools_of
from shipworthy.artifacts.faults import Fault, Faults, only, refusal
from shipworthy.artifacts.launches import servers_of
from shipworthy.artifacts.model import Artifact, Workspace
from shipworthy.artifacts.names import near_miss, shown
from shipworthy.artifacts.reading import declared_tools
from shipworthy.core.finding import Fix
from shipworthy.core.lines import LineIndex
from shipworthy.core.rules import rule
from shipworthy.text.patterns import Pattern

_COULD_BE_NEW = Pattern(r"(?:[A-Z][a-z0-9]*)+|mcp__.+|\*")
_GEMINI_DYNAMIC = Pattern(r"\*|mcp_(?:\*|[^_].*_.+)|discovered_tool_.+")
_SNAKE = r"(?<![\w./$`-])([a-z]{2,20}+(?:_[a-z]{2,20}+){1,3}+)(?![\w./(`=-]\w|[(`])"
_BUILT_IN = r"`?(?:Read|Grep|Glob|Bash|WebFetch|WebSearch)\b"
# A bare snake_case name that is used like a tool, next to a real one: "use x_y before Read", "Glob + Grep + x_y".
_USED_AS_TOOL = Pattern(
    rf"{_SNAKE} (?:before|after|instead of|rather than|or|and|then) (?:\w+ ){{0,2}}{_BUILT_IN}"
    rf"|{_BUILT_IN}`? \+ {_SNAKE}"
)
# Patterns that start with a literal are found many times faster.
_CUES = (Pattern(r"_[a-z]++ (?:before|after|instead|rather|or|and|then) "), Pattern(r"\+ [a-z]++_"))


@rule("references", "warning")
@only("agent", "command", "shared-partial", "skill", "gemini-agent")
def tool_unknown(artifact: Artifact) -> Faults:
    """A list of tools names one that the client does not have.

    Why: That tool is not granted. An agent none of whose tools exists fails to start, which is an error. Built-in
    tools, past and present, MCP tools and any other name in PascalCase are accepted.
    Fix: Use the client's exact name for the tool.
    Bad:
        ==> .claude/agents/clerk.md <==
        ---
        tools: read, grep
        ---
    Good:
        ==> .claude/agents/clerk.md <==
        ---
        tools: Read, Grep, mcp__db__query
        ---
    Source: https://code.claude.com/docs/en/tools-reference, and Gemini CLI's tool-names.ts
    """
    known = tools_of(artifact.client)
    if artifact.type == "gemini-agent":
        for index, tool in enumerate(
            artifact.strings("tools") if isinstance(artifact.fields.get("tools"), list) else ()
        ):
            if tool not in known and not _GEMINI_DYNAMIC.fullmatch(tool):
                place = artifact.at(f"/tools/{index}")
                yield refusal(
                    artifact, "unknown-tool", f"Gemini CLI has no tool {shown(tool)}.", place, otherwise="error"
                )
    # Nothing says that a skill in a bare `skills/` folder is for Claude Code, and other clients have other tools.
    elif artifact.client.id == CLAUDE and not (artifact.loose and artifact.type == "skill"):
        for key in ("tools", "disallowedTools") if artifact.type == "agent" else ("allowed-tools", "disallowed-tools"):
            yield from _unknown_in(artifact, key, known)


@rule("references", "note", confidence="low")
@only("agent", "command", "skill")
def tool_mention_unknown(artifact: Artifact) -> Faults:
    """The text tells the model to use a tool beside the built-in ones that nothing in the project provides.

    Why: The model calls a tool that most users do not have, and loses a turn each time.
    Fix: Name a built-in tool, or ship the MCP server that has this one.
    Bad:
        ==> .claude/commands/map.md <==
        Use code_outline before a full Read.
    Good:
        ==> .claude/commands/map.md <==
        Use Grep before a full Read.
    Source: pull requests that NLPM's audits had accepted
    """
    if artifact.tier != 2 or artifact.root in artifact.workspace.derived(_roots_with_servers):
        return
    texts = [(artifact.file, artifact.text), *artifact.companions]
    mentions = {(file, name): span for file, text in texts for name, span in _mentions(text)}
    names = {name for _, name in mentions if name not in artifact.text[: artifact.body_start]}
    for file, text in texts if names else ():
        for name in sorted(names):
            if (start := text.find(name)) >= 0:
                span = LineIndex(file, text).span(*mentions.get((file, name), (start, start + len(name))))
                yield Fault(f"{shown(name)} is used as a tool, but is not one of Claude Code's.", span, key=name)


def _unknown_in(artifact: Artifact, key: str, known: frozenset[str]) -> Faults:
    tools = declared_tools(artifact, key)
    meant = {tool: near_miss(tool, known) for tool in tools}
    unknown = [tool for tool in tools if meant[tool] or not (tool in known or _COULD_BE_NEW.fullmatch(tool))]
    if not unknown or artifact.has_problem("broken-yaml"):
        return
    names = ", ".join(map(shown, unknown[:5]))
    renames = [f"`{meant[tool]}`" for tool in unknown[:5] if meant[tool]]
    is_fatal = key == "tools" and len(unknown) == len(tools)
    yield Fault(
        f"Claude Code has no tool called {names}." + " The agent is left with none." * is_fatal,
        artifact.at(f"/{key}/{tools.index(unknown[0])}"),
        key=f"{key} {names}",
        fix=Fix(f"Write {', '.join(renames)}.") if renames else None,
        severity="error" if is_fatal else None,
        consequence="Claude Code refuses to start an agent none of whose tools exists." if is_fatal else None,
        blocks=(CLAUDE,) * is_fatal,
    )


def _mentions(text: str) -> Iterator[tuple[str, tuple[int, int]]]:
    for cue in (cue for pattern in _CUES for cue in pattern.finditer(text)):
        if match := _USED_AS_TOOL.compiled.search(text, max(cue.start() - 80, 0), cue.end() + 80):
            group = match.lastindex or 1
            yield match[group], match.span(group)


def _roots_with_servers(workspace: Workspace) -> set[str]:
    return {config.root for config in workspace.of_type("mcp-config", "manifest") if servers_of(config)}
