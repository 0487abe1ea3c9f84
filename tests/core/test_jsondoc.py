import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from shipworthy.core.errors import UnreadableError
from shipworthy.core.finding import Location
from shipworthy.core.jsondoc import JsonDocument, parse_json
from shipworthy.core.limits import DATA_DEPTH
from shipworthy.core.lines import LineIndex
from shipworthy.core.pointers import child

TEXTS = st.text('a"\\/~{}[],: \né', max_size=5)
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | TEXTS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(TEXTS, inner, max_size=3),
    max_leaves=12,
)


def everything_in(value, pointer=""):
    yield pointer, value
    if isinstance(value, dict | list):
        for step, member in value.items() if isinstance(value, dict) else enumerate(value):
            yield from everything_in(member, child(pointer, step))


@given(VALUES, st.sampled_from([None, 0, 2, "\t"]), st.booleans())
def test_every_located_span_holds_its_value(value, indent, only_ascii):
    text = "\n " + json.dumps(value, indent=indent, ensure_ascii=only_ascii) + "\n"
    document, index = JsonDocument("f", text), LineIndex("f", text)
    for pointer, member in everything_in(value):
        place = document.locate(pointer)
        span = text[index.offset(place.line, place.column) : index.offset(place.end_line, place.end_column)]
        assert json.loads(span) == member


def test_a_span_can_start_at_the_key():
    assert JsonDocument("f", '{\n "a": [1]}').locate("/a", with_key=True) == Location("f", 2, 2, 2, 10)


def test_of_two_equal_keys_the_one_that_counts_is_located():
    document = JsonDocument("f", '{"a": 1,\n"a": 2}')
    assert (document.value, document.locate("/a").line) == ({"a": 2}, 2)


@pytest.mark.parametrize("pointer", ["/b", "/a/1", "/a/0/x", "/s/0", "/a/-"])
def test_an_absent_value_has_no_place(pointer):
    assert JsonDocument("f", '{"a": [1], "s": "[1]"}').locate(pointer) is None


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{\n"a": }', "line 2"),
        ('{"a": "b', "cut short"),
        ('{"a": 1,\n}', "comma"),
        ("// a\n{}", "no comments"),
        ("```json\n{}\n```", "Markdown fence"),
        ("{'a': 1}", "double quotes"),
        ("[NaN]", "not a finite number"),
        ("[1e999]", "not a finite number"),
        ("9" * 5000, "not valid JSON"),
        ("[" * (DATA_DEPTH + 1) + "]" * (DATA_DEPTH + 1), "limit of 128"),
        ("[" * 100_000, "limit of 128"),
    ],
    ids=lambda value: value[:12],
)
def test_bad_json_is_refused_with_its_cause(text, cause):
    with pytest.raises(UnreadableError, match=cause):
        parse_json("f", text)


def test_nesting_at_the_limit_is_read():
    text = "[" * DATA_DEPTH + "]" * DATA_DEPTH
    assert json.dumps(parse_json("f", text)) == text
