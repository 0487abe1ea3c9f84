"""What each language's SDK adapters offer the evaluator."""

import re
from typing import ClassVar

from shipworthy.extract.server import Discoveries, Server
from shipworthy.extract.sources import Sources
from shipworthy.extract.versions import Versions
from shipworthy.resolve.dialect import Dialect
from shipworthy.resolve.machine import Machine
from shipworthy.resolve.values import (
    UNKNOWN,
    Applied,
    Call,
    Class,
    External,
    Function,
    Member,
    Record,
    Unknown,
    Value,
    options_of,
    roots_of,
)

_SERVER_LIKE = re.compile(r"(?i)mcp|server|srv|\bapp\b")
_ADDS_TOOLS = re.compile(r"(?i)(register|add|setup|install|load|attach|mount)\w*(tool|plugin)|^register(_?all)?$")


class SdkModels:
    machine: Machine  # set once it is made, since it is made with these models
    dialect: ClassVar[Dialect]
    server_methods: ClassVar[frozenset[str]]  # a call of one of these on something that looks like a server
    sure_methods: ClassVar[frozenset[str]] = frozenset()  # those that only a server has

    def __init__(self, found: Discoveries, sources: Sources, versions: Versions) -> None:
        self.found, self.sources, self.versions = found, sources, versions
        self._strays: dict[tuple[str, str], Server] = {}

    def external(self, path: str) -> Value:
        """The model of a name from a library, or None."""

    def substitute(self, value: Class | Function | Record) -> Value:
        """The model of something that a bundler copied in from a library, or None."""

    def new_stray(self, call: Call, method: str) -> Server:
        raise NotImplementedError

    def unknown_call(self, callee: Unknown, call: Call) -> Value:
        name = callee.name if isinstance(callee, Member | External) else ""
        if name in self.server_methods and (server := self.receiver(callee, call, name)):
            return call.machine.call(server.member(call.machine, name), call)
        if _ADDS_TOOLS.search(name) or callee is UNKNOWN:
            for server in servers_among([*call.args, *call.kwargs.values()]):
                if name or _ADDS_TOOLS.search(call.origin.source.text(call.origin.node)[:200].partition("(")[0]):
                    server.add_gap(call.origin)
        return None

    def receiver(self, callee: Unknown, call: Call, method: str) -> Server | None:
        """The server behind a receiver that is unknown, if it looks like one."""
        chain = list(roots_of(callee))
        wrapped = [server for link in chain if isinstance(link, Applied) for server in servers_among(link.call.args)]
        if wrapped:  # such as `instrument(server).tool(...)`
            return wrapped[0]
        source = call.origin.source
        written = source.text(call.origin.node)[:200].partition(f".{method}")[0]
        is_untraced = not isinstance(chain[-1], External) and source.path in self.sources.naming_sdk
        is_server = is_untraced or method in self.sure_methods or _SERVER_LIKE.search(written)
        return self.stray(call, method) if is_server else None

    def stray(self, call: Call, method: str) -> Server:
        key = (call.origin.source.path, method)
        if key not in self._strays:
            self._strays[key] = self.new_stray(call, method)
        return self._strays[key]


def servers_among(values: list[Value]) -> list[Server]:
    options = [option for value in values for option in options_of(value)]
    natives = [option.native if isinstance(option, Record) else option for option in options]
    return [native for native in natives if isinstance(native, Server)]
