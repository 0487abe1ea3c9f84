"""Keeps a target's text from acting on whatever displays it."""

import re

from shipworthy.core.secrets import mask_secrets

_UNUSUAL = re.compile(r"[^\x20-\x7e]")


def printable(text: str) -> str:
    """One line that shows its control and invisible characters as escapes, with secrets masked."""
    return _UNUSUAL.sub(_shown, mask_secrets(text))


def _shown(character: re.Match[str]) -> str:
    return character[0] if character[0].isprintable() else character[0].encode("unicode_escape").decode()
