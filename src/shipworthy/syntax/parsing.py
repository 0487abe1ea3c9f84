"""Parses source with tree-sitter, within a time budget."""

import time
from functools import cache
from importlib import import_module

from tree_sitter import Language, Node, Parser

from shipworthy.core.errors import UnreadableError
from shipworthy.core.finding import Location
from shipworthy.core.limits import PARSE_SECONDS

_CHUNK = 2**15


class SourceFile:
    def __init__(self, path: str, source: bytes, root: Node) -> None:
        self.path = path
        self.source = source  # UTF-8 with `\n` line ends, which is what the nodes' offsets count in
        self.root = root
        self._is_ascii = source.isascii()

    def text(self, node: Node) -> str:
        return self.source[node.start_byte : node.end_byte].decode(errors="replace")

    def locate(self, node: Node) -> Location:
        (row, column), (end_row, end_column) = node.start_point, node.end_point
        if not self._is_ascii:
            column = len(self.source[node.start_byte - column : node.start_byte].decode(errors="replace"))
            end_column = len(self.source[node.end_byte - end_column : node.end_byte].decode(errors="replace"))
        return Location(self.path, row + 1, column + 1, end_row + 1, end_column + 1)


@cache
def grammar(name: str) -> Language:
    """A grammar from an installed package, named as `module:function`."""
    module, _, function = name.partition(":")
    return Language(getattr(import_module(module), function)())


def parse_text(path: str, text: str, language: Language) -> SourceFile:
    source = text.encode(errors="replace")
    deadline = time.thread_time() + PARSE_SECONDS
    parsing, late = True, False

    # Size alone does not bound the cost, so the input is made to end when the time is up.
    def read(offset: int, _point: object) -> bytes:
        nonlocal late
        late = parsing and time.thread_time() > deadline
        return b"" if late else source[offset : offset + _CHUNK]

    tree = Parser(language).parse(read)
    parsing = False  # the tree calls `read` again for the text of its nodes
    if late:
        raise UnreadableError(path, f"took longer than the limit of {PARSE_SECONDS:g} s to parse")
    return SourceFile(path, source, tree.root_node)
