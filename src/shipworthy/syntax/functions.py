"""Every function, method and closure of a source file, with the symbol and id that survive line shifts."""

import hashlib
from json.encoder import encode_basestring
from typing import NamedTuple

from tree_sitter import Node

from shipworthy.core.errors import UnreadableError
from shipworthy.core.limits import SYNTAX_DEPTH
from shipworthy.syntax.languages import Manifest, manifest_for
from shipworthy.syntax.parsing import SourceFile
from shipworthy.syntax.queries import Captures, capture

OUTLINE = ("functions", "containers")
_LONGEST_LABEL = 200


class Function(NamedTuple):
    node: Node  # in Python it starts at `def`, below the decorators
    symbol: str  # such as `Cart.size`, or `rank.lambda#2` for the second of its name
    id: str
    parent: int | None  # the index of the function around it

    @property
    def line(self) -> int:
        return self.node.start_point[0] + 1


class _Scope(NamedTuple):
    end_byte: int
    prefix: str
    function: int | None


def function_id(file: str, symbol: str) -> str:
    compact_json = f"[{encode_basestring(file)},{encode_basestring(symbol)}]"
    return hashlib.sha256(compact_json.encode(errors="replace")).hexdigest()[:20]


def functions_of(source: SourceFile) -> list[Function]:
    """In source order. Raises `UnreadableError` when they are nested past the depth limit."""
    manifest = manifest_for(source.path)
    return name_functions(source, manifest, capture(source.root, manifest, OUTLINE)) if manifest else []


def name_functions(source: SourceFile, manifest: Manifest, captures: Captures) -> list[Function]:
    """As `functions_of`, for a caller that has captured `OUTLINE` along with its own lists."""
    nodes = [(node, True) for node in captures["functions"] if _has_body(node, manifest)]
    nodes += [(node, False) for node in captures["containers"]]
    nodes.sort(key=lambda entry: (entry[0].start_byte, -entry[0].end_byte))
    functions: list[Function] = []
    seen: dict[str, int] = {}
    scopes = [_Scope(len(source.source) + 1, "", None)]
    for node, is_function in nodes:
        while scopes[-1].end_byte <= node.start_byte:
            scopes.pop()
        if len(scopes) > SYNTAX_DEPTH:
            raise too_deep(source.path)
        _, prefix, owner = scopes[-1]
        label = _label(source, manifest, node) if is_function else _scope_name(source, node)
        name = prefix + label[:_LONGEST_LABEL]
        if is_function:
            count = seen[name] = seen.get(name, 0) + 1
            name = name if count == 1 else f"{name}#{count}"
            functions.append(Function(node, name, function_id(source.path, name), owner))
            owner = len(functions) - 1
        scopes.append(_Scope(node.end_byte, f"{name}." if label else prefix, owner))
    return functions


def too_deep(path: str) -> UnreadableError:
    return UnreadableError(path, f"nested deeper than the limit of {SYNTAX_DEPTH:,} levels")


def _has_body(node: Node, manifest: Manifest) -> bool:
    return node.type not in manifest.need_body or node.child_by_field_name("body") is not None


def _label(source: SourceFile, manifest: Manifest, node: Node) -> str:
    if node.type in manifest.labels:
        return manifest.labels[node.type]
    if name := node.child_by_field_name("name"):
        return _receiver(source, node) + source.text(name)
    parent = node.parent or node
    name = parent.child_by_field_name(manifest.name_fields.get(parent.type, "name")) or parent.child_by_field_name(
        "key"
    )
    return source.text(name) if name else node.type.removesuffix("_declaration")


def _receiver(source: SourceFile, node: Node) -> str:
    """`*Store.` for a Go method."""
    receiver = node.child_by_field_name("receiver")
    types = [parameter.child_by_field_name("type") for parameter in receiver.named_children] if receiver else []
    return "".join(f"{source.text(written)}." for written in types if written)


def _scope_name(source: SourceFile, node: Node) -> str:
    name = node.child_by_field_name("name") or node.child_by_field_name("type")
    return source.text(name) if name else ""
