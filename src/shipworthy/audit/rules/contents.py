"""What reading a resource, or getting a prompt, gives."""

import re
from collections.abc import Iterator
from typing import Any

from shipworthy.audit.checks import audit_rule
from shipworthy.audit.evidence import Evidence
from shipworthy.audit.rules._entries import is_media_type
from shipworthy.audit.rules._replies import some
from shipworthy.core.json_values import as_list
from shipworthy.core.rules import Hit
from shipworthy.wire.protocol import as_text, dig


def _is_base64(value: Any) -> bool:
    if not isinstance(value, str):
        return False
    data = value.replace("\n", "").replace("\r", "")
    return len(data) % 4 == 0 and re.fullmatch(r"[A-Za-z0-9+/]*={0,2}", data) is not None


def _contents_faults(contents: Any) -> Iterator[str]:
    blob = dig(contents, "blob")
    if blob is None and dig(contents, "text") is None:
        yield "neither `text` nor `blob`"
    elif blob is not None and not _is_base64(blob):
        yield "a `blob` that is not Base64"


def _block_faults(block: Any) -> Iterator[str]:
    kind = dig(block, "type")
    if kind in ("image", "audio", "resource"):
        holder = block.get("resource") if kind == "resource" else block
        if not is_media_type(dig(holder, "mimeType")):
            yield f"{kind} content without a valid MIME type in `mimeType`"
        if kind == "resource":
            yield from _contents_faults(holder)
        elif not _is_base64(block.get("data")):
            yield f"{kind} `data` that is not Base64"


@audit_rule("resources", "MEDIUM")
def resources_contents_valid(evidence: Evidence) -> Iterator[Hit]:
    """A resource's content is text, or binary data in Base64.

    Why: Clients reject the resource, or show garbage.
    Fix: Put text in `text`, and bytes in `blob` as plain Base64 without a `data:` prefix.
    Bad: read_0: result {"contents": [{"uri": "tides://chart", "blob": "data:image/png;base64,AAAA"}]}
    Good: read_0: result {"contents": [{"uri": "tides://chart", "blob": "AAAA"}]}
    Source: MCP 2025-11-25, Resources, Security Considerations
    """
    for got in some([got for got in evidence.probes_named("read_").values() if got.result is not None]):
        uri = as_text(dig(got.request, "params", "uri"))[:200]
        for contents in as_list(dig(got.result, "contents")):
            yield from (Hit(f"Reading `{uri}` gives {fault}.", subject=uri) for fault in _contents_faults(contents))


@audit_rule("prompts", "MEDIUM")
def prompts_contents_valid(evidence: Evidence) -> Iterator[Hit]:
    """A prompt's images, audio and embedded resources have a MIME type, and Base64 data.

    Why: Clients reject the prompt, or cannot pass its content to the model.
    Fix: Set `mimeType`, and encode bytes as plain Base64.
    Bad: prompt_0: result {"messages": [{"content": {"type": "image", "data": "AAAA"}}]}
    Good: prompt_0: result {"messages": [{"content": {"type": "image", "data": "AAAA", "mimeType": "image/png"}}]}
    Source: MCP 2025-11-25, Prompts, Data Types
    """
    for got in some([got for got in evidence.probes_named("prompt_").values() if got.result is not None]):
        name = as_text(dig(got.request, "params", "name"))[:200]
        for message in as_list(dig(got.result, "messages")):
            for fault in _block_faults(dig(message, "content")):
                yield Hit(f"The prompt `{name}` has {fault}.", subject=name)
