"""The shapes of the skills extension (SEP-2640), and the report's summary of a server's skills."""

import re
from base64 import b64decode
from contextlib import suppress
from typing import Any
from urllib.parse import unquote

from msgspec import Struct

from shipworthy.core.json_values import as_list
from shipworthy.core.limits import MIB
from shipworthy.wire.listing import Listing
from shipworthy.wire.protocol import Json, as_text, dig, is_integer
from shipworthy.wire.transcript import Exchange

SKILL_FILE = "SKILL.md"
_FRONTMATTER = re.compile(r"\ufeff?---[ \t]*\r?\n(.*?)^---[ \t]*\r?$", re.DOTALL | re.MULTILINE)
_IMPORTED_SKILLS = 5  # these are the limits of OpenAI's import
_IMPORT_ARCHIVE_BYTES = 8 * MIB
_MOST_NOTED, _MOST_SCRIPTS = 32, 20


class NotedSkill(Struct, frozen=True):
    """A skill that can run code or pre-approve tools."""

    uri: str
    allowed_tools: str | None
    scripts: list[str]
    scripts_total: int


class OpenaiImport(Struct, frozen=True):
    skills_imported_at_most: int
    listed_bytes: int
    scan_archive_limit_bytes: int
    fits: bool | None  # null where sizes are not all known


class SkillsSummary(Struct, frozen=True):
    skills_listed: int
    listing_incomplete: bool
    skills_with_allowed_tools: int
    skills_with_scripts: int
    skills: list[NotedSkill]
    openai_import: OpenaiImport


def root_of(uri: str) -> str:
    return uri.rpartition("/")[0]


def manifest_of(skill: Any) -> list[Json]:
    return [file for file in as_list(dig(skill, "resources")) if as_text(dig(file, "uri"))]


def size_of(file: Json) -> int:
    return int(file["size"]) if is_integer(file.get("size")) else 0


def content_of(read: Exchange) -> bytes | None:
    first = next(iter(as_list(dig(read.result, "contents"))), None)
    if isinstance(text := dig(first, "text"), str):
        return text.encode(errors="replace")
    with suppress(ValueError, TypeError):
        return b64decode(dig(first, "blob"), validate=True)
    return None


def split_frontmatter(text: str) -> tuple[str | None, str]:
    match = _FRONTMATTER.match(text)
    return (match[1], text[match.end() :]) if match else (None, text)


def over_import_limits(skill: Any) -> list[str]:
    files, main = manifest_of(skill), dig(skill, "uri")
    limits = {
        "more than 100 files": len(files) > 100,
        f"a {SKILL_FILE} over 256 KiB": any(file["uri"] == main and size_of(file) > MIB // 4 for file in files),
        "a file over 1 MiB": any(size_of(file) > MIB for file in files),
        "more than 5 MiB in all": sum(map(size_of, files)) > 5 * MIB,
    }
    return [limit for limit, is_over in limits.items() if is_over]


def summarise(listing: Listing) -> SkillsSummary:
    skills = [skill for skill in listing.items if as_text(dig(skill, "uri"))]
    noted = list(map(_noted, skills))
    listed_bytes = sum(size_of(file) for skill in skills for file in manifest_of(skill))
    is_over = len(skills) > _IMPORTED_SKILLS or any(map(over_import_limits, skills))
    is_known = not listing.stop and all(map(manifest_of, skills)) and listed_bytes <= _IMPORT_ARCHIVE_BYTES
    return SkillsSummary(
        len(listing.items),
        listing.stop is not None,
        sum(skill.allowed_tools is not None for skill in noted),
        sum(bool(skill.scripts) for skill in noted),
        [skill for skill in noted if skill.scripts or skill.allowed_tools is not None][:_MOST_NOTED],
        OpenaiImport(_IMPORTED_SKILLS, listed_bytes, _IMPORT_ARCHIVE_BYTES, False if is_over else is_known or None),
    )


def _noted(skill: Json) -> NotedSkill:
    folder = unquote(root_of(skill["uri"])) + "/scripts/"
    scripts = [file["uri"] for file in manifest_of(skill) if unquote(file["uri"]).startswith(folder)]
    allowed = as_text(dig(skill, "frontmatter", "allowed-tools")) or None
    return NotedSkill(skill["uri"], allowed, scripts[:_MOST_SCRIPTS], len(scripts))
