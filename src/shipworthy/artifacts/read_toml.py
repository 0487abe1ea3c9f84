"""TOML, with the line of each table and key. `tomllib` gives no positions, so those come from a scan of the lines."""

import re
import tomllib
from collections import Counter

from shipworthy.artifacts.document import Document, Problem, nowhere
from shipworthy.core.errors import UnreadableError
from shipworthy.core.finding import Location
from shipworthy.core.jsondoc import exceeds_depth
from shipworthy.core.limits import DATA_DEPTH
from shipworthy.core.pointers import child

_PART = re.compile(r""""([^"]*)"|'([^']*)'|([\w-]+)""")
_KEY = r"""(?:"[^"]*+"|'[^']*+'|[\w.\- \t]++)++"""
_LINE = re.compile(rf"\s*+(?:(\[\[?)({_KEY})\]|({_KEY})=)")


def read_toml(file: str, text: str) -> Document:
    too_deep = UnreadableError(file, f"nested deeper than the limit of {DATA_DEPTH} levels")
    try:
        value = tomllib.loads(text)
    except RecursionError:
        raise too_deep from None
    except ValueError as error:
        reason, _, place = str(error).partition(" (at ")
        line = re.match(r"line (\d+)", place)
        location = Location(file, int(line[1]) if line else text.rstrip().count("\n") + 1)
        return Document(None, nowhere, (Problem("broken-data", f"Invalid TOML: {reason}.", location),))
    if exceeds_depth(value):
        raise too_deep
    lines = _lines_of_keys(text)
    return Document(value, lambda pointer, with_key: Location(file, lines[pointer]) if pointer in lines else None)


def _lines_of_keys(text: str) -> dict[str, int]:
    lines: dict[str, int] = {}
    lengths: Counter[str] = Counter()  # of the arrays of tables so far
    section, in_string = "", False
    for number, line in enumerate(text.split("\n"), 1):
        if not in_string and (found := _LINE.match(line)):
            pointer = "" if found[1] else section
            parts = ["".join(part) for part in _PART.findall(found[2] or found[3])]
            for index, part in enumerate(parts, 1):
                pointer = child(pointer, part)
                lines.setdefault(pointer, number)
                lengths[pointer] += found[1] == "[[" and index == len(parts)
                if lengths[pointer]:
                    pointer = child(pointer, lengths[pointer] - 1)
                    lines.setdefault(pointer, number)
            section = pointer if found[1] else section
        in_string ^= (line.count('"""') + line.count("'''")) % 2 == 1
    return lines
