import pytest

from shipworthy.core.catalog import Catalog, Entry, Tool
from shipworthy.core.finding import Location

DEFINITION = {"name": "a", "inputSchema": {"properties": {"x/y": {}}, "required": ["x/y"]}}
KNOWN = Tool({"name": "a", "description": "A."})
UNKNOWN = Tool({"name": "b"}, unknown=("/description",))


@pytest.mark.parametrize(
    ("unknown", "pointer", "known", "wholly"),
    [
        ((), "/description", True, True),
        (("/description",), "/description", False, False),
        (("/description",), "/descriptions", True, True),
        (("/inputSchema",), "/inputSchema/required", False, False),
        (("/inputSchema/properties/x~1y/type",), "/inputSchema", True, False),
        (("/inputSchema/properties/-",), "/inputSchema/properties/x~1y", True, True),
        (("/inputSchema/properties/-",), "/inputSchema/properties/other/type", False, False),
        (("/inputSchema/required/-",), "/inputSchema/required/0", True, True),
        (("/inputSchema/required/-",), "/inputSchema/required/1", False, False),
        (("/-",), "/description", False, False),
        (("",), "/name", False, False),
    ],
)
def test_unknown_is_kept_apart_from_absent(unknown, pointer, known, wholly):
    entry = Entry(DEFINITION, unknown=unknown)
    assert (entry.knows(pointer), entry.knows_all_of(pointer)) == (known, wholly)


def test_a_value_without_a_place_takes_the_nearest_around_it():
    entry = Entry({}, {"": Location("f", 1), "/inputSchema": Location("f", 2)})
    assert [entry.place(pointer).line for pointer in ("/inputSchema/type", "/name")] == [2, 1]
    assert Entry({}).place("/name") is None


@pytest.mark.parametrize("definition", [None, [], {"name": 7}, {}])
def test_a_malformed_tool_has_an_empty_name(definition):
    assert Tool(definition).name == ""


@pytest.mark.parametrize(
    ("tools", "gaps", "why"),
    [
        ((), (), "no tools"),
        ((KNOWN,), (Location("s.py", 9),), "s.py:9"),
        ((KNOWN,) * 3 + (UNKNOWN,), (), "75%"),
    ],
)
def test_a_server_that_is_not_known_well_enough_has_no_score(tools, gaps, why):
    assert why in Catalog(name="s", kind="source", tools=tools, gaps=gaps).unscorable


def test_four_known_tools_of_five_are_enough():
    assert Catalog(name="s", kind="source", tools=(KNOWN,) * 4 + (UNKNOWN,)).unscorable is None
