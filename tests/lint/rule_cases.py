"""Loads cases/*.yaml. Each case changes a sound server of one tool.

`param` is the schema of its parameter `value`; `schema` and `tool` are laid over its input schema and its fields;
`tools` (each laid over that tool) or `copies` make several; `raw` is the list as it stands;
`server` adds to the saved list; `conditional` holds indexes of tools; `config` holds settings. A case that must fail
may state `count` (1), `severity`, what the message `says`, and whether its `fix` is safe or unsafe.
"""

import json
import random
import re
import string
from pathlib import Path

import msgspec
import yaml
from msgspec.structs import replace

from shipworthy.core.config import Config
from shipworthy.extract.saved import read_list

CASES = {
    rule: cases
    for file in sorted(Path(__file__).with_name("cases").glob("*.yaml"))
    for rule, cases in yaml.load(file.read_text(encoding="utf-8"), yaml.CSafeLoader).items()
}
SOUND = {
    "name": "find_order",
    "title": "Look up a purchase",
    "description": "Finds one order by its number, and returns its items. Use it when asked about a parcel.",
    "annotations": {"readOnlyHint": True},
}
FILLERS = {
    "characters": lambda size: ("word " * size)[: size - 1] + ".",
    "letters": lambda size: "n" * size,
    "random characters": lambda size: "".join(random.Random(1).choices(string.ascii_letters + string.digits, k=size)),
    "tools": lambda size: json.dumps([{"name": f"tool_{index}"} for index in range(size)]),
}


def expanded(text):
    """Fill in `<40 characters>` and the like, so that no file holds pages of filler or anything shaped like a key."""
    return re.sub(rf"<(\d+) ({'|'.join(FILLERS)})>", lambda match: FILLERS[match[2]](int(match[1])), text)


def each(outcome):
    return [(rule, case) for rule, cases in CASES.items() for case in cases[outcome]]


def listing_of(case):
    parameter = case.get("param", {"type": "string", "description": "The order's number, such as A-1042."})
    schema = {"type": "object", "properties": {"value": parameter}} | case.get("schema", {})
    base = SOUND | {"inputSchema": schema} | case.get("tool", {})
    changes = case.get("tools") or [{"name": f"tool_{index}"} for index in range(case.get("copies", 0))] or [{}]
    tools = case.get("raw") or [base | change for change in changes]
    return json.loads(expanded(json.dumps({"tools": tools} | case.get("server", {}))))


def catalog_of(case):
    catalog = read_list("tools.json", json.dumps(listing_of(case)))
    tools = (
        replace(tool, conditional=index in case.get("conditional", ())) for index, tool in enumerate(catalog.tools)
    )
    return replace(catalog, tools=tuple(tools))


def config_of(case, **settings):
    return msgspec.convert(case.get("config", {}) | settings, Config)
