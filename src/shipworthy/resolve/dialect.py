"""What differs between languages once their code is lowered."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Protocol

from msgspec import Struct

from shipworthy.resolve import ir
from shipworthy.resolve.values import Call, Module, Record, Value

if TYPE_CHECKING:
    from shipworthy.resolve.machine import Machine
    from shipworthy.syntax.parsing import SourceFile

Method = Callable[[Value, Call], Value]


class Loader(Protocol):
    """Finds and runs one language's modules."""

    @property
    def has_class_hooks(self) -> bool:
        """Whether defining a subclass can run any of the project's code."""

    def run(self, path: str, *, as_main: bool = False) -> None:
        """Run the module that a file belongs to, unless it has been run."""

    def resolve(self, specifier: str, importer: SourceFile) -> Value:
        """The module, or an `External` if it is not in the project."""

    def preload(self, statement: ir.Preload, importer: SourceFile) -> None: ...

    def member(self, module: Module, name: str) -> Value: ...

    def names(self, module: Module) -> list[str]:
        """What it exports. A hole among them stands for any number of others."""


class Dialect(Struct, frozen=True, kw_only=True):
    name: str
    loader: Callable[[Machine], Loader]
    library: Mapping[str, Value]  # modelled functions and values, by dotted path
    methods: Mapping[str, Mapping[str, Method]] = {}  # of "text", "items", "mapping", "object" and "function"
    operators: Mapping[str, Callable[[Call], Value]] = {}
    words: Mapping[Value, str] = {}  # how `None`, `True` and the like read inside a string
    nothing: Value = None  # what a function gives when it returns nothing
    missing_member: Callable[[Machine, Record, str], Value]
    constructor: str = ""
    passes_self: bool = True  # a method's receiver is its first parameter
    empty_is_false: bool = False
