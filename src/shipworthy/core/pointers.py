"""JSON pointers (RFC 6901)."""

from collections.abc import Iterator


def child(pointer: str, *steps: str | int) -> str:
    for step in steps:
        pointer += "/" + str(step).replace("~", "~0").replace("/", "~1")
    return pointer


def steps_of(pointer: str) -> list[str]:
    return [step.replace("~1", "/").replace("~0", "~") for step in pointer.split("/")[1:]]


def lineage(pointer: str) -> Iterator[str]:
    """The pointer, then each of its ancestors up to the root, `""`."""
    while pointer:
        yield pointer
        pointer = pointer.rpartition("/")[0]
    yield ""
