"""Edits to a value that is written as a plain literal. Each keeps the layout and the comments around it."""

from collections.abc import Iterable
from typing import Any

from msgspec import Struct

from shipworthy.core.finding import Edit
from shipworthy.core.lines import LineIndex
from shipworthy.edits.literals import Dialect, NotLiteralError, Written, escaped, spell


class Source(Struct, frozen=True):
    file: str
    text: str
    lines: LineIndex
    dialect: Dialect

    def edit(self, start: int, end: int, text: str) -> Edit:
        return Edit(self.file, *self.lines.position(start), *self.lines.position(end), text)


class Value(Struct, frozen=True):
    source: Source
    written: Written

    def at(self, step: str) -> "Value":
        if self.written.items and step.isdecimal() and int(step) < len(self.written.items):
            return Value(self.source, self.written.items[int(step)])
        return Value(self.source, self.written.members[self._index_of(step)][1])

    def replace(self, value: Any) -> list[Edit]:
        before = self.source.text[max(self.written.start - 80, 0) : self.written.start].rstrip()
        # In Go, only a value in a map can change its type and still compile.
        if self.source.dialect == "go" and type(value) is not type(self.written.value) and not before.endswith('":'):
            raise NotLiteralError
        return [self.source.edit(self.written.start, self.written.end, self._spell(value))]

    def rewrite(self, changes: Iterable[tuple[int, int, str]]) -> list[Edit]:
        """Replace non-empty ranges of a string's characters. A range may span strings that are joined."""
        edits = []
        for start, end, text in changes:
            characters = self.written.characters[start:end]
            first = characters[0]
            if first.raw and escaped(text, first.quote) != text:
                raise NotLiteralError
            spans = [[first.start, first.end]]
            for character in characters[1:]:
                if character.start <= spans[-1][1]:
                    spans[-1][1] = character.end
                else:
                    spans.append([character.start, character.end])
            texts = [escaped(text, first.quote), *[""] * (len(spans) - 1)]
            edits += [self.source.edit(left, right, new) for (left, right), new in zip(spans, texts, strict=True)]
        return edits

    def add(self, key: str, value: Any) -> list[Edit]:
        """Add a member to an object, after its last one."""
        if not isinstance(self.written.value, dict):
            raise NotLiteralError
        member = f"{self._spell_key(key)}: {self._spell(value)}"
        return self._insert(member, [(name.start, inner.end) for name, inner in self.written.members])

    def append(self, value: Any) -> list[Edit]:
        if not isinstance(self.written.value, list):
            raise NotLiteralError
        return self._insert(self._spell(value), [(item.start, item.end) for item in self.written.items])

    def rename(self, key: str, new: str) -> list[Edit]:
        old = self.written.members[self._index_of(key)][0]
        return [self.source.edit(old.start, old.end, self._spell_key(new))]

    def remove(self, key: str) -> list[Edit]:
        """Remove a member of an object, with one of the commas next to it."""
        members, index = self.written.members, self._index_of(key)
        name, value = members[index]
        if index + 1 < len(members):
            start, end = name.start, members[index + 1][0].start
        elif index:
            start, end = members[index - 1][1].end, value.end
        else:
            start, end = name.start, self.written.end - 1
        rest = self.source.text[start : name.start] + self.source.text[value.end : end]
        if rest.strip(", \t\n"):  # a comment would go too
            raise NotLiteralError
        return [self.source.edit(start, end, "")]

    def _insert(self, text: str, spans: list[tuple[int, int]]) -> list[Edit]:
        closer = self.written.end - 1
        if self.source.text[closer] not in "]}":
            raise NotLiteralError
        if not spans:
            return [self.source.edit(closer, closer, text)]
        start, end = spans[-1]
        _, column = self.source.lines.position(start)
        before = self.source.text[start - column + 1 : start] if column < 200 else "long"
        return [self.source.edit(end, end, f", {text}" if before.strip() else f",\n{before}{text}")]

    def _index_of(self, key: str) -> int:
        indexes = [index for index, (name, _) in enumerate(self.written.members) if name.value == key]
        if len(indexes) != 1:
            raise NotLiteralError
        return indexes[0]

    def _spell(self, value: Any) -> str:
        return spell(value, self.source.dialect, _quote_in(self.written) or '"')

    def _spell_key(self, key: str) -> str:
        keys = [name for name, _ in self.written.members]
        bare = self.source.dialect == "javascript" and key.isidentifier() and not any(name.characters for name in keys)
        return key if bare else self._spell(key)


def _quote_in(written: Written) -> str | None:
    """The quote that the author uses here, if it is an ordinary one."""
    if written.characters:
        return quote if (quote := written.characters[0].quote) in ("'", '"') else None
    parts = (*(part for member in written.members for part in member), *written.items)
    return next(filter(None, map(_quote_in, parts)), None)
