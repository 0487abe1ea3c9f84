import json

import pytest
from grade.definitions import described, estimated, required, tool
from hypothesis import given
from hypothesis import strategies as st

from shipworthy.core.catalog import Tool
from shipworthy.grade.canonical import canonical_form
from shipworthy.grade.cost import cost_of
from shipworthy.grade.shadowing import Claim, confirmed_risks, shadow_candidates
from shipworthy.grade.signals import gate_flag, signals_of

TEXT, NULL = {"type": "string"}, {"type": "null"}
PAIR = {"$ref": "#/$defs/pair"}


def test_the_published_hashes():
    number = {"type": "number", "minimum": 1.0, "multipleOf": 1e-7}
    cafe = tool("get_café", "Fetch one café.", required(n=number), annotations={"readOnlyHint": True}, _meta={"a": 1})
    found = [signals_of(Tool(definition)) for definition in ({"name": "ping"}, cafe)]
    assert [(s.input_hash, s.definition_bytes) for s in found] == [("d626932737c4185d", 105), ("be7a995c44ae635d", 238)]


@pytest.mark.parametrize(
    ("value", "printed"),
    [
        (1.0, "1"),
        (-0.0, "0"),
        (0.000001, "0.000001"),
        (1.5e-7, "1.5e-7"),
        (1e20, "100000000000000000000"),
        (1e21, "1e+21"),
        (2**63 - 1, "9223372036854776000"),
        (10**400, "null"),
        ("\ud800", '"\\ud800"'),
        ("\x1f\n\x7f", '"\\u001f\\n\x7f"'),
        ({"\uff5e": 1, "\U0001f600": 2}, '{"\U0001f600":2,"\uff5e":1}'),
    ],
    ids=ascii,
)
def test_values_are_printed_as_javascript_prints_them(value, printed):
    assert canonical_form({"title": value}).decode().endswith(f'"title":{printed}}}')


@given(st.dictionaries(st.text(), st.text() | st.integers(-99, 99) | st.booleans() | st.none()))
def test_a_fraction_elsewhere_changes_no_other_byte(schema):
    plain = canonical_form({"inputSchema": schema, "title": 7})
    assert canonical_form({"inputSchema": schema, "title": 7.0}) == plain
    assert json.loads(plain)["inputSchema"] == schema


@pytest.mark.parametrize(
    ("schema", "parts", "total"),
    [
        (required(*"abcd"), (4, 1, 0), 4),
        (required(box=required(*"abcdefgh")), (9, 2, 0), 11),
        (required(box=required("a", "b", c={"oneOf": [required(key) for key in "xyz"]})), (5, 3, 2), 13),
        (required(a={"anyOf": [TEXT, NULL]}), (1, 1, 0), 1),
        (required(a={"anyOf": [TEXT, {"type": "integer"}, NULL]}), (1, 1, 1), 3),
        (required(a={"type": "array", "items": required("x", "y")}), (3, 2, 0), 5),
        (required(a={"type": "object"}), (1, 1, 0), 1),
        ({"properties": {"a": required("x")}}, (0, 1, 0), 0),
        (required(a=PAIR) | {"$defs": {"pair": required("x", y=PAIR)}}, (3, 2, 0), 5),
        (required(a=PAIR, b=PAIR) | {"$defs": {"pair": required("x", "y")}}, (6, 2, 0), 8),
        ({"properties": {"a": TEXT, "b": TEXT}, "anyOf": [{"required": ["a"]}, {"required": ["b"]}]}, (0, 1, 1), 2),
        (required(a={"allOf": [required("x"), required("y")]}), (3, 2, 0), 5),
        (required(a={"not": required("x")}), (1, 2, 0), 3),
        (required(a={"$ref": "#/properties/b"}), (1, 1, 0), 1),
        ({"oneOf": [required("a"), required("b")]}, (0, 0, 0), 0),
        ("nonsense", (0, 0, 0), 0),
    ],
)
def test_invocation_cost(schema, parts, total):
    cost = cost_of(schema, 1000)
    assert (cost, cost.total) == (parts, total)


def test_no_level_is_entered_past_ten():
    schema = TEXT
    for _ in range(14):
        schema = required(a=schema)
    assert cost_of(schema, 1000) == (10, 10, 0)


@pytest.mark.parametrize(("levels", "branches"), [(60, 2), (3000, 1)])
def test_references_that_explode_leave_the_tool_unscored(levels, branches):
    definitions = {f"d{n}": {"allOf": [{"$ref": f"#/$defs/d{n + 1}"}] * branches} for n in range(levels)}
    graded = estimated(tool("a", "Run it.", required(a={"$ref": "#/$defs/d0"}) | {"$defs": definitions})).tools[0]
    assert graded.tdqs is None
    assert "$ref" in graded.unscored.reason


def test_coverage_rounds_as_the_registry_does():
    schema = described(**{f"p{n}": " " * (n < 23) for n in range(40)})
    assert signals_of(Tool(tool("a", "b", schema))).schema_description_coverage == 57


@pytest.mark.parametrize(
    ("definition", "flag"),
    [
        ({"name": "a"}, "No Description"),
        ({"name": "a", "description": " \ufeff\n"}, "No Description"),
        ({"name": "a", "description": 5}, "No Description"),
        ({"name": "a", "description": "\x1c"}, None),
        ({"name": "get_user", "description": " GET_USER "}, "Tautological Description"),
        ({"name": "a", "title": "Get user", "description": "get user"}, "Tautological Description"),
        ({"name": "get_user", "description": "Get user"}, None),
    ],
)
def test_gates(definition, flag):
    assert gate_flag(Tool(definition)) == flag


def test_a_signal_that_rests_on_an_unknown_part_is_null():
    remark = signals_of(Tool(tool("a", "b", required("x")), unknown=("/inputSchema/properties/x/description",)))
    assert (remark.param_count, remark.invocation_cost) == (1, 1)
    assert (remark.schema_description_coverage, remark.input_hash) == (None, None)
    whole = signals_of(Tool({"name": "a"}, unknown=("/inputSchema", "/annotations")))
    assert (whole.param_count, whole.invocation_cost, whole.has_annotations, whole.has_output_schema) == (None,) * 3 + (
        False,
    )
    assert signals_of(Tool({"name": "ping"}, unknown=("/_meta",))).input_hash == "d626932737c4185d"


@pytest.mark.parametrize(("cheap", "dear", "passes"), [(0, 4, 1), (0, 3, 0), (10, 19, 0), (10, 20, 1), (3, 6, 0)])
def test_the_prefilter_needs_both_a_ratio_and_a_gap(cheap, dear, passes):
    assert len(shadow_candidates({"cheap": cheap, "dear": dear})) == passes


def test_the_candidate_is_the_dearest_sibling_that_qualifies():
    first = shadow_candidates({"dear": 13, "ping": 0, "b": 4, "a": 4, "near": 7})[0]
    assert (first.tool, first.cheaper_sibling, first.cheaper_sibling_invocation_cost) == ("dear", "a", 4)


def test_only_an_offered_pair_can_be_confirmed():
    claims = [("cheap", "dear"), ("dear", "ghost"), ("dear", "other"), ("dear", "cheap"), ("dear", "cheap")]
    candidates = shadow_candidates({"dear": 9, "cheap": 3, "other": 2})
    risks = confirmed_risks(candidates, [Claim(*pair, str(index)) for index, pair in enumerate(claims)])
    assert [(risk.tool, risk.cheaper_sibling, risk.justification) for risk in risks] == [("dear", "cheap", "3")]
