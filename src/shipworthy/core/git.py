"""The only place that runs Git."""

import os
from pathlib import Path

from shipworthy.core.errors import ShipworthyError

# A repository's own config can name programs for Git to run, and reading a project must run nothing.
_SAFE = ("-c", "core.fsmonitor=false", "-c", f"core.hooksPath={os.devnull}", "--no-optional-locks")
# Git sets these for its hooks, where they would redirect every command to the hook's repository.
_INHERITED = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_PREFIX")
_SECONDS = 120


def git(folder: Path, *arguments: str, stdin: bytes = b"") -> bytes:
    """Git's output. Commands that compare the work tree (`diff`, `status`) run the repository's filters: avoid them."""
    import subprocess

    environment = {name: value for name, value in os.environ.items() if name not in _INHERITED}
    command = ["git", *_SAFE, "-C", str(folder), *arguments]
    try:
        done = subprocess.run(command, input=stdin, capture_output=True, env=environment, timeout=_SECONDS)
    except (OSError, subprocess.TimeoutExpired) as error:
        raise ShipworthyError("git", f"Git could not be run: {error}") from error
    if done.returncode:
        raise ShipworthyError("git", f"`git {arguments[0]}` failed: {done.stderr.decode(errors='replace').strip()}")
    return done.stdout


def checkout_root(folder: Path) -> Path | None:
    """The top of the checkout that holds `folder`, found without starting a process."""
    return next((parent for parent in (folder, *folder.parents) if os.path.exists(parent / ".git")), None)


def commit_of(folder: Path, revision: str) -> str:
    try:
        return git(folder, "rev-parse", "--verify", "--end-of-options", f"{revision}^{{commit}}").decode().strip()
    except ShipworthyError as error:
        message = f"`{revision}` is not a commit here. In a shallow clone, fetch it first. ({error})"
        raise ShipworthyError("unknown_revision", message) from error


def decode_path(raw: bytes) -> str:
    """File names are read as UTF-8 in every locale, so that reports do not depend on it."""
    return raw.decode("utf-8", "surrogateescape")
