"""Every fix leaves its file parsable, converges and writes no placeholder, in every language."""

import ast
import json
import re

import pytest
from lint.rule_cases import config_of, each, listing_of

from shipworthy.core.catalog import Catalog, Entry, Tool
from shipworthy.core.config import Config
from shipworthy.core.finding import Location
from shipworthy.core.lines import LineIndex
from shipworthy.core.pointers import child
from shipworthy.core.project import Project
from shipworthy.edits.apply import plan_fixes, write_changes
from shipworthy.edits.literals import read_literal, spell
from shipworthy.extract.saved import read_list
from shipworthy.lint.engine import lint_catalog
from shipworthy.syntax.languages import parse_source

SOURCES = {"a.py": ("python", "", "'"), "a.ts": ("javascript", "const ", "'"), "a.go": ("go", "package a\nvar ", '"')}


def text_of(file, listing):
    if file in SOURCES:
        dialect, opening, quote = SOURCES[file]
        return f"{opening}server = {spell(listing, dialect, quote)}\n"
    return json.dumps(listing, indent=2 if file == "indented.json" else None)


def catalog_in(project, file):
    """For source, this stands in for extraction: it gives every value of one big literal a place."""
    text = project.text(file)
    if file not in SOURCES:
        return read_list(file, text)
    assert not parse_source(project, file).root.has_error
    lines, whole = LineIndex(file, text), read_literal(text, text.index("=") + 1, len(text), SOURCES[file][0])
    if file == "a.py":
        assert ast.literal_eval(text.partition("=")[2].strip()) == whole.value

    def places(written, pointer=""):
        yield pointer, lines.span(written.start, written.end)
        for step, inner in (*((key.value, inner) for key, inner in written.members), *enumerate(written.items)):
            yield from places(inner, child(pointer, step))

    about = {key: value for key, value in whole.value.items() if key != "tools"}
    return Catalog(
        name=about.get("serverInfo", {}).get("name", "a"),
        kind="source",
        tools=tuple(Tool(tool.value, dict(places(tool))) for tool in whole.members[0][1].items),
        about=Entry(about, dict(places(whole))),
    )


def run(root, file, config):
    project = Project(root)
    return project, lint_catalog(catalog_in(project, file), config, project).findings


def errors(root, file):
    return {finding.rule_id for finding in run(root, file, Config())[1] if finding.severity == "error"}


@pytest.mark.parametrize("file", ["indented.json", "compact.json", *SOURCES])
@pytest.mark.parametrize(("rule", "case"), [(rule, case) for rule, case in each("fail") if "fix" in case])
def test_a_fix_parses_converges_and_writes_no_placeholder(write, file, rule, case):
    root, config = write({file: text_of(file, listing_of(case))}), config_of(case, select=[rule])
    before = errors(root, file)
    project, findings = run(root, file, config)
    assert {"safe" if finding.fix.safe else "unsafe" for finding in findings} == {case["fix"]}
    for _ in range(case.get("count", 1)):
        plan = plan_fixes(project, [finding.fix for finding in findings])
        assert not plan.refused
        assert not any(
            re.search(r"(?i)todo|tbd|fixme|_description_", edit.text) for fix in plan.applied for edit in fix.edits
        )
        write_changes(project, plan.changes)
        project, findings = run(root, file, config)
    assert findings == ()
    assert errors(root, file) <= before


def test_a_case_that_states_no_fix_has_no_edits(write):
    for rule, case in each("fail"):
        if "fix" not in case and "count" not in case:
            root = write({"a.json": json.dumps(listing_of(case))})
            assert not any(it.fix.edits for it in run(root, "a.json", config_of(case, select=[rule]))[1]), (rule, case)


def test_two_tools_are_not_given_one_name(write):
    case = {"tools": [{"name": "get_a"}, {"name": "fetch_order"}, {"name": "retrieve_order"}]}
    findings = run(write({"a.json": json.dumps(listing_of(case))}), "a.json", Config(select=("MP012",)))[1]
    assert [bool(finding.fix.edits) for finding in findings] == [True, False]


@pytest.mark.parametrize(
    ("file", "expression"),
    [
        ("a.py", "KIND"),
        ("a.py", '"STR".lower()'),
        ("a.py", 'f"str"'),
        ("a.py", '"other"'),
        ("a.py", '"str" if a else "int"'),
        ("a.ts", "`${kind}`"),
        ("a.ts", "z.string()"),
        ("a.go", 't("KEY", "str")'),
    ],
)
def test_an_expression_that_is_not_a_literal_of_the_value_is_left_alone(write, file, expression):
    place = Location(file, 1, 1, 1, len(expression) + 1)
    tool = Tool({"inputSchema": {"properties": {"a": {"type": "str"}}}}, {"/inputSchema/properties/a/type": place})
    catalog = Catalog(name="a", kind="source", tools=(tool,))
    findings = lint_catalog(catalog, Config(select=("MP005",)), Project(write({file: expression}))).findings
    assert [(it.fix.description, it.fix.edits) for it in findings if "str" in it.message] == [('Write `"string"`.', ())]
