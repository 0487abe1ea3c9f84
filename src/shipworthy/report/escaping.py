"""Keeps a target's text from acting on whatever displays it."""

import re

from shipworthy.core.secrets import mask_secrets

_UNUSUAL = re.compile(r"[^\x20-\x7e]")


def printable(text: str) -> str:
    """One line that shows its control and invisible characters as escapes, with secrets masked."""
    # GitHub's and Azure's runners obey `##[command]` and `##vso[command]` anywhere in a line of a log.
    return _UNUSUAL.sub(_shown, mask_secrets(text)).replace("##[", r"##\x5b").replace("##vso[", r"##vso\x5b")


def no_command(line: str) -> str:
    """GitHub's runner also obeys a line that starts with `::`, however far it is indented."""
    return line.replace("::", r"\x3a:", 1) if line.lstrip().startswith("::") else line


def _shown(character: re.Match[str]) -> str:
    return character[0] if character[0].isprintable() else character[0].encode("unicode_escape").decode()
