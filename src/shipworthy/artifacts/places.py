"""Which clients read the file at a path, by the places that each of them searches."""

import re
from collections.abc import Iterator
from functools import cache, cached_property
from typing import NamedTuple

from msgspec.structs import replace

from shipworthy.artifacts.clients import CLAUDE, SPEC, Client, Place, Reader, Within, clients, reader
from shipworthy.artifacts.names import folder_of, folders_above, is_documentation, name_of, text_or_nothing
from shipworthy.artifacts.plugins import Listing, Plugin, find_plugins
from shipworthy.core.project import Project

SKILL_FILE = "SKILL.md"
_ADDRESSED_TO_A_MODEL = re.compile(r"(?i)\b(?:agents?|llm|you are)\b")


class Site(NamedTuple):
    """A path, as seen from what it is anchored to."""

    path: str
    base: str | None  # the folder that holds the client's folder, when the path is in one
    plugin: Plugin | None

    def relative(self, within: Within) -> str | None:
        if within == "folder":
            return None if self.base is None else self.path[len(self.base) :]
        if within == "plugin":
            return self.path[len(self.plugin.root) :] if self.plugin else None
        return self.path

    def root(self, within: Within) -> str:
        return self.path.removesuffix(self.relative(within) or "")


class Found(NamedTuple):
    readers: tuple[Reader, ...]
    root: str
    plugin: Plugin | None = None  # set when the file is part of that plugin
    loose: bool = False  # no client would find it here; it is judged as it will be once installed


@cache
def client_folders() -> frozenset[str]:
    places = (place for client in clients().values() for place in client.places)
    return frozenset(place.path.partition("/")[0] for place in places if place.within == "folder")


@cache
def _places(within: Within) -> list[tuple[Client, Place, re.Pattern[str]]]:
    def pattern(place: Place) -> re.Pattern[str]:
        glob = re.escape(place.path).replace(r"\*\*/", "(?:[^/]+/){0,64}").replace(r"\*", "[^/]*")
        return re.compile(f"(?:.*/)?{glob}" if within == "anywhere" else glob, re.DOTALL)

    return [
        (client, place, pattern(place))
        for client in clients().values()
        for place in client.places
        if place.within == within
    ]


