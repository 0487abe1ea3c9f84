"""What can still be read of JSON that does not parse.

`json_repair` mends the slips. Given a whole file, it lets one lost bracket or quote swallow the members that follow.
So the file is first divided by its indentation, and only the damaged member is handed over.
"""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

import json_repair

from shipworthy.artifacts.document import Document
from shipworthy.core.finding import Location
from shipworthy.core.jsondoc import exceeds_depth
from shipworthy.core.lines import LineIndex
from shipworthy.core.pointers import child

_OPENING = re.compile(r"""(?:["']?([^"'{\[]+?)["']?[ :]*+)?([{\[]?)""")
_KEYED = re.compile(r"""["']?[\w$@./-]++["']? *+:(?!//)|"[^"]*+" *+:""")
_FARTHEST = 2_000  # characters from one value to the next


class _Line(NamedTuple):
    number: int
    indent: int
    text: str


class Salvage(NamedTuple):
    document: Document
    unclosed: int | None  # the line of a bracket that is not closed where its indentation ends


def salvage_json(file: str, text: str) -> Salvage:
    lines = [
        _Line(number, len(line) - len(line.lstrip()), line.strip())
        for number, line in enumerate(text.split("\n"), 1)
        if line.strip() and not line.startswith("```")
    ]
    unclosed: list[int] = []
    if len(lines) > 1 and lines[0].text == "{" and any(line.indent > lines[0].indent for line in lines):
        value = _container(lines[1:], "{", unclosed)
    else:
        is_bare = bool(lines and _KEYED.match(lines[0].text))
        value = _container(lines, "{", unclosed) if is_bare else json_repair.loads(text)
    if not value or not isinstance(value, dict) or exceeds_depth(value):
        value = None
    # JSON has no NaN, and half a surrogate pair cannot be encoded.
    value = json.loads(json.dumps(value, ensure_ascii=False).encode(errors="replace"), parse_constant=str)
    starts, index = _starts(text, value), LineIndex(file, text)

    def locate(pointer: str, with_key: bool) -> Location | None:
        return Location(file, *index.position(starts[pointer])) if pointer in starts else None

    is_cut = not text.rstrip().endswith(("}", "]", "```"))
    unfinished = tuple(_last_members(value, "", with_leaf=not text.rstrip().endswith(('"', ",")))) if is_cut else ()
    return Salvage(Document(value, locate, unfinished=unfinished), unclosed[0] if unclosed and not is_cut else None)


def _container(lines: list[_Line], bracket: str, unclosed: list[int]) -> Any:
    parts = [_member(block, bracket, unclosed) for block in _blocks(lines)]
    if bracket == "[":
        return [item for part in parts if isinstance(part, list) for item in part]
    return {key: value for part in parts if isinstance(part, dict) for key, value in part.items()}


def _blocks(lines: list[_Line]) -> list[list[_Line]]:
    """Each line, with those that are indented below it and the one that closes them."""
    blocks: list[list[_Line]] = []
    for line in lines:
        head, is_closer = blocks[-1][0] if blocks else None, line.text[0] in "}]"
        if head and (line.indent > head.indent or (is_closer and line.indent == head.indent)):
            blocks[-1].append(line)
        elif not is_closer and line.text != ",":
            blocks.append([line])
    return blocks


def _member(block: list[_Line], within: str, unclosed: list[int]) -> Any:
    """One member, in a mapping or a list of its own."""
    head, *rest = block
    text = within + "\n".join(line.text for line in block).removesuffix(",") + ("}" if within == "{" else "]")
    try:
        return json.loads(text)
    except ValueError:
        opening = _OPENING.fullmatch(head.text[:200])
    if not rest or not opening:
        return json_repair.loads(text)
    is_closed = rest[-1].indent == head.indent
    bracket = opening[2] or ("{" if _KEYED.match(rest[0].text) else "[")
    value = _container(rest[:-1] if is_closed else rest, bracket, unclosed)
    if opening[2] and not is_closed:
        unclosed.append(head.number)
    return [value] if within == "[" else {opening[1]: value} if opening[1] else value


def _starts(text: str, value: Any) -> dict[str, int]:
    """Where each member starts. The library gives no positions, so its keys and values are looked up in order."""
    starts: dict[str, int] = {}
    cursor = 0
    for pointer, written in _in_order(value, ""):
        if (found := text.find(written, cursor, cursor + _FARTHEST + len(written))) >= 0:
            starts.setdefault(pointer, found - (text[found - 1 : found] in ('"', "'")))
            cursor = found + len(written)
    return starts


def _in_order(value: Any, pointer: str) -> Iterator[tuple[str, str]]:
    """Each key and value, as it is written if it is intact."""
    for key, member in value.items() if isinstance(value, dict) else enumerate(value or ()):
        place = child(pointer, key)
        if isinstance(key, str):
            yield place, key
        if not isinstance(member, dict | list):
            yield place, json.dumps(member, ensure_ascii=False).removeprefix('"').removesuffix('"')
            continue
        if isinstance(key, int):
            yield place, "{" if isinstance(member, dict) else "["
        yield from _in_order(member, place)


def _last_members(value: Any, pointer: str, *, with_leaf: bool) -> Iterator[str]:
    """The mappings, and the value, that were still being written where the file ends."""
    if isinstance(value, dict) or (with_leaf and not isinstance(value, list)):
        yield pointer
    if value and isinstance(value, dict | list):
        key: Any = next(reversed(value)) if isinstance(value, dict) else len(value) - 1
        yield from _last_members(value[key], child(pointer, key), with_leaf=with_leaf)
