"""Finds the plugins in a project, and the paths that their manifests and marketplaces list."""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from shipworthy.artifacts.clients import CLAUDE, clients
from shipworthy.artifacts.names import folder_of, is_documentation, joined, name_of, text_or_nothing
from shipworthy.artifacts.read_json import read_json
from shipworthy.core.errors import UnreadableError
from shipworthy.core.json_values import as_list, as_object
from shipworthy.core.pointers import child
from shipworthy.core.project import Project

MARKETPLACE = ".claude-plugin/marketplace.json"
_PORTABLE = "agent-plugins"
_COMPONENT = re.compile(r"((?:(?:.*/)?plugins/[^/]+/)?)(?:agents|commands)/.*(?<!\.agent)\.md")
_WRITTEN_FOR_CLAUDE = re.compile(r"\A---\n(?:.*\n){0,20}?(?:description|name|allowed-tools):|\$ARGUMENTS")


class Listing(NamedTuple):
    """One path in a manifest or a marketplace entry."""

    client: str
    key: str
    written: str
    path: str | None  # None: outside the project
    file: str
    pointer: str


class Entry(NamedTuple):
    """A plugin as a marketplace offers it."""

    file: str
    pointer: str
    fields: dict[str, Any]


@dataclass(eq=False)
class Plugin:
    root: str
    manifests: dict[str, str | None] = field(default_factory=dict)  # by client; None where it does without
    listings: list[Listing] = field(default_factory=list)
    entries: list[Entry] = field(default_factory=list)
    replaced: set[tuple[str, str]] = field(default_factory=set)  # client and key: the default place is not read
    name: str = ""

    @property
    def implied(self) -> bool:
        """It has the layout of a plugin, but nothing says that it is installed as one."""
        return not self.entries and not any(self.manifests.values())


def find_plugins(project: Project, files: tuple[str, ...]) -> dict[str, Plugin]:
    plugins: dict[str, Plugin] = {}

    def plugin_at(root: str) -> Plugin:
        return plugins.setdefault(root, Plugin(root, name=name_of(root)))

    configs = [file for file in files if file.endswith(".json")]
    for client in clients().values():
        for file in _named(configs, client.manifest):
            if client.id != _PORTABLE or _is_portable(project, file):
                _add_manifest(
                    plugin_at(file.removesuffix(client.manifest or "")), client.id, file, _json(project, file)
                )
    for file in _named(configs, MARKETPLACE):
        for entry, root in _local_entries(project, file):
            plugin = plugin_at(root)
            plugin.manifests.setdefault(CLAUDE, None)
            plugin.entries.append(entry)
            plugin.listings += _listings(root, CLAUDE, file, entry.pointer, entry.fields)
    for root in _implied_roots(project, files, configs, set(plugins)):
        plugin_at(root).manifests[CLAUDE] = None
    return plugins


def local_source(marketplace: dict[str, Any], entry: Any) -> str | None:
    """Where in the marketplace's own repository an entry's plugin is, as written."""
    source = as_object(entry).get("source")
    if not isinstance(source, str):
        source = as_object(source).get("path") if as_object(source).get("source") == "local" else None
        return source if isinstance(source, str) else None
    base = as_object(marketplace.get("metadata")).get("pluginRoot")
    return f"{base.rstrip('/')}/{source}" if isinstance(base, str) and not source.startswith(".") else source


def _named(files: list[str], ending: str | None) -> list[str]:
    return [file for file in files if ending and (file == ending or file.endswith(f"/{ending}"))]


def _json(project: Project, file: str) -> dict[str, Any]:
    with suppress(UnreadableError):
        return as_object(read_json(file, text_or_nothing(project, file)).value)
    return {}


def _is_portable(project: Project, file: str) -> bool:
    """Many tools have a `plugin.json`, so the name alone says nothing."""
    folder = folder_of(file)
    if name_of(folder).startswith("."):
        return False
    servers = text_or_nothing(project, f"{folder}mcp.json")
    return "agent-plugins" in text_or_nothing(project, file) or "agent-plugins" in servers or '"mcpServers"' in servers


def _add_manifest(plugin: Plugin, client: str, file: str, fields: dict[str, Any]) -> None:
    if isinstance(name := fields.get("name"), str) and not plugin.manifests:
        plugin.name = name
    plugin.manifests[client] = file
    plugin.listings += _listings(plugin.root, client, file, "", fields)
    plugin.replaced |= {(client, key) for key in clients()[client].replaces_default if key in fields}


def _listings(root: str, client: str, file: str, pointer: str, fields: dict[str, Any]) -> Iterator[Listing]:
    for key in [*clients()[client].listed, *(("outputStyles", "workflows") if client == CLAUDE else ())]:
        value = fields.get(key)
        paths = {child(pointer, key, index): path for index, path in enumerate(as_list(value))}
        for place, path in (paths or {child(pointer, key): value}).items():
            if isinstance(path, str) and "://" not in path:
                yield Listing(client, key, path, joined(root, path), file, place)


def _local_entries(project: Project, file: str) -> Iterator[tuple[Entry, str]]:
    marketplace = _json(project, file)
    for index, fields in enumerate(as_list(marketplace.get("plugins"))):
        source = local_source(marketplace, fields)
        folder = None if source is None else joined(file.removesuffix(MARKETPLACE), source)
        if folder is not None and project.kind(folder) == "folder":
            yield Entry(file, f"/plugins/{index}", fields), folder and f"{folder}/"


def _implied_roots(project: Project, files: tuple[str, ...], configs: list[str], known: set[str]) -> Iterator[str]:
    """Claude Code needs no manifest. An `agents` or `commands` folder counts only if its files look the part."""
    for file in _named(configs, "hooks/hooks.json"):
        root, text = file.removesuffix("hooks/hooks.json"), text_or_nothing(project, file)
        for_claude = "CLAUDE_PLUGIN_ROOT" in text or not (root or '"version"' in text)
        if for_claude and root not in known and not name_of(root).startswith("."):
            yield root
    components = defaultdict(list)
    for file in files:
        if (match := _COMPONENT.fullmatch(file)) and match[1] not in known and not is_documentation(file):
            components[match[1]].append(file)
    for root, members in components.items():
        if any(_WRITTEN_FOR_CLAUDE.search(text_or_nothing(project, file)) for file in members):
            yield root
