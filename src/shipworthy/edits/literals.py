"""Reads a plain literal in JSON, Python, JavaScript or Go, remembering where each part and character is written.

Anything that is not a plain literal (a name, a call, an interpolation, a spread) raises `NotLiteralError`.
"""

import json
import re
import unicodedata
from typing import Any, Literal

from msgspec import Struct
from msgspec.structs import replace

from shipworthy.text.patterns import Pattern

Dialect = Literal["json", "python", "javascript", "go"]

_GAPS = {
    "json": Pattern(r"\s*"),
    "python": Pattern(r"(?:\s|\\\n|#.*)*+"),
    "javascript": Pattern(r"(?:\s|//.*|/\*(?s:.*?)\*/)*+"),
}
_OPENING_QUOTES = {
    "json": Pattern(r'()(")'),
    "python": Pattern(r"""([rRuU]?)(\"\"\"|'''|"|')"""),
    "javascript": Pattern(r"""()(["'`])"""),
    "go": Pattern(r'()(["`])'),
}
_ESCAPE = Pattern(
    r"\\(?:u(?P<high>[dD][89abAB][0-9a-fA-F]{2})\\u(?P<low>[dD][c-fC-F][0-9a-fA-F]{2})|u\{(?P<braced>[0-9a-fA-F]{1,6})\}"
    r"|(?P<hex>x[0-9a-fA-F]{2}|u[0-9a-fA-F]{4}|U[0-9a-fA-F]{8})|(?P<octal>[0-7]{1,3})|N\{(?P<name>[\w -]+)\}|(?s:.))"
)
_SIMPLE_ESCAPES = dict(zip("abfnrtv\\'\"\n", [*"\a\b\f\n\r\t\v\\'\"", ""], strict=True))
_SCALAR = Pattern(r"(?:-?\d+(?:\.\d+)?(?:[eE][-+]?\d+)?|true|false|null|True|False|None|nil)(?![\w.])")
_WORDS = {"true": True, "True": True, "false": False, "False": False, "null": None, "None": None, "nil": None}
_BARE_KEY = Pattern(r"[A-Za-z_$][\w$]*")
_GO_TYPE = Pattern(r"(map\[string\](?!string)|\[\])(?:any|interface\{\}|string)\{")


class NotLiteralError(Exception):
    pass


class Character(Struct, frozen=True):
    """Where one character of a string is written, and in what kind of string."""

    start: int
    end: int
    quote: str
    raw: bool


class Written(Struct, frozen=True):
    """A literal. Offsets count in the text that it was read from."""

    value: Any
    start: int
    end: int
    characters: tuple[Character, ...] = ()  # of a string
    members: tuple[tuple["Written", "Written"], ...] = ()  # of an object: each key and value
    items: tuple["Written", ...] = ()  # of an array


def read_literal(text: str, start: int, end: int, dialect: Dialect) -> Written:
    """The literal that fills `text[start:end]`."""
    reader = _Reader(text, start, end, dialect)
    try:
        written = reader.value()
    except (ValueError, KeyError, OverflowError, RecursionError) as error:
        raise NotLiteralError from error
    if reader.after_gap() != end:
        raise NotLiteralError
    return written


