"""Models of what code reaches when it goes behind an SDK's methods: its table of tools, and a tool in that table."""

from __future__ import annotations

from typing import TYPE_CHECKING

from shipworthy.resolve.containers import pair
from shipworthy.resolve.operators import truth
from shipworthy.resolve.values import ABSENT, UNKNOWN, Builtin, Call, Function, Items, Member, Native, Value, plain

if TYPE_CHECKING:
    from shipworthy.extract.server import Registration, Server
    from shipworthy.resolve.machine import Machine

_FIELDS = {"parameters": "inputSchema", "output_schema": "outputSchema"}
_FIELDS |= {name: name for name in ("name", "title", "description", "annotations")}
_UPDATES = {"paramsSchema": "inputSchema", "outputSchema": "outputSchema"} | _FIELDS


class RegisteredTool(Native):
    """It gives the schemas themselves, so that code which trims them after registering is followed."""

    def __init__(self, tool: Registration) -> None:
        self._tool = tool

    def member(self, machine: Machine, name: str) -> Value:
        self._tool.conditional |= name in ("disable", "remove")
        if name in _FIELDS:
            value = self._tool.definition.get(_FIELDS[name])
            return machine.dialect.nothing if value is ABSENT else value
        if name == "update":
            return Builtin(self._update)
        return self._tool.handler if name == "fn" else Member(self, name)

    def assign(self, machine: Machine, name: str, value: Value) -> None:
        self._tool.conditional |= name == "enabled" and truth(machine, value) is not True
        if name in _FIELDS:
            machine.branches.write(self._tool.definition, _FIELDS[name], UNKNOWN if name == "annotations" else value)

    def _update(self, call: Call) -> None:
        changes = getattr(call.arg(0), "fields", _UPDATES)
        self._tool.definition.fields |= {_UPDATES[key]: UNKNOWN for key in changes if key in _UPDATES}
        self._tool.conditional |= "enabled" in changes


class ToolTable(Native):
    """Code that adds to it directly can make the server list anything."""

    def __init__(self, server: Server) -> None:
        self._server = server

    def index(self, machine: Machine, key: Value) -> Value:
        tool = next((tool for tool in reversed(self._server.tools) if tool.name == plain(key)), None)
        self._server.edits_listing |= tool is None
        return RegisteredTool(tool) if tool else UNKNOWN

    def assign(self, machine: Machine, name: str, value: Value) -> None:
        if value is ABSENT:
            self._server.remove(machine, name)
        elif not isinstance(value, Function) or "list_tools" in value.code.name:  # else a handler of another request
            self._server.add_gap(getattr(value, "origin", None) or self._server.origin)

    def member(self, machine: Machine, name: str) -> Value:
        server = self._server
        methods = {
            "get": lambda call: self.index(machine, call.arg(0)),
            "pop": lambda call: server.remove(machine, call.arg(0)),
            "keys": lambda call: Items(tool.name or UNKNOWN for tool in server.tools),
            "values": lambda call: Items(map(RegisteredTool, server.tools)),
            "items": lambda call: Items(pair(tool.name or UNKNOWN, RegisteredTool(tool)) for tool in server.tools),
            **dict.fromkeys(("update", "setdefault"), lambda call: server.add_gap(call.origin)),
        }
        return Builtin(methods[name]) if name in methods and machine.dialect.passes_self else self.index(machine, name)
