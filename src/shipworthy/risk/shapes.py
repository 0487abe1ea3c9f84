"""What the source alone says of each function. It depends only on one file's path and content, so it is cached."""

from collections.abc import Iterable, Iterator

from msgspec import Struct

Position = tuple[int, int]  # a line counted from 1, and a byte column counted from 0


class Shape(Struct, array_like=True, gc=False):
    id: str
    symbol: str
    start: int
    end: int
    hash: str
    complexity: int
    depth: int
    deepest: int
    # The rest is for telling which lines and statements of a coverage report are the function's own.
    parent: int | None  # the index of the function around it
    body: Position
    end_column: int
    named: bool  # by its own declaration
    shares_start: bool  # other code stands before it on its first line
    shares_body: bool  # its body starts on a line of its declaration
    shares_end: bool  # other code stands after it on its last line

    @property
    def name(self) -> str:
        """The last part of the symbol, without the number of a repeat."""
        name, _, number = (label := self.symbol.rpartition(".")[2]).rpartition("#")
        return name if name and number.isdecimal() else label


class FileShapes(Struct, array_like=True):
    functions: list[Shape] = []
    problem: str | None = None  # why some or all of the file was not assessed
    gap: str | None = None  # a digest of the text that was not assessed


def innermost(shapes: list[Shape], positions: Iterable[Position]) -> Iterator[int | None]:
    """For each position, in rising order, the index of the innermost function whose body holds it."""
    waiting = sorted(range(len(shapes)), key=lambda index: (shapes[index].body, index), reverse=True)
    entered: list[int] = []
    for position in positions:
        while waiting and shapes[waiting[-1]].body <= position:
            entered.append(waiting.pop())
        while entered and (shapes[entered[-1]].end, shapes[entered[-1]].end_column) <= position:
            entered.pop()
        yield entered[-1] if entered else None
