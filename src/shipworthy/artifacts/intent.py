"""The rubric's intent gate: something that the author says was left out on purpose is no finding."""

import re

from shipworthy.artifacts.model import Artifact, Workspace
from shipworthy.artifacts.names import name_of

_DELIBERATE = r"\b(?:by design|on purpose|intentional(?:ly)?|deliberate(?:ly)?)\b"
_ABSENT = re.compile(rf"{_DELIBERATE}|\b(?:no|not|without|omit\w*|unset|inherit\w*|left out)\b")
_UNDECIDED = re.compile(r"\b(?:todo|fixme|yet|shipworthy:)")
_STATED = re.compile(rf"{_DELIBERATE}|\b(?:omit\w*|declares? no|inherits?)\b")


def is_documented(artifact: Artifact, topic: str) -> bool:
    """Whether a comment in the file, or a line of CLAUDE.md that names the file, explains the absence of `topic`."""
    about = re.compile(rf"\b(?:{topic})")
    comments = (comment.lower() for comment in artifact.markdown.comments) if artifact.is_markdown else ()
    if any(about.search(line) and _ABSENT.search(line) and not _UNDECIDED.search(line) for line in comments):
        return True
    statements = [
        line
        for root, line in artifact.workspace.derived(_statements)
        if artifact.file.startswith(root) and about.search(line)
    ]
    if not statements:
        return False
    names = "|".join(re.escape(name.lower()) for name in (artifact.name, name_of(artifact.file), artifact.file))
    subject = re.compile(
        rf"(?<![\w-])(?:{names}|(?:all|every|our|the) {artifact.type}s|every {artifact.type})(?![\w-])"
    )
    return any(subject.search(line) for line in statements)


def _statements(workspace: Workspace) -> list[tuple[str, str]]:
    return [
        (instructions.root, line)
        for instructions in workspace.of_type("claude-md", "agents-md")
        for line in instructions.text.lower().split("\n")
        if _STATED.search(line) and not _UNDECIDED.search(line)
    ]
