"""The JSON format."""

import json
from typing import Any

import msgspec

from shipworthy import __version__
from shipworthy.core.outcome import Outcome
from shipworthy.report.formats import View

SCHEMA_VERSION = 1


def render(outcome: Outcome, view: View) -> str:
    return render_json(outcome.document)


def render_json(document: dict[str, Any]) -> str:
    return pretty_json({"schema_version": SCHEMA_VERSION, "shipworthy_version": __version__, **document})


def pretty_json(value: Any) -> str:
    # A target's text can hold half a surrogate pair, which UTF-8 and most JSON readers refuse.
    compact = json.dumps(msgspec.to_builtins(value), ensure_ascii=False).encode(errors="replace")
    return msgspec.json.format(compact).decode() + "\n"
