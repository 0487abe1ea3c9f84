"""Paths and names: small helpers that discovery and the rules share. A folder is written with its final `/`."""

import posixpath
import re
from bisect import bisect_left
from collections.abc import Collection, Iterator
from itertools import takewhile

from shipworthy.core.errors import UnreadableError
from shipworthy.core.limits import ARTIFACT_BYTES
from shipworthy.core.project import Project
from shipworthy.core.secrets import mask_secrets

_LONGEST_SHOWN = 80
_LONGEST_NAME = 64
_SEPARATORS = str.maketrans("", "", "-_. ")
_DOCUMENTATION = re.compile(r"(?i)(?:readme|license|changelog|contributing|index|notes|todo)(?:[._-][\w-]+)?\.md|_.*")


def folder_of(path: str) -> str:
    return path[: path.rfind("/") + 1]


def name_of(path: str) -> str:
    return path.rstrip("/").rpartition("/")[2]


def folders_above(path: str) -> Iterator[str]:
    """Nearest first, ending with the project's own, `""`."""
    while path:
        path = folder_of(path.rstrip("/"))
        yield path


def files_under(files: tuple[str, ...], folder: str) -> Iterator[str]:
    """`files` is sorted."""
    rest = (files[index] for index in range(bisect_left(files, folder), len(files)))
    return takewhile(lambda file: file.startswith(folder), rest)


def joined(folder: str, path: str) -> str | None:
    """`path` as seen from `folder`, or None if it leaves the project."""
    full = posixpath.normpath(posixpath.join(folder, path))
    return None if full.partition("/")[0] in ("", "..") else "" if full == "." else full


def is_documentation(path: str) -> bool:
    return bool(_DOCUMENTATION.fullmatch(name_of(path)))


def text_or_nothing(project: Project, path: str) -> str:
    """For a file that is only consulted. Where it is an artifact itself, its being unreadable is reported as a skip."""
    try:
        return project.text(path, ARTIFACT_BYTES)
    except UnreadableError:
        return ""


def shown(value: object) -> str:
    """A target's value for a message. It is masked first, since a secret that is cut short is no longer recognised."""
    text = " ".join(mask_secrets(str(value)).split())
    return f"`{text if len(text) <= _LONGEST_SHOWN else text[: _LONGEST_SHOWN - 3] + '...'}`"


def squashed(name: str) -> str:
    return name.lower().translate(_SEPARATORS)


def near_miss(word: str, known: Collection[str]) -> str | None:
    """The known name that `word` differs from only in case, separators, a plural or one slip of the hand."""
    if word in known or len(word) > _LONGEST_NAME:
        return None
    plain = squashed(word)
    candidates = {squashed(name): name for name in sorted(known)}
    for spelling in (plain, f"{plain}s", plain.removesuffix("s")):
        if spelling in candidates:
            return candidates[spelling]
    return next((name for other, name in candidates.items() if len(other) > 4 and _one_slip(plain, other)), None)


def _one_slip(word: str, other: str) -> bool:
    same = len(posixpath.commonprefix([word, other]))
    word, other = word[same:], other[same:]
    swapped = word[:2] == other[:2][::-1] and word[2:] == other[2:]
    return swapped or word[1:] in (other, other[1:]) or word == other[1:]
