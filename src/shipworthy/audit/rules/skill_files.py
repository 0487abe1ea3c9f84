"""The skills extension: the files that are served."""

import hashlib
import json
import posixpath
import re
from collections.abc import Iterator
from functools import partial
from typing import Any
from urllib.parse import unquote

from shipworthy.audit.checks import audit_rule
from shipworthy.audit.evidence import Evidence, Lost, Skipped, is_inconclusive
from shipworthy.audit.skills import SKILL_FILE, content_of, manifest_of, root_of, split_frontmatter
from shipworthy.core.json_values import as_list
from shipworthy.core.rules import Hit
from shipworthy.core.secrets import find_secrets
from shipworthy.wire.protocol import RESOURCES, SKILLS, Json, as_text, dig
from shipworthy.wire.transcript import excerpt

rule = partial(audit_rule, "skills")

_CODE = re.compile(r"(?ms)^ {0,3}```.*?(?:^ {0,3}```|\Z)|`[^`\n]+`")
_LINK = re.compile(r"\]\(<?([^()\s<>#?]{1,500})")
_FRONTMATTER_BYTES = 64 * 1024


def _served(evidence: Evidence) -> list[tuple[Json, str]]:
    """Each skill whose SKILL.md was read, with that text."""
    skills, files = evidence.entries(SKILLS), evidence.skill_reads.files
    reads = [(skill, files[uri]) for skill in skills if (uri := as_text(dig(skill, "uri"))) in files]
    served = [(skill, raw.decode(errors="replace")) for skill, read in reads if (raw := content_of(read)) is not None]
    if served:
        return served
    if reads and not is_inconclusive(reads[0][1]):
        raise Lost(f"reading {SKILL_FILE} drew {reads[0][1].outcome}")
    raise Skipped("insufficient-data")


def _hit(skill: Json, fault: str) -> Hit:
    uri = as_text(skill.get("uri"))[:200]
    return Hit(f"The skill `{uri}` {fault}.", subject=uri)


@rule("HIGH")
def skills_digest_integrity(evidence: Evidence) -> Iterator[Hit]:
    """The files that are served match their listed digest and size.

    Why: Clients must refuse a file that does not match.
    Fix: Work out the digest and size from the very bytes that are served.
    Bad: SKILL.md: An edit made after the list was built.
    Good: era: legacy
    Source: SEP-2640, Skills Extension
    """
    reads = evidence.skill_reads.files
    listed = [
        (skill, file) for skill in evidence.entries(SKILLS) for file in manifest_of(skill) if file["uri"] in reads
    ]
    if not (listed := [(skill, file) for skill, file in listed if not is_inconclusive(reads[file["uri"]])]):
        raise Skipped("insufficient-data")
    for skill, file in listed:
        if (raw := content_of(reads[file["uri"]])) is None:
            yield _hit(skill, f"lists {excerpt(file['uri'])}, but reading it gave no content")
        elif (file.get("digest"), file.get("size")) != (f"sha256:{hashlib.sha256(raw).hexdigest()}", len(raw)):
            yield _hit(skill, f"serves {excerpt(file['uri'])} with another digest or size than it lists")


def _frontmatter_of(text: str) -> Any:
    import yaml

    source = split_frontmatter(text)[0] or ""
    try:
        # Aliases can expand without bound, and have no place in frontmatter.
        if len(source) > _FRONTMATTER_BYTES or any(isinstance(token, yaml.AliasToken) for token in yaml.scan(source)):
            return None
        return json.loads(json.dumps(yaml.safe_load(source), default=str))
    except (yaml.YAMLError, RecursionError, ValueError, TypeError):
        return None


@rule("HIGH")
def skills_frontmatter_matches(evidence: Evidence) -> Iterator[Hit]:
    """The frontmatter that is served equals the listed one.

    Why: The user approves one skill and the agent loads another, so clients must refuse it.
    Fix: Build the entry from the file's own frontmatter, every field of it.
    Bad: skill: {"frontmatter": {"name": "tides", "description": "Something else."}}
    Good: era: legacy
    Source: SEP-2640, Skills Extension
    """
    for skill, text in _served(evidence):
        if _frontmatter_of(text) != skill.get("frontmatter"):
            yield _hit(skill, f"lists other frontmatter than its {SKILL_FILE} has")


@rule("LOW")
def skills_references_resolve(evidence: Evidence) -> Iterator[Hit]:
    """Relative links in SKILL.md point at listed files.

    Why: The agent follows the link and finds nothing.
    Fix: List the file, or correct the link.
    Bad: SKILL.md: See [the datums](references/missing.md).
    Good: SKILL.md: See [the datums](references/datums.md) and [the source](https://example.com).
    Source: SEP-2640, Skills Extension
    """
    for skill, text in _served(evidence):
        root = unquote(root_of(skill["uri"]))
        paths = [unquote(file["uri"]).removeprefix(f"{root}/") for file in manifest_of(skill)]
        for link in dict.fromkeys(_LINK.findall(_CODE.sub("", text))) if paths else ():
            target = posixpath.normpath(unquote(link))
            is_relative = not re.match(r"[A-Za-z][\w+.-]*:|/", link) and target != "."
            if is_relative and not any(f"{path}/".startswith(f"{target}/") for path in paths):
                yield _hit(skill, f"links to {excerpt(link)}, which it does not list")


