"""Tests that resources, templates and prompts have in common."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from datetime import datetime
from typing import Any
from urllib.parse import urlsplit

from shipworthy.audit.evidence import Evidence
from shipworthy.core.json_values import as_list
from shipworthy.core.rules import Hit
from shipworthy.lint.rules.definitions import icon_problem
from shipworthy.wire.protocol import ListKind, as_text, dig
from shipworthy.wire.transcript import excerpt

Faults = Callable[[Any], Iterable[str]]  # of one entry; each completes "The resource ..."

_TOKEN = r"[\w!#$%&'*+.^`|~-]+"
_MEDIA_TYPE = re.compile(rf'{_TOKEN}/{_TOKEN}(?:\s*;\s*{_TOKEN}=(?:{_TOKEN}|"(?:[^"\\]|\\.)*"))*', re.ASCII)
_URI = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*:(?:[\w.~:/?#\[\]@!$&'()*+,;=-]|%[0-9A-Fa-f]{2})*+", re.ASCII)


def each(evidence: Evidence, kind: ListKind, faults: Faults) -> Iterator[Hit]:
    for number, entry in enumerate(evidence.entries(kind), 1):
        for fault in faults(entry):
            name = as_text(dig(entry, kind.identity))[:200]
            yield Hit(f"The {kind.noun} {f'`{name}`' if name else f'number {number}'} {fault}.", subject=name or None)


def lacking(key: str) -> Faults:
    return lambda entry: [] if as_text(dig(entry, key)).strip() else [f"has no `{key}`"]


def duplicates(evidence: Evidence, kind: ListKind) -> Iterator[Hit]:
    for name, count in Counter(as_text(dig(entry, kind.identity)) for entry in evidence.entries(kind)).items():
        if name and count > 1:
            yield Hit(f"The {kind.noun} `{name[:200]}` is listed {count} times.", subject=name[:200])
    evidence.require_whole(kind)


def is_uri(value: Any) -> bool:
    try:
        parts = urlsplit(as_text(value))
    except ValueError:
        return False
    return _URI.fullmatch(as_text(value)) is not None and (parts.scheme not in ("http", "https") or bool(parts.netloc))


def is_media_type(value: Any) -> bool:
    return _MEDIA_TYPE.fullmatch(as_text(value)) is not None


def media_type_faults(entry: Any) -> Iterator[str]:
    if (media_type := dig(entry, "mimeType")) is not None and not is_media_type(media_type):
        yield f"has the `mimeType` {excerpt(media_type)}, which is not of the form type/subtype"


def annotation_faults(entry: Any) -> Iterator[str]:
    tests: dict[str, Callable[[Any], bool]] = {
        "audience": lambda roles: isinstance(roles, list) and all(role in ("user", "assistant") for role in roles),
        "priority": lambda priority: type(priority) in (int, float) and 0 <= priority <= 1,
        "lastModified": _is_timestamp,
    }
    for key, is_valid in tests.items():
        if (value := dig(entry, "annotations", key)) is not None and not is_valid(value):
            yield f"has the invalid `annotations.{key}` {excerpt(value)}"


def _is_timestamp(value: Any) -> bool:
    try:
        return datetime.fromisoformat(as_text(value)) is not None
    except ValueError:
        return False


def icon_faults(entry: Any) -> Iterator[str]:
    return (f"has an icon that {problem}" for problem in map(icon_problem, as_list(dig(entry, "icons"))) if problem)
