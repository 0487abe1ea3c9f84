"""The skills extension: its methods, and the entries of `skills/list`."""

import re
from collections.abc import Iterator
from functools import partial
from typing import Any
from urllib.parse import unquote

from shipworthy.audit.checks import audit_rule
from shipworthy.audit.evidence import Evidence, Lost, Skipped, missing_part
from shipworthy.audit.rules._entries import each
from shipworthy.audit.rules._replies import expect_error, some
from shipworthy.audit.skills import SKILL_FILE, manifest_of, over_import_limits, root_of, size_of
from shipworthy.core.limits import MIB
from shipworthy.core.rules import Hit
from shipworthy.wire.protocol import INVALID_PARAMS, SKILLS, as_text, dig, is_integer
from shipworthy.wire.transcript import excerpt

rule = partial(audit_rule, "skills")


def _name_of(skill: Any) -> str:
    return as_text(dig(skill, "frontmatter", "name"))


@rule("MEDIUM")
def skills_list_supported(evidence: Evidence) -> Iterator[Hit]:
    """A server that declares the extension serves `skills/list`.

    Why: Clients find none of the server's skills.
    Fix: Return a `skills` array, even an empty one.
    Bad: skills/list: error -32601
    Good: skills/list: []
    Source: SEP-2640, Skills Extension
    """
    if (listing := evidence.skill_reads.listing).stop:
        if not isinstance(cause := missing_part(listing), Lost):
            raise cause
        yield Hit(listing.problem)


@rule("MEDIUM")
def skills_resources_capability(evidence: Evidence) -> Iterator[Hit]:
    """A server with skills declares resources too.

    Why: Skill files are read as resources, so clients will not load them.
    Fix: Declare the `resources` capability.
    Bad: initialize: {"capabilities": {"tools": {}}}
    Good: initialize: {"capabilities": {"resources": {}}}
    Source: SEP-2640, Skills Extension
    """
    if evidence.skills is None:
        raise Skipped
    discovered = dig(evidence.probe("discover").result, "capabilities", "resources")
    if not evidence.declares("resources") and discovered is None:
        yield Hit("The server declares skills, but not the `resources` capability.")


@rule("MEDIUM")
def skills_get_supported(evidence: Evidence) -> Iterator[Hit]:
    """`skills/get` returns each listed skill.

    Why: Clients cannot load or refresh a skill by its URI.
    Fix: Return the skill's entry as `skill`.
    Bad: skills/get: error -32601
    Good: era: legacy
    Source: SEP-2640, Skills Extension
    """
    evidence.entries(SKILLS)
    for uri, got in some(list(evidence.skill_reads.gets.items())):
        skill = dig(got.result, "skill")
        if unquote(as_text(dig(skill, "uri"))) != unquote(uri) or not _name_of(skill):
            outcome = got.outcome if got.result is None else "something other than that skill's entry"
            yield Hit(f"`skills/get` for `{uri[:200]}` drew {outcome}", subject=uri[:200])


@rule("MEDIUM")
def skills_get_unknown_rejected(evidence: Evidence) -> Iterator[Hit]:
    """An unknown skill draws error -32602.

    Why: Clients cannot tell a skill that was removed from a failure of the server.
    Fix: Answer `skills/get` for an unknown URI with -32602.
    Bad: unknown_skill: result {}
    Good: unknown_skill: error -32602
    Source: SEP-2640, Skills Extension
    """
    return expect_error(evidence.probe("unknown_skill"), "`skills/get` for a made-up skill", INVALID_PARAMS)


@rule("MEDIUM")
def skills_directory_read(evidence: Evidence) -> Iterator[Hit]:
    """A declared `directoryRead` lists a folder's direct children, and refuses anything else.

    Why: Agents cannot browse a skill's files.
    Fix: Serve `resources/directory/read` for folders, and answer files and unknown URIs with -32602.
    Bad: directory_file: result {"resources": []}
    Good: directory_file: error -32602
    Source: SEP-2640, Skills Extension
    """
    if (directory := evidence.skill_reads.directory) is None:
        raise Skipped
    root = unquote(as_text(dig(directory.pages[0].request, "params", "uri")))
    children = [unquote(as_text(dig(child, "uri"))) for child in directory.items]
    if directory.stop:
        yield Hit(directory.problem)
    elif f"{root}/{SKILL_FILE}" not in children or any(root_of(child.rstrip("/")) != root for child in children):
        yield Hit(f"The folder {excerpt(root)} should list its direct children, {SKILL_FILE} among them.")
    for name, got in evidence.probes_named("directory_").items():
        yield from expect_error(got, f"Listing {'a file' if name == 'file' else 'a made-up folder'}", INVALID_PARAMS)


def _entry_faults(skill: Any) -> Iterator[str]:
    if not as_text(dig(skill, "uri")):
        yield "has no `uri`"
    if not _name_of(skill):
        yield "has no `frontmatter.name`"
    if not 1 <= len(as_text(dig(skill, "frontmatter", "description"))) <= 1024:
        yield "has no `frontmatter.description` of 1 to 1,024 characters"


@rule("MEDIUM")
def skills_entries_well_formed(evidence: Evidence) -> Iterator[Hit]:
    """Each entry has a URI, and frontmatter with a name and a description.

    Why: Clients drop the skill.
    Fix: List the frontmatter of SKILL.md as a JSON object.
    Bad: skill: {"frontmatter": {"name": "tides"}}
    Good: skill: {"frontmatter": {"name": "tides", "description": "Read a tide table."}}
    Source: SEP-2640, Skills Extension
    """
    return each(evidence, SKILLS, _entry_faults)


