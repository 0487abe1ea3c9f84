"""Says which functions ran, from a report's entry counters, where a counter can belong to only one of them."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable

from shipworthy.risk.evidence.report import Call
from shipworthy.risk.shapes import Shape

# V8 and c8 also count things that are not functions in the source.
_NOT_FUNCTIONS = ("<instance_members_initializer>", "<static_initializer>", "(empty-report)")


def entries(shapes: list[Shape], calls: Iterable[Call]) -> dict[int, bool]:
    """Whether a function ran, by its index, for those of which that is certain."""
    # Shards repeat a counter, and the function ran if it did in any of them.
    counters = {(line, name): ran for line, name, ran in sorted(calls) if name not in _NOT_FUNCTIONS}
    ran, unclaimed = _by_name(shapes, counters)
    starting: defaultdict[int, list[int]] = defaultdict(list)
    for index, shape in enumerate(shapes):
        if index not in ran:
            starting[shape.start].append(index)
    for line, results in unclaimed.items():
        # With several on a line, which is whose does not matter so long as they agree.
        if len(results) == len(starting[line]) and len(set(results)) == 1:
            ran |= dict.fromkeys(starting[line], results[0])
    return ran


def _by_name(
    shapes: list[Shape], counters: dict[tuple[int, str], bool]
) -> tuple[dict[int, bool], dict[int, list[bool]]]:
    """Names go first: a source map can move a counter off its function's first line, and onto a callback's."""
    named: defaultdict[str, list[tuple[int, int]]] = defaultdict(list)
    for index, shape in enumerate(shapes):
        named[shape.name].append((shape.start, index))
    ran: dict[int, bool] = {}
    unclaimed: defaultdict[int, list[bool]] = defaultdict(list)
    for (line, name), result in counters.items():
        starts = named.get(name, [])
        place = bisect_right(starts, (line, len(shapes))) - 1
        is_unique = place == 0 or (place > 0 and starts[place - 1][0] != starts[place][0])
        if is_unique and (index := starts[place][1]) not in ran and line <= _last_line_of_head(shapes[index]):
            ran[index] = result
        else:
            unclaimed[line].append(result)
    return ran, unclaimed


def _last_line_of_head(shape: Shape) -> int:
    return min(shape.body[0] + 1, shape.end)
