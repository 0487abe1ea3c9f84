"""Finds a manifest's nodes with one tree-sitter query, which is many times faster than walking the tree in Python."""

from functools import cache

from tree_sitter import Node, Query, QueryCursor, QueryError

from shipworthy.core.errors import ShipworthyError
from shipworthy.syntax.languages import Manifest

Captures = dict[str, list[Node]]  # by the name of the manifest's list; each in no particular order


def capture(root: Node, manifest: Manifest, lists: tuple[str, ...]) -> Captures:
    """The nodes under `root` that the named lists of the manifest match, less those that are `uncounted`."""
    found = QueryCursor(compiled(manifest, lists)).captures(root)
    if uncounted := {node.id for node in found.get("uncounted", ())}:
        return {name: [node for node in found.get(name, ()) if node.id not in uncounted] for name in lists}
    return {name: found.get(name, []) for name in lists}


@cache
def compiled(manifest: Manifest, lists: tuple[str, ...]) -> Query:
    patterns = [_pattern(entry, name) for name in (*lists, "uncounted") for entry in getattr(manifest, name)]
    try:
        return Query(manifest.language(), "\n".join(patterns))
    except QueryError as error:
        message = f"The manifest of language `{manifest.id}` does not fit its grammar: {error}"
        raise ShipworthyError("bad_language_pack", message) from error


def _pattern(entry: str, name: str) -> str:
    if "@this" in entry:
        return entry.replace("@this", f"@{name}")
    return f"({entry}) @{name}" if entry.isidentifier() else f"{entry} @{name}"
