"""Finds the JSON-RPC messages in what a server wrote, and says what else was there."""

import json
import re
from contextlib import suppress
from itertools import islice
from typing import Any, NamedTuple

from shipworthy.core.errors import UnreadableError
from shipworthy.core.jsondoc import parse_json
from shipworthy.wire.protocol import Json
from shipworthy.wire.transcript import excerpt

_OPENING = re.compile(r'\{\s*"(?:jsonrpc|id|result|error|method)"')
_MOST_OPENINGS = 20


class Frame(NamedTuple):
    messages: list[Json]
    noise: str = ""  # a noun phrase for whatever was not a message
    broken: bool = False  # the noise was meant as a response


def read_frame(raw: bytes) -> Frame:
    """One line of stdout, one HTTP body or one event's data."""
    try:
        return _read(raw.decode())
    except UnicodeDecodeError:
        text = raw.decode(errors="replace")
        return _read(text)._replace(noise=f"bytes that are not UTF-8, in {excerpt(text)}")


def _read(text: str) -> Frame:
    try:
        value = parse_json("", text)
    except UnreadableError as error:
        return _salvage(text, error.reason)
    if _is_message(value):
        return Frame([value])
    if isinstance(value, list) and value and all(map(_is_message, value)):
        return Frame(value, "an array of messages, where one message belongs")
    return Frame([], f"JSON that is not a message: {excerpt(value)}")


def _salvage(text: str, reason: str) -> Frame:
    """A banner without a line end spoils the message behind it for clients; we read on, to judge the rest."""
    messages, rest, read_to = [], [], 0
    for opening in islice(_OPENING.finditer(text), _MOST_OPENINGS):
        if opening.start() >= read_to:
            with suppress(ValueError, RecursionError, UnreadableError):
                end = json.JSONDecoder().raw_decode(text, opening.start())[1]
                value = parse_json("", text[opening.start() : end])
                if _is_message(value):
                    messages.append(value)
                    rest.append(text[read_to : opening.start()])
                    read_to = end
    noise = "".join([*rest, text[read_to:]]).strip()
    if messages:
        return Frame(messages, f"{excerpt(noise)} joined to a message" if noise else "several messages on one line")
    if _OPENING.match(noise) and re.search(r'"(?:result|error)"\s*:', noise) and '"jsonrpc"' in noise:
        return Frame([], f"a response that is {reason}", broken=True)
    return Frame([], excerpt(noise) if noise else "an empty line")


def _is_message(value: Any) -> bool:
    return isinstance(value, dict) and ("jsonrpc" in value or ("id" in value and bool({"result", "error"} & {*value})))
