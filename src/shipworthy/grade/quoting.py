"""A definition's own words, fit to stand in a reason."""

from shipworthy.core.secrets import mask_secrets
from shipworthy.lint.wording import shortened, some_of


def quoted(text: str) -> str:
    return f"“{shortened(mask_secrets(text))}”"


def named(*names: str) -> str:
    return mask_secrets(some_of(names))
