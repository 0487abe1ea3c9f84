"""Models of the official Go SDK and of mark3labs/mcp-go."""

import re
from functools import cached_property, partial

from shipworthy.extract.go import mcp_go
from shipworthy.extract.go.schemas import SCHEMA, Inference, as_json
from shipworthy.extract.models import SdkModels, servers_among
from shipworthy.extract.server import Registration, Server, about, pick
from shipworthy.resolve import ir
from shipworthy.resolve.containers import items_of, pair, record_of
from shipworthy.resolve.go.dialect import GO
from shipworthy.resolve.machine import Machine
from shipworthy.resolve.values import (
    ABSENT,
    MOST_OPTIONS,
    UNKNOWN,
    Applied,
    Builtin,
    Call,
    Class,
    External,
    Function,
    Items,
    Native,
    Record,
    Value,
    is_nothing,
    join,
    options_of,
)

_OFFICIAL = "github.com/modelcontextprotocol/go-sdk/"
_MCP_GO = "github.com/mark3labs/mcp-go/"
_TEXTS = {"Name": "name", "Title": "title", "Description": "description"}
_HINTS = {
    name: name[0].lower() + name[1:]
    for name in ("Title", "ReadOnlyHint", "DestructiveHint", "IdempotentHint", "OpenWorldHint")
}
_POINTER_HELPER = re.compile(
    r"\.(?:Ptr|ToPtr|ToBoolPtr)$|/(?:ptr|pointer|proto|aws|github)\.(?:To|Bool|String|Int\d*|Float64)$"
)


def _definition(machine: Machine, tool: Value, *, is_official: bool) -> Record:
    fields, definition = record_of(machine, tool), pick(machine, tool, _TEXTS)
    definition.fields = {key: ABSENT if text == "" else text for key, text in definition.fields.items()}
    for name, key in (("InputSchema", "inputSchema"), ("OutputSchema", "outputSchema")):
        raw = fields.fields.get(f"Raw{name}")
        schema = fields.get(name) if is_nothing(raw) else raw
        definition.fields[key] = ABSENT if is_nothing(schema) else as_json(machine, schema)
        if not is_official and is_nothing(raw) and isinstance(written := definition.fields[key], Record):
            written.fields = {"properties": Record(), "required": Items()} | written.fields
    hints = fields.get("Annotations")
    if any(isinstance(option, Record) for option in options_of(hints)):
        hints = pick(machine, hints, _HINTS)
        for hint in ("readOnlyHint", "idempotentHint") if is_official else ():
            hints.fields.setdefault(hint, False)  # not pointers, so always written
        hints.fields |= {"title": ABSENT} if hints.get("title") == "" else {}
    definition.fields["annotations"] = hints if not is_nothing(hints) else ABSENT if is_official else Record()
    return definition


def _typed_handler(machine: Machine, handler: Function) -> Function:
    """A generic wrapper's own types are type parameters: the real ones are those of the handler that it wraps."""
    for _ in range(MOST_OPTIONS):
        parameters = handler.code.parameters()
        written = parameters[-1].annotation if parameters else None
        is_parameter = isinstance(written, ir.Name) and isinstance(machine.evaluate(written, handler.scope), External)
        if not is_parameter or handler.captured is None:
            break
        handler = handler.captured
    return handler


def _handler_types(machine: Machine, handler: Value) -> tuple[Value, Value]:
    """`In` and `Out` of `func(ctx, request, In) (result, Out, error)`."""
    if not isinstance(handler, Function):
        return UNKNOWN, UNKNOWN
    handler = _typed_handler(machine, handler)
    parameters, returns = handler.code.parameters(), handler.code.returns()
    written = parameters[-1].annotation if parameters else None
    results = machine.evaluate(returns, handler.scope).items if returns else []
    return machine.evaluate(written, handler.scope) if written else UNKNOWN, results[1] if len(
        results
    ) == 3 else UNKNOWN


class GoServer(Server):
    is_official = True

    def on_AddTool(self, call: Call, *, infers: bool = False) -> None:
        def add(tool: Value) -> None:
            machine, handler = call.machine, call.arg(1)
            definition = _definition(machine, tool, is_official=self.is_official)
            for key, go_type in zip(("inputSchema", "outputSchema"), _handler_types(machine, handler), strict=True):
                if infers and definition.get(key) is ABSENT:
                    definition.fields[key] = _inferred(machine, go_type, is_input=key == "inputSchema")
            self.register(machine, Registration(definition, definition.origin or call.origin, handler))

        self.register_all(call, Items([call.arg(0)]), add)

    def on_AddTools(self, call: Call) -> None:
        def add(each: Value) -> None:
            named = (call.machine.member(each, name) for name in ("Tool", "Handler"))
            self.on_AddTool(call.with_args(*(each.items if isinstance(each, Items) else named)))

        self.register_all(call, Items(call.args, open=call.more), add)

    on_SetTools = on_AddTools

    def on_RemoveTools(self, call: Call) -> None:
        for name in items_of(call.machine, Items([*call.args, *[UNKNOWN] * call.more])).items:
            self.remove(call.machine, name)

    on_DeleteTools = on_RemoveTools


