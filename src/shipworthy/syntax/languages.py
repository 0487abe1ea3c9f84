"""A language is a data manifest: its file suffixes, its grammar, and which syntax nodes are functions and branches."""

from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import msgspec
from msgspec import Meta, Struct, field

from shipworthy.core.errors import UnreadableError
from shipworthy.core.limits import MIB
from shipworthy.core.project import Project

if TYPE_CHECKING:
    from tree_sitter import Language

    from shipworthy.syntax.parsing import SourceFile

# Each is a node type, or a tree-sitter query pattern in which `@this` marks the node meant (by default the outermost).
Patterns = tuple[str, ...]
Suffix = Annotated[str, Meta(pattern=r"^\.[A-Za-z0-9_+-]+$")]


class Linter(Struct, frozen=True, forbid_unknown_fields=True):
    name: str
    command: Annotated[tuple[str, ...], Meta(min_length=1)]


class Manifest(Struct, frozen=True, eq=False, kw_only=True, forbid_unknown_fields=True):
    version: Literal[1] = 1
    id: Annotated[str, Meta(pattern=r"^[a-z][a-z0-9-]*$")]
    extensions: Annotated[tuple[Suffix, ...], Meta(min_length=1)]
    grammar: str  # `package:function`; in a user's pack also `path/to/library:function`
    # A user's pack pins its grammar's native code.
    size: Annotated[int, Meta(gt=0, le=32 * MIB)] | None = field(default=None, name="bytes")
    sha256: Annotated[str, Meta(pattern=r"^[0-9A-Fa-f]{64}$")] | None = None
    functions: Annotated[Patterns, Meta(min_length=1)]
    containers: Patterns = ()  # give their name to the symbols inside them
    controls: Patterns = ()  # add a path and a level
    decisions: Patterns = ()  # add a path
    nesting: Patterns = ()  # add a level
    chained: Patterns = ()  # controls that stay at the level of the one they continue, such as `else if`
    uncounted: Patterns = ()  # exceptions to the lists above, such as a default arm
    calls: Patterns = ()  # the name in `name(...)`, `value.name(...)` or `other(name)`
    imports: Patterns = ()
    need_body: tuple[str, ...] = ()  # node types that only declare a function when they have no `body`
    labels: dict[str, str] = {}  # node type -> the name of every function of that type
    name_fields: dict[str, str] = {}  # node type -> its field that names a function, where not `name` or `key`
    declarations_run: bool = False  # a function's first lines are executed when it is defined, as in Python
    # Valid syntax that the grammar rejects: a regular expression -> what to parse in place of its first group,
    # which is no longer than that group and is padded with spaces.
    stand_ins: dict[str, str] = {}
    linter: Linter | None = None

    def language(self) -> "Language":
        from shipworthy.syntax.native import verified_grammar
        from shipworthy.syntax.parsing import grammar

        return verified_grammar(self.grammar, self.size, self.sha256) if self.sha256 else grammar(self.grammar)


@cache
def built_in_manifests() -> tuple[Manifest, ...]:
    files = sorted(Path(__file__).with_name("manifests").glob("*.json"))
    return tuple(msgspec.json.decode(file.read_bytes(), type=Manifest) for file in files)


def suffix_of(path: str) -> str:
    _, dot, ending = path.rpartition(".")
    return f".{ending.lower()}" if dot and "/" not in ending else ""


def manifest_for(path: str) -> Manifest | None:
    """The built-in language of a file."""
    return _by_suffix().get(suffix_of(path))


def parse_source(project: Project, path: str, manifest: Manifest | None = None) -> "SourceFile":
    """A file parsed once, by default as its built-in language. Raises `UnreadableError`."""
    from shipworthy.syntax.damage import parse_leniently

    if (language := manifest or manifest_for(path)) is None:
        raise UnreadableError(path, "not in a supported language")
    return project.memo(("syntax", path, language), lambda: parse_leniently(path, project.text(path), language))


@cache
def _by_suffix() -> dict[str, Manifest]:
    return {suffix: manifest for manifest in built_in_manifests() for suffix in manifest.extensions}
