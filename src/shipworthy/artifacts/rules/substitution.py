"""Placeholders: those that nobody filled in, and those that the client fills in where it is not safe."""

import re
from collections.abc import Iterator

from shipworthy.artifacts.clients import CLAUDE
from shipworthy.artifacts.faults import Fault, Faults, only
from shipworthy.artifacts.model import Artifact
from shipworthy.artifacts.names import shown
from shipworthy.artifacts.shell import commands_in
from shipworthy.core.finding import Fix
from shipworthy.core.rules import rule
from shipworthy.text.patterns import Pattern

_UNFILLED = Pattern(
    r"^\{\{[^{}\n]{1,60}\}\}|\{\{ ?(?:[A-Z][A-Z_]{2,40}|cookiecutter\.\w{1,40}) ?\}\}|^__[A-Z_]{3,40}__$"
    r"|^\[?(?:TODO|FIXME|TBD)(?:[:\]]|$)|^<[\w -]{3,60}>$|^Replace with (?:a )?description"
)
_IDENTITY = ("name", "description", "version", "displayName", "title")
# What each client writes for the user's input, and so what the others leave as it is.
_FOREIGN = {
    "command": Pattern(
        r"\{\{args\}\}|\$\{input:\w+[^}\n]{0,80}\}|\$ARGUMENT\b|\$\{ARGUMENTS\}|\$\{?CLAUDE_SKILL_(?:ROOT|PATH)\}?"
    ),
    "gemini-command": Pattern(r"\$ARGUMENTS\b"),
}
_INLINE_SHELL = Pattern(r"!(?<![^\s(]!)`([^`\n]{1,2000})`")
_ARGUMENT = Pattern(r"\$ARGUMENTS\b")
_PRICE = Pattern(r"\$(?<!\\\$)\d(?:\.\d\d\b|,\d{3}| ?(?:per\b|/mo|USD))")


@rule("references", "warning")
def template_unfilled(artifact: Artifact) -> Faults:
    """A name, description or version is still a template's placeholder, or a command uses another client's.

    Why: Users and the model get the placeholder as it stands. Placeholders in a body are otherwise left alone, since
    they are mostly templates for the model to fill in.
    Fix: Fill it in. The user's input is `$ARGUMENTS` in Claude Code and `{{args}}` in Gemini CLI.
    Bad:
        ==> .claude-plugin/plugin.json <==
        {"name": "stamp", "description": "TODO: describe the plugin"}
    Good:
        ==> .claude-plugin/plugin.json <==
        {"name": "stamp", "description": "Prints the date."}
    Source: pull requests that NLPM's audits had accepted
    """
    for key in _IDENTITY:
        text = artifact.string(key)
        if text and (match := _UNFILLED.search(text)) and not (key == "version" and artifact.type == "server-json"):
            message = f"`{key}` still holds the placeholder {shown(match[0])}."
            yield Fault(message, artifact.at(f"/{key}"), key=key, fix=Fix("Fill it in."))
    pattern = _FOREIGN.get(artifact.type)
    text = artifact.markdown.prose if artifact.is_markdown and pattern else artifact.text
    if pattern and (match := pattern.search(text)):
        message = f"{artifact.client.title} does not fill in {shown(match[0])}."
        yield Fault(message, artifact.span(*match.span()), key=match[0])


@rule("security", "warning")
@only("command", "skill", "shared-partial")
def argument_unquoted(artifact: Artifact) -> Faults:
    """`$ARGUMENTS` stands outside quotes in a shell line.

    Why: The user's text is pasted into the line, where a space splits it and a `;` or a bracket is run as code. In a
    line that the model runs, and not the client, this is a note.
    Fix: Put it in double quotes.
    Bad:
        ==> .claude/commands/log.md <==
        History: !`git log -- $ARGUMENTS`
    Good:
        ==> .claude/commands/log.md <==
        History: !`git log -- "$ARGUMENTS"`
    Source: NLPM's security patterns
    """
    if artifact.client.id != CLAUDE or "$ARGUMENTS" not in artifact.text:
        return
    for start, code, is_run in _shell_lines(artifact):
        bare = (word.bare for command in commands_in(code) for word in command[1:])
        if (match := _ARGUMENT.search(code)) and any(_ARGUMENT.search(word) for word in bare):
            span = artifact.span(start + match.start(), start + match.end())
            yield Fault("`$ARGUMENTS` is not quoted in a shell line.", span, severity=None if is_run else "note")


@rule("references", "note")
@only("command", "skill")
def price_read_as_argument(artifact: Artifact) -> Faults:
    """A price such as `$1.00` stands in a command, or in a skill that takes arguments.

    Why: Claude Code replaces `$1` with one of the user's arguments.
    Fix: Put a backslash before the dollar sign.
    Bad:
        ==> .claude/commands/quote.md <==
        Charge $1.50 a page.
    Good:
        ==> .claude/commands/quote.md <==
        Charge 1.50 USD a page.
    Source: https://code.claude.com/docs/en/skills
    """
    takes_input = artifact.type == "command" or "argument-hint" in artifact.fields
    if (
        artifact.client.id == CLAUDE
        and takes_input
        and (match := _PRICE.compiled.search(artifact.text, artifact.body_start))
    ):
        yield Fault(
            f"{shown(match[0])} starts with the placeholder {shown(match[0][:2])}.", artifact.span(*match.span())
        )


def _shell_lines(artifact: Artifact) -> Iterator[tuple[int, str, bool]]:
    """Each line with its offset, and whether the client itself runs it."""
    for match in _INLINE_SHELL.finditer(artifact.markdown.unfenced):
        yield match.start(1), match[1], True
    for fence in artifact.markdown.fences:
        if fence.language in ("!", "bash", "sh", "shell", "zsh"):
            for line in re.finditer(r"[^\n]+", fence.code):
                yield fence.start + line.start(), line[0], fence.language == "!"
