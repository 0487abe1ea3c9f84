"""The types of the fields in results. Whether a name or a schema is there at all is for rules of their own."""

from collections.abc import Iterator
from typing import Any, Literal

import msgspec
from msgspec import Struct

from shipworthy.core.json_values import as_list
from shipworthy.wire.protocol import PROMPTS, RESOURCES, TEMPLATES, TOOLS, Json, as_text, dig


class _Shape(Struct, rename="camel"):
    """A default makes a field optional. It does not let it be null."""


class _Named(_Shape):
    name: str = ""
    title: str = ""
    description: str = ""
    icons: list[Json] = []
    meta: Json = msgspec.field(default={}, name="_meta")


class _Implementation(_Named):
    version: str = ""
    website_url: str = ""


class _Changing(_Shape):
    list_changed: bool = False
    subscribe: bool = False


class _Capabilities(_Shape):
    tools: _Changing = msgspec.field(default_factory=_Changing)
    prompts: _Changing = msgspec.field(default_factory=_Changing)
    resources: _Changing = msgspec.field(default_factory=_Changing)
    logging: Json = {}
    completions: Json = {}
    experimental: Json = {}
    extensions: dict[str, Json] = {}


class _Discovery(_Shape):
    capabilities: _Capabilities
    instructions: str = ""


class _Handshake(_Discovery, kw_only=True):
    protocol_version: str
    server_info: _Implementation


class _Hints(_Shape):
    title: str = ""
    read_only_hint: bool = False
    destructive_hint: bool = False
    idempotent_hint: bool = False
    open_world_hint: bool = False


class _Tool(_Named):
    output_schema: Json = {}
    annotations: _Hints = msgspec.field(default_factory=_Hints)


class _Resource(_Named):
    mime_type: str = ""
    annotations: Json = {}


class _Argument(_Named):
    required: bool = False


class _Prompt(_Named):
    arguments: list[_Argument] = []


class _Page(_Shape):
    next_cursor: str = ""


class _Contents(_Shape):
    uri: str
    mime_type: str = ""
    text: str = ""
    blob: str = ""


class _Read(_Shape):
    contents: list[_Contents]


class _Block(_Shape):
    type: Literal["text", "image", "audio", "resource", "resource_link"]
    text: str = ""


class _PromptMessage(_Shape):
    role: Literal["user", "assistant"]
    content: _Block


class _PromptResult(_Shape):
    messages: list[_PromptMessage]


class _CallResult(_Shape):
    content: list[_Block]
    is_error: bool = False


_RESULTS: dict[str, type[_Shape]] = {
    "initialize": _Handshake,
    "server/discover": _Discovery,
    "resources/read": _Read,
    "prompts/get": _PromptResult,
    "tools/call": _CallResult,
}
_ENTRIES = {
    kind.method: (kind, shape)
    for kind, shape in ((TOOLS, _Tool), (RESOURCES, _Resource), (TEMPLATES, _Resource), (PROMPTS, _Prompt))
}


def shape_faults(method: str, result: Json) -> Iterator[tuple[str, str]]:
    """Each fault, with the name of the list entry that has it, if any. One entry does not hide the next."""
    if result.get("resultType", "complete") != "complete" or (
        method == "server/discover" and "resultType" not in result
    ):
        return
    if method in _RESULTS:
        yield from _faults("", result, _RESULTS[method])
    elif method in _ENTRIES:
        kind, shape = _ENTRIES[method]
        yield from _faults("", result, _Page)
        for number, entry in enumerate(as_list(result.get(kind.field)), 1):
            yield from _faults(as_text(dig(entry, kind.identity)) or f"{kind.noun} {number}", entry, shape)


def _faults(name: str, value: Any, shape: type[_Shape]) -> Iterator[tuple[str, str]]:
    try:
        msgspec.convert(value, shape)
    except msgspec.ValidationError as error:
        fault = str(error)[:200].replace(" - at `$.", " at `").replace("`str`", "`string`")
        yield name, fault[0].lower() + fault[1:]
    except UnicodeError:
        yield name, "a key or value holds half a surrogate pair"
