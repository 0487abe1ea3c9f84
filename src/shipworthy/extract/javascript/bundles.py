"""Recognises, by their shape, the SDK's classes and zod's functions inside a compiled bundle."""

import re

from shipworthy.resolve import ir
from shipworthy.resolve.values import Class, Function, Record

_CLASSES = {
    "McpServer": {"registerTool", "setToolRequestHandlers"},
    "McpServer before registerTool": {"tool", "setToolRequestHandlers"},
    "Server": {"assertCapabilityForMethod", "getClientCapabilities"},
    "FastMCP": {"addTool", "addPrompt", "addResourceTemplate", "start"},
    "inert": {"setupToolHandlers", "setupPromptHandlers"},  # the session that fastmcp makes for each client
}
_ZOD_CLASS = re.compile(
    rb"\bZod(String|Number|Boolean|Object|Array|Enum|Literal|Union|Record|Any|Unknown|Optional)\d*\b"
)
_LONGEST_ZOD_FUNCTION = 600


def library_class(cls: Class) -> str | None:
    """The name of the SDK class that this is a copy of."""
    node, source = cls.code.node, cls.scope.source.source
    if not any(
        source.find(mark, node.start_byte, node.end_byte) >= 0
        for mark in (b"ToolRequestH", b"assertCap", b"addTool", b"setupToolH")
    ):
        return None
    methods = {getattr(each.target, "name", "") for each in cls.code.body() if isinstance(each, ir.Assign)}
    return next((name.split()[0] for name, needed in _CLASSES.items() if needed <= methods), None)


def zod_function(function: Function) -> str | None:
    """The name of the zod 4 function that this is a copy of: tree shaking leaves no `z` to reach them through."""
    node = function.code.node
    if node.type != "function_declaration" or node.end_byte - node.start_byte > _LONGEST_ZOD_FUNCTION:
        return None
    match = _ZOD_CLASS.search(function.scope.source.source, node.start_byte, node.end_byte)
    kind = match[1].decode().lower() if match else None
    return (
        kind
        if kind == function.code.name.strip("_0123456789") and b"$ZodType" in function.scope.source.source
        else None
    )


def zod_major(namespace: Record) -> int | None:
    """The release of zod, if this object is what a bundler made of its exports."""
    if "ZodString" not in namespace.fields or "object" not in namespace.fields:
        return None
    return 4 if "toJSONSchema" in namespace.fields or "looseObject" in namespace.fields else 3
