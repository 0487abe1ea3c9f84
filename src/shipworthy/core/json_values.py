"""Values from a target, which cannot be trusted to have their shape. A wrong shape is for a rule to report."""

from typing import Any


def as_object(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []
