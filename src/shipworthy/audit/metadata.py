"""Reads OAuth challenges and metadata documents."""

import re

from shipworthy.core.errors import UnreadableError
from shipworthy.core.json_values import as_list, as_object
from shipworthy.core.jsondoc import parse_json
from shipworthy.wire.protocol import Json, as_text
from shipworthy.wire.transcript import Exchange

_PARAMETER = re.compile(r'(?<![\w-])([\w-]+) *= *(?:"((?:[^"\\]|\\.)*)"|([^\s,"]+))')


def challenge_parameter(refusal: Exchange, name: str) -> str | None:
    for key, quoted, bare in _PARAMETER.findall(refusal.headers.get("www-authenticate", "")):
        if key.lower() == name:
            return str(bare or re.sub(r"\\(.)", r"\1", quoted))
    return None


def document_of(answer: Exchange | None) -> Json:
    """The JSON object that a GET drew; empty if it drew anything else."""
    if answer is None or answer.status != 200:
        return {}
    try:
        return as_object(parse_json("", answer.body.decode("utf-8-sig", errors="replace")))
    except UnreadableError:
        return {}


def issuer_of(resource_metadata: Exchange) -> str:
    """The first authorization server that is named, which is the one that clients take."""
    return as_text(next(iter(as_list(document_of(resource_metadata).get("authorization_servers"))), None))
