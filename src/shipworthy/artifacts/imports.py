"""The `@path` imports of an instruction file."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from shipworthy.artifacts.clients import CLAUDE, clients
from shipworthy.artifacts.markdown import Markdown
from shipworthy.artifacts.model import Artifact
from shipworthy.artifacts.names import folder_of, joined, text_or_nothing

_IMPORT = re.compile(r"(?<![^\s*_(])@((?:[\w.~/-]|\\ ){1,300}+)")
# A handle, a package scope or a decorator also follows an `@`, but does not end like a file.
_PATH_SHAPED = re.compile(r"\.\.?/.+|.*\.(?:mdx?|txt|rst|json|ya?ml|toml)|[^/]+/.+\.[a-z]{1,4}")
_IMPORTING = (CLAUDE, "gemini-cli")


class Import(NamedTuple):
    written: str
    path: str
    start: int
    end: int


def imports_in(file: str, markdown: Markdown) -> Iterator[Import]:
    """Those that stay inside the project."""
    for match in _IMPORT.finditer(markdown.prose):
        written = match[1].rstrip("._-").replace("\\ ", " ")
        if not written.startswith("~") and (path := joined(folder_of(file), written)):
            yield Import(written, path, match.start(), match.start(1) + len(written))


def is_path_shaped(written: str) -> bool:
    return bool(_PATH_SHAPED.fullmatch(written))


def follows_imports(artifact: Artifact) -> bool:
    return artifact.format.syntax == "text" and any(reader.client.id in _IMPORTING for reader in artifact.meant_for)


def imported_texts(artifact: Artifact) -> dict[str, Markdown]:
    """The file itself, then each file that it imports, once."""
    return artifact.derived(_follow)


def _follow(artifact: Artifact) -> dict[str, Markdown]:
    project = artifact.project
    texts = latest = {artifact.file: artifact.markdown}
    for _ in range(clients()[CLAUDE].limits["import_hops"] * follows_imports(artifact)):
        paths = dict.fromkeys(each.path for file, text in latest.items() for each in imports_in(file, text))
        new = (path for path in paths if path not in texts and project.is_file(path))
        latest = {path: Markdown(text_or_nothing(project, path), 0) for path in new}
        texts = texts | latest
    return texts