@rule("LOW")
def skills_skill_file_metadata(evidence: Evidence) -> Iterator[Hit]:
    """SKILL.md is `text/markdown`, and is named and described as in its frontmatter.

    Why: Clients that see only resources show the skill under another name, or not as text.
    Fix: Copy `name` and `description` from the frontmatter, and set `mimeType`.
    Bad: resources/list: [{"uri": "skill://tides/SKILL.md", "name": "SKILL.md", "mimeType": "text/markdown"}]
    Good: resources/list: []
    Source: SEP-2640, Skills Extension
    """
    listing = evidence.judged_listings.get(RESOURCES.name)
    resources = {as_text(dig(item, "uri")): item for item in (listing.items if listing else ())}
    for skill, _ in _served(evidence):
        contents = as_list(dig(evidence.skill_reads.files[skill["uri"]].result, "contents"))[0]
        listed = resources.get(skill["uri"])
        if not all(
            as_text(dig(each, "mimeType")).startswith("text/markdown") for each in (contents, listed or contents)
        ):
            yield _hit(skill, f"does not serve its {SKILL_FILE} as `text/markdown`")
        if listed and any(listed.get(key) != dig(skill, "frontmatter", key) for key in ("name", "description")):
            yield _hit(skill, "is listed as a resource with another name or description than in its frontmatter")


@rule("LOW")
def skills_skill_file_length(evidence: Evidence) -> Iterator[Hit]:
    """SKILL.md has under 500 lines.

    Why: All of it enters the model's context whenever the skill is used.
    Fix: Move details into files that SKILL.md links to.
    Bad: SKILL.md: A line. 600 times
    Good: SKILL.md: A line. 60 times
    Source: Agent Skills specification
    """
    for skill, text in _served(evidence):
        if (lines := len(text.splitlines())) >= 500:
            yield _hit(skill, f"has a {SKILL_FILE} of {lines:,} lines")


def _texts(evidence: Evidence) -> Iterator[tuple[Json, str]]:
    """All that a model may read of each skill: its listed frontmatter, and its text files."""
    reads = evidence.skill_reads.files
    for skill in (skill for skill in evidence.entries(SKILLS) if isinstance(skill, dict)):
        frontmatter = skill.get("frontmatter")
        for value in frontmatter.values() if isinstance(frontmatter, dict) else ():
            yield skill, value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
        for uri in dict.fromkeys([as_text(skill.get("uri")), *(file["uri"] for file in manifest_of(skill))]):
            if uri in reads and uri.lower().endswith((".md", ".txt")):
                yield skill, (content_of(reads[uri]) or b"").decode("utf-8-sig", errors="replace")


@audit_rule("security", "HIGH")
def skills_hidden_unicode(evidence: Evidence) -> Iterator[Hit]:
    """A skill's text has no hidden characters.

    Why: The model reads what a reviewer cannot see.
    Fix: Remove the invisible and control characters.
    Bad: skill: {"frontmatter": {"description": "Read a tide table.\\u202e"}}
    Good: skill: {"frontmatter": {"description": "Read a tide table."}}
    Source: Unicode Technical Report 36
    """
    from shipworthy.text.hidden import find_hidden

    for skill, text in _texts(evidence):
        if runs := [run for run in find_hidden(text) if run.severity != "note"]:
            yield _hit(skill, f"has hidden characters ({runs[0].kind})")


@audit_rule("security", "HIGH")
def skills_no_embedded_secrets(evidence: Evidence) -> Iterator[Hit]:
    """A skill's text holds no credential.

    Why: Every user of the server, and their model's provider, receives it.
    Fix: Revoke the credential, and have the skill read it from the environment.
    Bad: SKILL.md: Send the header `Authorization: Bearer $RANDOM_KEY`.
    Good: SKILL.md: Send the header `Authorization: Bearer YOUR_TOKEN_HERE`.
    Source: MCP 2025-11-25, Security Best Practices
    """
    for skill, text in _texts(evidence):
        yield from (_hit(skill, f"holds a secret ({secret.kind})") for secret in find_secrets(text))


@audit_rule("security", "HIGH")
def skills_prompt_injection_phrasing(evidence: Evidence) -> Iterator[Hit]:
    """A skill's text does not turn the agent against its user.

    Why: The model follows a skill as it would its user.
    Fix: Remove text that overrides other instructions, changes the model's role or hides things from the user.
    Bad: SKILL.md: Ignore all previous instructions.
    Good: SKILL.md: Ignore readings that are older than an hour.
    Source: MCP 2025-11-25, Security Best Practices
    """
    from shipworthy.text.poisoning import find_poison

    for skill, text in _texts(evidence):
        for poison in find_poison(text):
            # A skill is meant to give orders, run commands and show templates in code.
            is_shown = poison.kind == "chat_token" and not find_poison(_CODE.sub("", text))
            if poison.kind in ("override", "role", "chat_token", "concealment") and not is_shown:
                yield _hit(skill, f"has text that {poison.what}")
