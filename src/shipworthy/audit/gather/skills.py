"""Reads a bounded sample of what the skills extension serves."""

from typing import Any

from shipworthy.audit.evidence import SkillReads
from shipworthy.audit.gather.prober import MADE_UP, Prober
from shipworthy.audit.skills import SKILL_FILE, manifest_of, root_of, size_of
from shipworthy.core.limits import MIB
from shipworthy.wire.protocol import SKILLS, SKILLS_EXTENSION, ListKind, as_text, dig
from shipworthy.wire.transcript import Exchange

_MOST_SKILLS = 32
_MOST_SUPPORTING_FILES = 16
_FILE_BYTES = MIB
_TOTAL_BYTES = 8 * MIB
DIRECTORY = ListKind("directory", "resources/directory/read", "resources", "resources", "uri", "file")


def read_skills(prober: Prober) -> SkillReads | None:
    settings = dig(prober.capabilities, "extensions", SKILLS_EXTENSION)
    if settings is None:
        return None
    listing = prober.list_all(SKILLS)
    skills = [skill for skill in listing.items if as_text(dig(skill, "uri"))][:_MOST_SKILLS]
    gets = _ask_each(prober, "skills/get", [skill["uri"] for skill in skills])
    prober.ask("unknown_skill", "skills/get", {"uri": f"skill://{MADE_UP}/{SKILL_FILE}"})
    files = _ask_each(prober, "resources/read", _files_to_read(skills))
    directory = None
    if dig(settings, "directoryRead") is True and skills:
        root = root_of(skills[0]["uri"])
        directory = prober.list_all(DIRECTORY, {"uri": root})
        prober.ask("directory_unknown", DIRECTORY.method, {"uri": f"{root}/{MADE_UP}"})
        prober.ask("directory_file", DIRECTORY.method, {"uri": skills[0]["uri"]})
    return SkillReads(listing, gets, files, directory)


def _files_to_read(skills: list[Any]) -> list[str]:
    main, supporting = [], []
    for skill in skills:
        large = {file["uri"] for file in manifest_of(skill) if size_of(file) > _FILE_BYTES}
        main += [skill["uri"]] * (skill["uri"] not in large)
        supporting += [file["uri"] for file in manifest_of(skill) if file["uri"] not in {skill["uri"], *large}][:2]
    return main + supporting[:_MOST_SUPPORTING_FILES]


def _ask_each(prober: Prober, method: str, uris: list[str]) -> dict[str, Exchange]:
    answers: dict[str, Exchange] = {}
    for uri in dict.fromkeys(uris):
        answer = answers[uri] = prober.session.request(method, {"uri": uri})
        prober.recover_from(answer)
        if answer.failure or sum(each.size for each in answers.values()) > _TOTAL_BYTES:
            break
    return answers
