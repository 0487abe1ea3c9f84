"""A target's regular expressions, which run only where they cannot backtrack far."""

import re
import warnings
from collections.abc import Callable

from shipworthy.resolve.operators import as_text
from shipworthy.resolve.text_models import derived
from shipworthy.resolve.values import HOLE, UNKNOWN, Call, Value, is_known_text

_LONGEST_PATTERN = 300
_LONGEST_SUBJECT = 2_000
_LONGEST_REPLACEMENT = 100
_MOST_GROUPS = 3


def _compiled(pattern: Value, flags: str, text: Value, call: Call) -> re.Pattern[str] | None:
    """One repetition at most, never of a group, on a short string: the work is then quadratic at worst."""
    if not (is_known_text(pattern) and is_known_text(text)):
        return None
    if len(pattern) > _LONGEST_PATTERN or len(text) > _LONGEST_SUBJECT:
        return None
    operators = re.sub(r"\\.|\[[^\]]*\]|(?<=\()\?(?:[:=!]|<[=!])", "a", pattern)
    repeats = len(re.findall(r"[*+?{]", operators))
    if repeats > 1 or operators.count("(") > _MOST_GROUPS or re.search(r"\)[*+{]", operators):
        return None
    call.machine.spend(len(text) * (1 + operators.count("|")) // (1 if repeats else 50))
    try:
        with warnings.catch_warnings(action="ignore"):
            return re.compile(f"(?{flags}){pattern}" if flags else pattern)
    except (re.error, OverflowError):
        return None


def matches(text: Value, pattern: Value, call: Call, flags: str = "") -> Value:
    compiled = _compiled(pattern, flags, text, call)
    return compiled.search(text) is not None if compiled else UNKNOWN


def replace_pattern(
    text: Value, pattern: Value, new: Value | Callable[..., Value], call: Call, count: int = 0, flags: str = ""
) -> Value:
    """`new` is a template in Python's spelling, or a function of the match and its groups."""

    def computed(match: re.Match[str]) -> str:
        return as_text(call.machine, new(match[0], *match.groups()))

    compiled = _compiled(pattern, flags, text, call)
    if not compiled or not (callable(new) or (is_known_text(new) and len(new) <= _LONGEST_REPLACEMENT)):
        return HOLE
    try:
        return derived(compiled.sub(computed if callable(new) else new, text, count=count), text, call)
    except (re.error, IndexError):
        return HOLE