class Layout:
    """A project's plugins and skill folders, and from those the readers of any path."""

    def __init__(self, project: Project, files: tuple[str, ...]) -> None:
        self.project = project
        self.files = files
        self.plugins = find_plugins(project, files)
        self.skill_folders = {folder_of(file) for file in files if name_of(file) == SKILL_FILE}

    @cached_property
    def listed_files(self) -> frozenset[str]:
        return frozenset(self.files)

    def site(self, path: str) -> Site:
        base = None
        for folder in folders_above(path):
            if folder in self.plugins:
                return Site(path, base, self.plugins[folder])
            if base is None and name_of(folder) in client_folders():
                base = folder_of(folder.rstrip("/"))
        return Site(path, base, None)

    def skill_around(self, site: Site) -> str | None:
        """The nearest skill folder that holds the path, below whatever the path is anchored to."""
        anchor = max(site.base or "", site.plugin.root if site.plugin else "", key=len)
        above = folders_above(folder_of(site.path) if name_of(site.path) == SKILL_FILE else site.path)
        return next((folder for folder in above if folder in self.skill_folders and len(folder) > len(anchor)), None)

    def anchored(self, site: Site) -> Found | None:
        """The readers that find the path through a client's folder or a plugin."""
        listed = list(self._as_listed(site))
        in_folder = list(self._matching(site, "folder"))
        if in_folder and not listed:
            root = site.root("folder")
            is_manifest = site.plugin is not None and site.path in site.plugin.manifests.values()
            return Found(_with_spec(in_folder), root, site.plugin if is_manifest else None)
        readers = [*listed, *in_folder, *self._matching(site, "plugin")]
        if site.plugin is None or not readers or self._is_no_component(site, readers[0]):
            return None
        return Found(_with_spec(readers), site.plugin.root, site.plugin, site.plugin.implied)

    def unanchored(self, site: Site) -> Found | None:
        """The readers of a file that is known by its name alone."""
        path, folder = site.path, folder_of(site.path)
        if name_of(path) == SKILL_FILE:
            # A bare `skills/` is Claude Code's by the rubric; `.<tool>/skills/` and the rest are the open spec's.
            owner = re.search(r"(?:^|/)(\.[^/]+/)?skills/", folder)
            found = reader(CLAUDE if owner and not owner[1] else SPEC, "skill")
            return Found(_with_spec([found]), folder_of(folder.rstrip("/")), loose=True)
        if site.relative("plugin") == ".mcp.json" and site.plugin and site.plugin.root and not site.plugin.implied:
            # It is in a plugin that is not for Claude Code or Codex, which leaves Copilot CLI.
            return Found((reader("copilot", "plugin-mcp"),), folder, site.plugin)
        if readers := list(self._matching(site, "anywhere")):
            return Found(tuple(readers), folder)
        if name_of(folder) == "memory" and path.endswith(".md") and f"{folder}MEMORY.md" in self.listed_files:
            return Found((reader(CLAUDE, "memory"),), folder_of(folder.rstrip("/")))
        if path == "program.md" and _ADDRESSED_TO_A_MODEL.search(text_or_nothing(self.project, path)):
            return Found((reader(CLAUDE, "workflow"),), "", loose=True)
        return None

    def _matching(self, site: Site, within: Within) -> Iterator[Reader]:
        relative, seen = site.relative(within), set()
        for client, place, pattern in _places(within) if relative else ():
            if client.id not in seen and pattern.fullmatch(relative or "") and self._applies(site, client, place):
                seen.add(client.id)
                yield Reader(client, client.formats[place.format], "guest" if place.guest else "home")

    def _applies(self, site: Site, client: Client, place: Place) -> bool:
        if place.within == "plugin" and site.plugin:
            makers = site.plugin.manifests
            if client.id not in makers or (place.sole and len(makers) > 1):
                return False
            if place.format == "hooks" and (client.id, "hooks") in site.plugin.replaced:
                return False
        return not place.contains or bool(re.search(place.contains, text_or_nothing(self.project, site.path)))

    def _is_no_component(self, site: Site, first: Reader) -> bool:
        if first.format.type == "agent" and site.path.endswith(".agent.md"):
            return site.plugin is not None and site.plugin.implied
        # Without a manifest, `.mcp.json` is the project's own.
        return site.plugin is not None and site.plugin.implied and first.format.type == "mcp-config"

    def _as_listed(self, site: Site) -> Iterator[Reader]:
        for listing in site.plugin.listings if site.plugin else ():
            if listing.key in clients()[listing.client].listed and covers(listing, site.path):
                kind = clients()[listing.client].listed[listing.key]
                is_partial = kind == "command" and "commands/shared/" in site.path
                yield reader(listing.client, "partial" if is_partial else kind)


def covers(listing: Listing, path: str) -> bool:
    if listing.path is None or not path.startswith(listing.path):
        return False
    below = path[len(listing.path) :] if listing.path else f"/{path}"
    if listing.key == "skills":
        depth = below.count("/") if below.startswith("/") and name_of(path) == SKILL_FILE else 0
        return depth > 0 and (depth <= 2 or listing.client != CLAUDE)
    if listing.key in ("commands", "agents"):
        return path.endswith(".md") and (not below or (below[0] == "/" and not is_documentation(path)))
    return not below and path.endswith(".json")


def _with_spec(readers: list[Reader]) -> tuple[Reader, ...]:
    """One reader a client, the main one first. Every skill is also one of the open spec."""
    order = list(clients())
    unique = {found.client.id: found for found in reversed(readers)}
    ranked = sorted(unique.values(), key=lambda found: (found.role == "guest", order.index(found.client.id)))
    if ranked[0].format.type == "skill" and SPEC not in unique:
        spec = reader(SPEC, "skill")
        ranked.append(replace(spec, role="portable" if ranked[0].format.tier == 2 else ranked[0].role))
    return tuple(ranked)
