"""What a run is asked for, and which project a PATH belongs to."""

import os
from pathlib import Path

from msgspec import Struct

from shipworthy.core.config_files import LoadedConfig
from shipworthy.core.errors import ShipworthyError
from shipworthy.core.finding import Skip
from shipworthy.core.git import checkout_root, decode_path
from shipworthy.core.project import Project

_CLIENT_FOLDERS = (".claude", ".agents", ".codex", ".cursor", ".gemini", ".github", ".vscode")
_MANIFEST_FOLDERS = (".claude-plugin", ".codex-plugin", ".cursor-plugin")
_COMPONENTS = ("skills", "agents", "commands", "hooks", "rules", "prompts", "instructions", "memory", "projects")


class Request(Struct, frozen=True):
    within: str = ""  # a file or a folder of the project; empty for all of it
    changed: frozenset[str] | None = None
    fail_under: int | None = None
    tidy: bool = False  # also report the slips in Markdown that only `--fix` is meant to act on

    def wants(self, path: str) -> bool:
        is_inside = not self.within or path == self.within or path.startswith(f"{self.within}/")
        return is_inside and (self.changed is None or path in self.changed)


class _Corner(Project):
    """A project of which one file or folder is listed. What lies around that is a home or a temporary folder."""

    def __init__(self, root: Path, within: str, settings: LoadedConfig, revision: str | None) -> None:
        super().__init__(root, revision=revision, exclude=settings.config.exclude, config_folder=settings.folder)
        self._within = within

    def files(self) -> tuple[str, ...]:
        self._record(("files", ""))
        if self.kind(self._within) != "folder":
            return (self._within,)
        inner = Project(self.root / self._within, revision=self.revision)
        return tuple(f"{self._within}/{file}" for file in inner.files())

    def unlisted(self) -> list[Skip]:
        return []


def open_path(path: Path, settings: LoadedConfig, revision: str | None = None) -> tuple[Project, str]:
    """The project, and the part of it that `path` names.

    A file, or a folder inside a client's folder or a plugin, means what its place there says. It is therefore read
    from the folder that the client would start in.
    """
    if not os.path.exists(path):
        raise ShipworthyError("unreadable_target", f"`{path}` does not exist.")
    target = path.resolve() if path.is_dir() else path.absolute().parent.resolve() / path.name
    root = _anchor(target)
    within = "" if root == target else decode_path(os.fsencode(target.relative_to(root).as_posix()))
    is_whole = checkout_root(root) or any(os.path.isdir(root / name) for name in _MANIFEST_FOLDERS)
    if within and (not is_whole or root == Path(os.path.expanduser("~")).resolve()):
        return _Corner(root, within, settings, revision), within
    return Project(root, revision=revision, exclude=settings.config.exclude, config_folder=settings.folder), within


def is_own_root(folder: Path) -> bool:
    return _anchor(folder) == folder


def _anchor(target: Path) -> Path:
    is_folder, top = target.is_dir(), checkout_root(target)
    if is_folder and any(os.path.isdir(target / name) for name in (*_CLIENT_FOLDERS, *_MANIFEST_FOLDERS)):
        return target
    for place in (target, *target.parents):
        if place == top:
            break
        steps = target.relative_to(place).parts
        is_searched = not steps or steps[0] in _COMPONENTS or (not is_folder and len(steps) == 1)
        if place.name in (*_CLIENT_FOLDERS, *_MANIFEST_FOLDERS) and is_searched:
            return place.parent
        if place.name in _COMPONENTS and any(os.path.isdir(place.parent / name) for name in _MANIFEST_FOLDERS):
            return place.parent
    if not is_folder:
        return top or (target.parent.parent if target.name == "SKILL.md" else target.parent)
    return target.parent if target.name == "memory" and os.path.isfile(target / "MEMORY.md") else target
