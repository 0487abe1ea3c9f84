import pickle

import pytest

from shipworthy.core.errors import UnreadableError, did_you_mean
from shipworthy.core.rules import Hit, rule, rules_in
from shipworthy.core.selectors import selects, split_selectors, unknown_rule


@rule("naming", "warning", aliases=["MP010", "R09"])
def vague_name(name):
    """The name is
    too vague.

    Why: Agents pick by name, e.g. in a list. They
    pick wrongly.

    Fix: Rename it.

    Bad:
        {"name": "run",
         "description": "Why: not a heading"}

    Good:
        {"name": "run_tests"}
    """
    yield Hit(name)


def test_a_docstring_is_split_into_its_sections():
    assert vague_name.doc == (
        "The name is too vague.",
        "Agents pick by name, e.g. in a list. They pick wrongly.",
        "Rename it.",
        '{"name": "run",\n "description": "Why: not a heading"}',
        '{"name": "run_tests"}',
        "",
    )
    assert vague_name.doc.consequence == "Agents pick by name, e.g. in a list."


def test_rules_are_found_once_each_in_a_packages_public_modules(write, monkeypatch):
    source = "from shipworthy.core.rules import rule\n@rule('c', 'note')\ndef %s(evidence): return []\n"
    files = {"__init__": "", "a": source % "one", "b": "from .a import one\n" + source % "two", "_c": source % "three"}
    monkeypatch.syspath_prepend(write({f"toy_rules/{name}.py": text for name, text in files.items()}))
    found = rules_in("toy_rules")
    assert [each.id for each in found] == ["one", "two"]
    assert selects("TOY_RULES", found[0])


@pytest.mark.parametrize("selector", ["vague_name", "VAGUE_NAME", "mp010", "MP001-MP010", "MP010-020", "r1-R9"])
def test_a_rule_is_selected_by_id_alias_or_range(selector):
    assert selects(selector, vague_name)


@pytest.mark.parametrize("selector", ["vague", "MP01", "MP011-MP020", "MP020-MP001", "X001-X999", "MP001-R20", "risk"])
def test_nothing_else_selects_it(selector):
    assert not selects(selector, vague_name)


def test_selectors_are_split_at_commas_and_spaces():
    assert split_selectors(["a,b", " c , d,", ""]) == ("a", "b", "c", "d")


def test_a_misspelt_rule_gets_a_suggestion():
    error = unknown_rule("vage_name", [vague_name])
    assert (error.code, error.exit_status) == ("unknown_rule", 2)
    assert "Did you mean `vague_name`?" in str(error)
    assert did_you_mean("zzz", ["vague_name"]) == ""


def test_an_unreadable_error_crosses_between_processes():
    error = pickle.loads(pickle.dumps(UnreadableError("a.py", "too large", 3)))
    assert (error.file, error.reason, error.line, str(error)) == ("a.py", "too large", 3, "a.py: too large")