class _Reader:
    def __init__(self, text: str, start: int, end: int, dialect: Dialect) -> None:
        self._text, self._at, self._end, self._dialect = text, start, end, dialect

    def after_gap(self) -> int:
        self._match(_GAPS.get(self._dialect, _GAPS["javascript"]))
        return self._at

    def value(self) -> Written:
        start = self.after_gap()
        go_type = self._match(_GO_TYPE) if self._dialect == "go" else None
        if go_type[1] != "[]" if go_type else self._take("{"):
            return self._object(start)
        if go_type or self._take("["):
            return self._array(start, "}" if go_type else "]")
        if self._take("("):
            inner = self.value()
            self._expect(")")
            return replace(inner, start=start, end=self._at)
        if scalar := self._match(_SCALAR):
            return Written(_WORDS[scalar[0]] if scalar[0] in _WORDS else json.loads(scalar[0]), start, self._at)
        return self._strings(start)

    def _object(self, start: int) -> Written:
        members = []
        while not self._take("}"):
            bare = self._match(_BARE_KEY) if self._dialect == "javascript" else None
            key = Written(bare[0], *bare.span()) if bare else self._strings(self._at)
            self._expect(":")
            members.append((key, self.value()))
            if not self._take(","):
                self._expect("}")
                break
        return Written({key.value: member.value for key, member in members}, start, self._at, members=tuple(members))

    def _array(self, start: int, closer: str) -> Written:
        items = []
        while not self._take(closer):
            items.append(self.value())
            if not self._take(","):
                self._expect(closer)
                break
        return Written([item.value for item in items], start, self._at, items=tuple(items))

    def _strings(self, start: int) -> Written:
        """A string, or several that are joined."""
        letters: list[str] = []
        characters: list[Character] = []
        while True:
            self._string(letters, characters)
            end, joined = self._at, self._take("+")
            self.after_gap()
            adjacent = self._dialect == "python" and self._text.startswith(("'", '"'), self._at, self._end)
            if not joined and not adjacent:
                self._at = end
                return Written("".join(letters), start, end, tuple(characters))

    def _string(self, letters: list[str], characters: list[Character]) -> None:
        if not (opening := self._match(_OPENING_QUOTES[self._dialect])):
            raise NotLiteralError
        quote = opening[2]
        raw = opening[1] in ("r", "R") or (quote, self._dialect) == ("`", "go")
        while not self._text.startswith(quote, self._at, self._end):
            start = self._at
            if start >= self._end or (quote == "`" and not raw and self._text.startswith("${", start)):
                raise NotLiteralError
            if self._text[start] == "\\" and not raw and (escape := self._match(_ESCAPE)):
                meant = self._unescaped(escape)
            else:
                meant, self._at = self._text[start], start + 1
            letters += meant
            characters += [Character(start, self._at, quote, raw)] * len(meant)
        self._at += len(quote)

    def _unescaped(self, escape: re.Match[str]) -> str:
        if escape["high"] and self._dialect != "python":
            return chr(0x10000 + ((int(escape["high"], 16) & 0x3FF) << 10) + (int(escape["low"], 16) & 0x3FF))
        if digits := escape["braced"] or (escape["hex"] or "")[1:]:
            return chr(int(digits, 16))
        if escape["octal"] or escape["name"]:
            return chr(int(escape["octal"], 8)) if escape["octal"] else unicodedata.lookup(escape["name"])
        return _SIMPLE_ESCAPES.get(escape[0][1], escape[0] if self._dialect == "python" else escape[0][1])

    def _match(self, pattern: Pattern) -> re.Match[str] | None:
        if match := pattern.compiled.match(self._text, self._at, self._end):
            self._at = match.end()
        return match

    def _take(self, mark: str) -> bool:
        found = self._text.startswith(mark, self.after_gap(), self._end)
        self._at += found
        return found

    def _expect(self, mark: str) -> None:
        if not self._take(mark):
            raise NotLiteralError


def spell(value: Any, dialect: Dialect, quote: str = '"') -> str:
    """A value as a literal on one line."""
    if isinstance(value, str):
        return f"{quote}{escaped(value, quote)}{quote}"
    if isinstance(value, dict):
        members = ", ".join(
            f"{spell(key, dialect, quote)}: {spell(inner, dialect, quote)}" for key, inner in value.items()
        )
        return f"{'map[string]any' * (dialect == 'go')}{{{members}}}"
    if isinstance(value, list):
        items = ", ".join(spell(item, dialect, quote) for item in value)
        return f"[]any{{{items}}}" if dialect == "go" else f"[{items}]"
    if dialect == "python":
        return repr(value)
    return "nil" if (value, dialect) == (None, "go") else json.dumps(value)


def escaped(text: str, quote: str) -> str:
    """Text as it stands between such quotes, with escapes that all four languages share."""
    text = json.dumps(text, ensure_ascii=False)[1:-1]
    if quote[0] == '"':
        return text
    text = text.replace('\\"', '"').replace(quote[0], f"\\{quote[0]}")
    return text.replace("${", "\\${") if quote == "`" else text
