"""What Git knows: the last tags, and which files differ from a commit. Nothing here runs a repository's filters."""

import hashlib
from collections.abc import Iterable
from contextlib import suppress

from shipworthy.core.errors import ShipworthyError, UnreadableError
from shipworthy.core.git import checkout_root, decode_path, git
from shipworthy.core.project import Project

_LINK = b"120000"


def tags_of(project: Project) -> dict[str, str]:
    """The tags in the history of HEAD with their objects, newest first."""
    if project.revision or not checkout_root(project.root):
        return {}
    order = ("--sort=-version:refname", "--sort=-creatordate")
    with suppress(ShipworthyError):
        columns = "--format=%(refname:strip=2) %(objectname)"
        rows = git(project.root, "for-each-ref", "--merged=HEAD", *order, columns, "refs/tags")
        return {
            name: target for name, _, target in (row.partition(" ") for row in decode_path(rows).split("\n")) if name
        }
    return {}


def blobs_at(project: Project, revision: str) -> dict[str, str]:
    """The hash of each file under the project's folder at a revision. A link has an empty one."""

    def read() -> dict[str, str]:
        rows = (row.split(b"\t", 1) for row in git(project.root, "ls-tree", "-rz", revision).split(b"\0")[:-1])
        return {
            decode_path(path): "" if facts.startswith(_LINK) else facts.split()[2].decode()
            for facts, path in rows
            if b" blob " in facts
        }

    return project.memo(("blobs", revision), read)


def differing(project: Project, blobs: dict[str, str], files: Iterable[str]) -> list[str]:
    """Those of `files` that are new, gone or changed. A checkout that only changed the line ends is no change."""
    return [file for file in files if file not in blobs or (blobs[file] and not _is_blob(project, file, blobs[file]))]


def changed_since_head(project: Project, files: Iterable[str]) -> list[str]:
    if not checkout_root(project.root):
        raise ShipworthyError(
            "not_a_checkout", f"--changed compares with Git's HEAD, but {project.root} is not in Git."
        )
    has_commits = bool(git(project.root, "rev-list", "-n1", "--all"))
    return differing(project, blobs_at(project, "HEAD") if has_commits else {}, files)


def _is_blob(project: Project, file: str, expected: str) -> bool:
    try:
        content = project.read(file)
    except UnreadableError:
        return False
    algorithm = "sha1" if len(expected) == 40 else "sha256"
    return any(
        hashlib.new(algorithm, b"blob %d\0%b" % (len(form), form), usedforsecurity=False).hexdigest() == expected
        for form in (content, content.replace(b"\r\n", b"\n"))
    )
