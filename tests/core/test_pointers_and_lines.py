from hypothesis import given
from hypothesis import strategies as st

from shipworthy.core.finding import Location
from shipworthy.core.lines import LineIndex
from shipworthy.core.pointers import child, lineage, steps_of

STEPS = st.lists(st.text("a~/01", max_size=4), max_size=5)


def test_steps_are_escaped_as_rfc_6901_says():
    assert child("/a", "b/c", "m~n", 0, "~1") == "/a/b~1c/m~0n/0/~01"


@given(STEPS)
def test_steps_survive_a_round_trip(steps):
    assert steps_of(child("", *steps)) == steps


@given(STEPS)
def test_lineage_is_every_prefix_longest_first(steps):
    assert list(lineage(child("", *steps))) == [child("", *steps[:size]) for size in range(len(steps), -1, -1)]


def test_a_span_counts_characters_from_one():
    assert LineIndex("f", "é工\nab\n").span(1, 5) == Location("f", 1, 2, 2, 3)


@given(st.text("a\n\x0cé", max_size=30), st.data())
def test_positions_agree_with_counting_line_feeds(text, data):
    offset = data.draw(st.integers(0, len(text)))
    index, lines = LineIndex("f", text), text[:offset].split("\n")
    assert index.position(offset) == (len(lines), len(lines[-1]) + 1)
    assert index.offset(*index.position(offset)) == offset