def _inferred(machine: Machine, go_type: Value, *, is_input: bool) -> Value:
    if getattr(go_type, "kind", "") == "any":
        return Record({"type": "object"}) if is_input else ABSENT
    schema = Inference(machine).of(go_type, is_root=True)
    return UNKNOWN if schema.open else as_json(machine, schema)


class Models(SdkModels):
    dialect = GO
    server_methods = frozenset({"AddTool", "AddTools", "SetTools"})

    def external(self, path: str) -> Value:
        name = path.rpartition(".")[2]
        if _POINTER_HELPER.search(path):
            return mcp_go.Generic(lambda _, call: call.arg(0))
        if path.endswith("/jsonschema.Schema") and "invopop" not in path:
            return SCHEMA
        if path.endswith("/jsonschema.For"):
            return mcp_go.Generic(lambda go_type, call: pair(Inference(call.machine).of(go_type, is_root=True), None))
        if path.startswith(_OFFICIAL):
            if name == "NewServer":
                return Builtin(partial(self._server, is_official=True))
            return mcp_go.Generic(lambda _, call: self._add_typed_tool(call)) if name == "AddTool" else None
        return self._mcp_go.get(name) if path.startswith(_MCP_GO) else None

    @cached_property
    def _mcp_go(self) -> dict[str, Native]:
        def uses_tag_options(call: Call) -> bool:
            return (self.versions.of("mcp-go", call.origin.source.path) or (1, 0)) < (0, 46)

        return mcp_go.builders(uses_tag_options) | {
            "NewMCPServer": Builtin(partial(self._server, is_official=False)),
            "NewTool": Builtin(lambda call: self._declared(call.machine, mcp_go.new_tool(call))),
            "NewToolWithRawSchema": Builtin(lambda call: self._declared(call.machine, mcp_go.new_raw_tool(call))),
            **dict.fromkeys(
                ("NewTypedToolHandler", "NewStructuredToolHandler"), mcp_go.Generic(lambda _, call: call.arg(0))
            ),
        }

    def substitute(self, value: Class | Function | Record) -> Value:
        path = getattr(value.cls, "path", "") if isinstance(value, Record) else ""
        if isinstance(value, Record) and path.endswith("/mcp.Tool"):
            self._declared(self.machine, value)

    def _declared(self, machine: Machine, tool: Record) -> Record:
        if tool.origin:
            definition = _definition(machine, tool, is_official=tool.cls.path.startswith(_OFFICIAL))
            # The declaration may not be all that its server was given.
            definition.fields |= {"inputSchema": UNKNOWN} if definition.get("inputSchema") is ABSENT else {}
            self.found.declared.append(Registration(definition, tool.origin))
        return tool

    def new_stray(self, call: Call, method: str) -> Server:
        is_official = any(_OFFICIAL in self.sources.texts[path] for path in self.sources.naming_sdk)
        is_official &= _MCP_GO not in self.sources.texts.get(call.origin.source.path, "")
        return self._server(call.with_args(UNKNOWN, UNKNOWN), is_official=is_official, stray=True)

    def _server(self, call: Call, *, is_official: bool, stray: bool = False) -> Server:
        if is_official:
            info, options = (record_of(call.machine, call.arg(position)) for position in (0, 1))
            facts = about(info.get("Name"), info.get("Version"), options.get("Instructions"), call.origin)
        else:
            given = [
                o.call.arg(0)
                for o in call.args
                if isinstance(o, Applied) and getattr(o.callee, "name", "") == "WithInstructions"
            ]
            facts = about(call.arg(0), call.arg(1), join(given) if given or call.more else ABSENT, call.origin)
        server = GoServer(self.found, call.origin, facts, stray=stray)
        server.is_official, server.sdk = is_official, "go-sdk" if is_official else "mcp-go"
        return server

    def _add_typed_tool(self, call: Call) -> None:
        for server in servers_among([call.arg(0)]) or [self.stray(call, "AddTool")]:
            if isinstance(server, GoServer):
                server.on_AddTool(call.with_args(*call.args[1:]), infers=True)