def _manifest_faults(skill: Any) -> Iterator[str]:
    if dig(skill, "resources") == "dynamic":
        return
    files, main = manifest_of(skill), unquote(as_text(dig(skill, "uri")))
    uris = [unquote(file["uri"]) for file in files]
    if main not in uris or len(set(uris)) != len(skill["resources"]):
        yield f"must list each of its files once in `resources`, {SKILL_FILE} too, or be marked `dynamic`"
    for uri, file in zip(uris, files, strict=True):
        if not uri.startswith(f"{root_of(main)}/") or ".." in uri.split("/"):
            yield f"lists {excerpt(uri)}, which is outside its folder"
        is_sized = is_integer(file.get("size")) and file["size"] >= 0
        if not is_sized or not re.fullmatch(r"sha256:[0-9a-f]{64}", as_text(file.get("digest"))):
            yield f"lists {excerpt(uri)} without a `size` and a `sha256:` digest"


@rule("MEDIUM")
def skills_resources_manifest(evidence: Evidence) -> Iterator[Hit]:
    """Each skill lists its files with digest and size, or is marked dynamic.

    Why: Clients cannot verify the files, and refuse those that are not listed.
    Fix: List every file of the folder with its `sha256:` digest and size in bytes.
    Bad: skill: {"resources": [{"uri": "skill://tides/SKILL.md"}]}
    Good: skill: {"resources": "dynamic"}
    Source: SEP-2640, Skills Extension
    """
    return each(evidence, SKILLS, _manifest_faults)


def _uri_faults(skill: Any) -> Iterator[str]:
    uri, name = unquote(as_text(dig(skill, "uri"))), _name_of(skill)
    if uri and name and not uri.endswith(f"/{name}/{SKILL_FILE}"):
        yield f"is named {excerpt(name)}, so its URI must end in that name and `/{SKILL_FILE}`"


@rule("MEDIUM")
def skills_name_matches_uri(evidence: Evidence) -> Iterator[Hit]:
    """A skill's URI ends in its name and SKILL.md.

    Why: Clients that take the name from the URI disagree with those that read the frontmatter.
    Fix: Name the skill's folder after the skill.
    Bad: skill: {"uri": "skill://tables/SKILL.md"}
    Good: skill: {"uri": "skill://sea/tides/SKILL.md"}
    Source: SEP-2640, Skills Extension
    """
    return each(evidence, SKILLS, _uri_faults)


def _name_faults(skill: Any) -> Iterator[str]:
    name = _name_of(skill)
    if name and (len(name) > 64 or name != name.lower() or not all(map(str.isalnum, name.split("-")))):
        yield f"has the invalid name {excerpt(name)}"


@rule("MEDIUM")
def skills_name_valid(evidence: Evidence) -> Iterator[Hit]:
    """A skill's name is 1 to 64 lowercase letters or digits, with single inner hyphens.

    Why: Clients refuse to load the skill.
    Fix: Rename it, as in `tide-tables`.
    Bad: skill: {"frontmatter": {"name": "Tide_Tables"}}
    Good: skill: {"frontmatter": {"name": "tide-tables"}}
    Source: Agent Skills specification
    """
    return each(evidence, SKILLS, _name_faults)


def _limit_faults(skill: Any) -> list[str]:
    files = manifest_of(skill)
    return ["has more than 512 files or 16 MiB"] * (len(files) > 512 or sum(map(size_of, files)) > 16 * MIB)


@rule("LOW")
def skills_within_limits(evidence: Evidence) -> Iterator[Hit]:
    """A skill has at most 512 files and 16 MiB.

    Why: Clients may refuse a larger one.
    Fix: Split the skill, or serve its bulk as ordinary resources.
    Bad: skill: {"resources": [{"uri": "skill://tides/charts.zip", "size": 20000000}]}
    Good: skill: {"resources": [{"uri": "skill://tides/charts.zip", "size": 2000000}]}
    Source: SEP-2640, Skills Extension
    """
    return each(evidence, SKILLS, _limit_faults)


@rule("LOW")
def skills_openai_import_limits(evidence: Evidence) -> Iterator[Hit]:
    """A skill fits OpenAI's import: 100 files, 256 KiB of SKILL.md, 1 MiB a file and 5 MiB in all.

    Why: The import leaves the skill out.
    Fix: Trim or split the skill.
    Bad: skill: {"resources": [{"uri": "skill://tides/charts.zip", "size": 2000000}]}
    Good: skill: {"resources": [{"uri": "skill://tides/charts.zip", "size": 200000}]}
    Source: OpenAI's limits on importing skills from an MCP server
    """
    return each(evidence, SKILLS, lambda skill: [f"has {limit}" for limit in over_import_limits(skill)])


def _allowed_tools_faults(skill: Any) -> Iterator[str]:
    if (allowed := dig(skill, "frontmatter", "allowed-tools")) is not None and not isinstance(allowed, str):
        yield f"has `allowed-tools` {excerpt(allowed)}, which is not a string"


@rule("LOW")
def skills_allowed_tools_valid(evidence: Evidence) -> Iterator[Hit]:
    """`allowed-tools` is a space-separated string.

    Why: Strict clients ignore the field, or refuse the skill.
    Fix: Join the tools' names with spaces.
    Bad: skill: {"frontmatter": {"allowed-tools": ["Read", "Grep"]}}
    Good: skill: {"frontmatter": {"allowed-tools": "Read Grep"}}
    Source: Agent Skills specification
    """
    some([skill for skill in evidence.entries(SKILLS) if dig(skill, "frontmatter", "allowed-tools") is not None])
    return each(evidence, SKILLS, _allowed_tools_faults)
