"""A definition's own words, fit to stand in a reason."""

import re

from shipworthy.core.secrets import mask_secrets
from shipworthy.lint.wording import some_of

_LONGEST = 80
_LONG_WORD = re.compile(r"\S{20}")  # no credential is shorter, and most text has none


def masked(text: str) -> str:
    return mask_secrets(text) if _LONG_WORD.search(text) else text


def quoted(text: str) -> str:
    """Mask the text first: a secret that has been cut can no longer be recognised."""
    return f"“{text}”" if len(text) <= _LONGEST else f"“{text[: _LONGEST - 1]}…”"


def named(*names: str) -> str:
    return masked(some_of(names))
