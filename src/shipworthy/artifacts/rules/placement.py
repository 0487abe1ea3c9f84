"""Files that a client never finds, or cannot take in at all."""

import codecs

from shipworthy.artifacts.clients import CLAUDE
from shipworthy.artifacts.faults import Fault, Faults, only, refusal
from shipworthy.artifacts.model import Artifact
from shipworthy.artifacts.names import folder_of, shown
from shipworthy.core.finding import Fix, Location
from shipworthy.core.rules import rule


@rule("placement", "error")
def file_misplaced(artifact: Artifact) -> Faults:
    """The file is in the wrong folder, at the wrong depth or under the wrong name.

    Why: The client never opens it and prints nothing. Names are compared as they are listed, so one that only works on
    a case-insensitive disk is reported everywhere.
    Fix: Move or rename the file.
    Bad:
        ==> .claude/skills/tags.md <==
        ---
        description: Lists tags.
        ---
    Good:
        ==> .claude/skills/tags/SKILL.md <==
        ---
        description: Lists tags.
        ---
    Source: each client's discovery rules, in its data file
    """
    if not (misplaced := artifact.misplaced):
        return
    title = misplaced.readers[0].client.title
    reason = f": {misplaced.why}" if misplaced.why else ""
    merges = artifact.project.is_file(misplaced.should_be)
    yield Fault(
        f"This file never loads in {title}{reason}. It belongs at {shown(misplaced.should_be)}.",
        Location(artifact.file, 1),
        key=misplaced.why or "",
        fix=Fix(f"Move {'its content into' if merges else 'it to'} {shown(misplaced.should_be)}."),
        severity=None if misplaced.certain else "warning",
        blocks=tuple(reader.client.id for reader in misplaced.readers),
    )


@rule("placement", "warning")
def file_empty(artifact: Artifact) -> Faults:
    """The file has no content.

    Why: It gives the model nothing, and a client that needs frontmatter or JSON there skips it. It scores 0.
    Fix: Write it, or delete it.
    Bad:
        ==> CLAUDE.md <==
    Good:
        ==> CLAUDE.md <==
        Run `make test` before each commit.
    Source: NLPM's rubric
    """
    if not artifact.is_read or artifact.text.strip():
        return
    message, place = "The file is empty.", Location(artifact.file, 1)
    if artifact.format.syntax == "json" and artifact.type != "settings":
        yield Fault(message, place, severity="error", blocks=(artifact.client.id,), points=100)
    else:
        yield refusal(artifact, "no-frontmatter", message, place, otherwise="warning", points=100)


@rule("placement", "error")
def file_is_utf16(artifact: Artifact) -> Faults:
    """The file is saved as UTF-16, which is what `>` writes in Windows PowerShell.

    Why: Every client reads it as UTF-8, and finds nothing that it can use.
    Fix: Save it as UTF-8, without a byte order mark.
    Bad:
        ==> CLAUDE.md (utf-16) <==
        Run `make test`.
    Good:
        ==> CLAUDE.md <==
        Run `make test`.
    Source: each client's parser
    """
    if artifact.is_utf16:
        blocks = tuple(reader.client.id for reader in artifact.readers)
        yield Fault("The file is saved as UTF-16.", Location(artifact.file, 1), blocks=blocks)


@rule("loading", "warning")
def byte_order_mark(artifact: Artifact) -> Faults:
    """An invisible byte order mark stands before the frontmatter or the JSON.

    Why: Claude Code before 2.1.239 hides such a file, and other parsers may refuse it. Codex and Gemini CLI do not see
    the opening `---` behind the mark.
    Fix: Save the file as UTF-8 without a byte order mark.
    Bad:
        ==> .agents/skills/tags/SKILL.md (utf-8-sig) <==
        ---
        description: Lists tags.
        ---
    Good:
        ==> .agents/skills/tags/SKILL.md <==
        ---
        description: Lists tags.
        ---
    Source: Codex's parser.rs, Gemini CLI's skillLoader.ts, and Claude Code's changelog
    """
    matters = artifact.body_start or (artifact.format.syntax == "json" and not artifact.format.comments)
    if matters and artifact.project.read(artifact.file).startswith(codecs.BOM_UTF8):
        message = "The file starts with a byte order mark (BOM)."
        is_harmless = artifact.client.id == CLAUDE and not artifact.body_start
        yield refusal(
            artifact, "bom", message, Location(artifact.file, 1), otherwise="note" if is_harmless else "warning"
        )


@rule("loading", "error")
@only("skill")
def skill_file_is_link(skill: Artifact) -> Faults:
    """`SKILL.md` is itself a symbolic link.

    Why: Codex follows linked folders but passes over linked files, so the skill is missing from its list.
    Fix: Link the skill's folder instead of the file.
    Bad:
        ==> .codex/skills/tags/SKILL.md (link) <==
        ../../../shared/tags/SKILL.md
        ==> shared/tags/SKILL.md <==
        Lists tags.
    Good:
        ==> .codex/skills/tags (link) <==
        ../../shared/tags
        ==> shared/tags/SKILL.md <==
        Lists tags.
    Source: Codex's loader.rs
    """
    project = skill.project
    if not any("file-link" in reader.format.refuses for reader in skill.meant_for):
        return
    searched = [path for path in skill.paths if ".agents/" in path or ".codex/" in path] or skill.paths
    links = [path for path in searched if project.real_path(path) != f"{project.real_path(folder_of(path))}/SKILL.md"]
    if len(links) == len(searched):
        yield refusal(skill, "file-link", "`SKILL.md` is a link to a file.", Location(links[0], 1), otherwise="note")
