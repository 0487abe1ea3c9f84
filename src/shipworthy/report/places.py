"""Findings name files from the target's root. People and CI services count from somewhere else."""

import os
import posixpath
from pathlib import Path

from shipworthy.core.git import checkout_root, decode_path
from shipworthy.core.outcome import Outcome


def from_here(outcome: Outcome, file: str) -> str:
    """The path from the working folder, which a terminal can open, if the target lies below that."""
    return _below(Path.cwd(), outcome.root, file)


def from_repository(outcome: Outcome, file: str) -> str:
    """The path from the top of the checkout, which is what code hosts match annotations by."""
    return _below((outcome.root and checkout_root(outcome.root)) or Path.cwd(), outcome.root, file)


def _below(base: Path, root: Path | None, file: str) -> str:
    if root is None or not root.is_relative_to(base):
        return file
    return posixpath.normpath(posixpath.join(decode_path(os.fsencode(root.relative_to(base).as_posix())), file))
