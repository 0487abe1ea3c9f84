"""The two wire formats: OpenAI's chat completions, which most servers also speak, and Anthropic's messages."""

import re
from typing import Any, NamedTuple
from urllib.parse import urlsplit

import msgspec
from msgspec import Struct

from shipworthy.llm.endpoint import Endpoint

Message = dict[str, str]

_ANTHROPIC_VERSION = "2023-06-01"
_ANTHROPIC_MAX_TOKENS = 8192  # that API has no default
# What we ask for but can do without, and the words by which a server's refusal names each. Tried in this order.
EXTRAS = {
    "temperature": re.compile(r"temperature", re.IGNORECASE),
    "schema": re.compile(r"response.format|output.config|schema|structured.output|grammar", re.IGNORECASE),
    "json": re.compile(r"response.format|json.object|json.mode", re.IGNORECASE),
}


class Request(NamedTuple):
    url: str
    headers: dict[str, str]
    body: dict[str, Any]


class Reply(NamedTuple):
    text: str
    cut_off: bool
    refused: bool


class _Block(Struct):
    type: str = "text"
    text: str = ""


class _ChatMessage(Struct):
    content: str | list[_Block] | None = None
    refusal: str | None = None


class _Choice(Struct):
    message: _ChatMessage
    finish_reason: str | None = None


class _Completion(Struct):
    choices: list[_Choice]


class _AnthropicMessage(Struct):
    content: list[_Block]
    stop_reason: str | None = None


def request_for(
    endpoint: Endpoint, instructions: str, messages: list[Message], schema: dict[str, Any], extras: frozenset[str]
) -> Request:
    build = _anthropic_request if endpoint.api == "anthropic" else _openai_request
    path, headers, body = build(endpoint, instructions, messages, schema, extras)
    base = urlsplit(endpoint.base_url)
    root = base.path.rstrip("/").removesuffix(path)
    root = root.removesuffix("/v1") if path.startswith("/v1") else root
    # An override of null takes a field out.
    body = {key: value for key, value in {**body, **endpoint.overrides}.items() if value is not None}
    return Request(base._replace(path=root + path, fragment="").geturl(), headers, body)


def _openai_request(
    endpoint: Endpoint, instructions: str, messages: list[Message], schema: dict[str, Any], extras: frozenset[str]
) -> Request:
    constrained = {"type": "json_schema", "json_schema": {"name": "answer", "strict": True, "schema": schema}}
    body = {
        "model": endpoint.model,
        "messages": [{"role": "system", "content": instructions}, *messages],
        "temperature": 0 if "temperature" in extras else None,
        "response_format": constrained if "schema" in extras else {"type": "json_object"} if "json" in extras else None,
    }
    headers = {"Authorization": f"Bearer {endpoint.api_key}"} if endpoint.api_key else {}
    return Request("/chat/completions", headers, body)


def _anthropic_request(
    endpoint: Endpoint, instructions: str, messages: list[Message], schema: dict[str, Any], extras: frozenset[str]
) -> Request:
    body = {
        "model": endpoint.model,
        "max_tokens": _ANTHROPIC_MAX_TOKENS,
        "system": instructions,
        "messages": messages,
        "output_config": {"format": {"type": "json_schema", "schema": schema}} if "schema" in extras else None,
    }
    key = {"x-api-key": endpoint.api_key} if endpoint.api_key else {}
    return Request("/v1/messages", {"anthropic-version": _ANTHROPIC_VERSION, **key}, body)


def reply_in(endpoint: Endpoint, content: bytes) -> Reply:
    """Raises `msgspec.MsgspecError` for a body that is not of this API."""
    if endpoint.api == "anthropic":
        message = msgspec.json.decode(content, type=_AnthropicMessage)
        cut_off = message.stop_reason in ("max_tokens", "model_context_window_exceeded")
        return Reply(_text_of(message.content), cut_off, message.stop_reason == "refusal")
    choices = msgspec.json.decode(content, type=_Completion).choices
    choice = choices[0] if choices else _Choice(_ChatMessage())
    refused = bool(choice.message.refusal) or choice.finish_reason == "content_filter"
    return Reply(_text_of(choice.message.content), choice.finish_reason == "length", refused)


def complaint_in(content: bytes) -> str:
    """What an error reply says."""
    try:
        said = msgspec.json.decode(content)
    except (msgspec.MsgspecError, RecursionError, UnicodeError):
        said = content.decode(errors="replace")
    for key in ("error", "message"):
        said = said.get(key, said) if isinstance(said, dict) else said
    return " ".join(str(said).split())


def _text_of(content: str | list[_Block] | None) -> str:
    if isinstance(content, list):
        return "".join(block.text for block in content if block.type == "text")
    return content or ""
