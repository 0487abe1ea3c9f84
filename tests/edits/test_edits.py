import ast
import json
import os

import pytest
from hypothesis import given
from hypothesis import strategies as st

from shipworthy.core.errors import ShipworthyError
from shipworthy.core.finding import Edit, Fix
from shipworthy.core.lines import LineIndex
from shipworthy.core.project import Project
from shipworthy.edits.apply import plan_fixes, unified_diff, write_changes
from shipworthy.edits.literals import NotLiteralError, read_literal, spell
from shipworthy.edits.values import Source, Value


def fix(line, start, end, text, file="a.py"):
    return Fix("", (Edit(file, line, start, line, end, text),))


def apply(root, *fixes):
    project = Project(root)
    plan = plan_fixes(project, fixes)
    write_changes(project, plan.changes)
    return plan


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "latin-1", "utf-16"])
def test_the_encoding_and_line_ends_are_kept(write, encoding, line_end):
    def saved(text):
        head = "# coding: latin-1\n" if encoding == "latin-1" else "#\n"
        return (head + text).replace("\n", line_end).encode(encoding)

    root = write({"a.py": saved('a = "é" + "x"\n')})
    apply(root, fix(2, 11, 14, '"ü"\nb = 1'))
    assert (root / "a.py").read_bytes() == saved('a = "é" + "ü"\nb = 1\n')


def test_an_overlap_waits_and_a_repeated_edit_is_made_once(write):
    root = write({"a.py": "a = 123\n"})
    first, repeat, overlap = fix(1, 5, 7, "9"), Fix("again", fix(1, 5, 7, "9").edits), fix(1, 6, 8, "7")
    plan = apply(root, first, repeat, overlap, fix(1, 1, 2, "b"))
    assert ((root / "a.py").read_text(), plan.deferred) == ("b = 93\n", (overlap,))


@pytest.mark.parametrize(
    ("file", "text", "bad", "reason"),
    [
        ("a.py", "f(a, b)\n", (1, 3, 4, "a=1"), "no longer parse"),
        ("a.ts", "f(a);\n", (1, 4, 5, ""), "no longer parse"),
        ("a.go", "package a\nvar b = 1\n", (2, 9, 10, "("), "no longer parse"),
        ("list.txt", "[1]", (1, 3, 3, ","), "no longer parse"),
        ("a.py", "a = 1\n", (9, 1, 1, "b"), "no line 9"),
        ("a.py", "# coding: ascii\na = ''\n", (2, 6, 6, "é"), "cannot be written in ascii"),
    ],
)
def test_a_harmful_edit_is_refused_and_other_files_are_still_fixed(write, file, text, bad, reason):
    root = write({file: text, "b.py": "b = 1\n"})
    (refusal,) = apply(root, fix(*bad, file), fix(1, 5, 6, "2", "b.py")).refused
    assert reason in refusal.reason
    assert ((root / file).read_text(), (root / "b.py").read_text()) == (text, "b = 2\n")


def test_one_harmful_fix_does_not_hold_back_the_others_in_its_file(write):
    root = write({"a.py": "a = 1\nb = 1\nc = 1\n"})
    plan = apply(root, fix(1, 5, 6, "2"), fix(2, 5, 6, "("), fix(3, 5, 6, "2"))
    assert ((root / "a.py").read_text(), len(plan.refused)) == ("a = 2\nb = 1\nc = 2\n", 1)


def test_permissions_and_links_are_kept_and_nothing_is_left_behind(write):
    root = write({"real.py": "a = 1\n"})
    (root / "real.py").chmod(0o750)
    (root / "a.py").symlink_to("real.py")
    apply(root, fix(1, 5, 6, "2"))
    assert ((root / "real.py").read_text(), (root / "real.py").stat().st_mode & 0o777) == ("a = 2\n", 0o750)
    assert ((root / "a.py").is_symlink(), sorted(os.listdir(root))) == (True, ["a.py", "real.py"])


def test_a_file_outside_the_project_is_not_touched(write):
    root = write({"../outside.py": "a = 1\n"})
    (root / "a.py").symlink_to("../outside.py")
    assert apply(root, fix(1, 5, 6, "2")).refused
    assert (root / "a.py").read_text() == "a = 1\n"


def test_a_file_that_changed_meanwhile_is_not_overwritten(write):
    project = Project(write({"a.py": "a = 1\n"}))
    plan = plan_fixes(project, [fix(1, 5, 6, "2")])
    write({"a.py": "a = 3\n"})
    with pytest.raises(ShipworthyError, match="changed while"):
        write_changes(project, plan.changes)


@pytest.mark.parametrize("text", ["a = 1\nb = 2", "a = 1\r\nb = '\f'\r\n", "\ufeffa = 1\n"])
def test_git_applies_the_diff(write, git, text):
    root = write({"a.py": text})
    changes = plan_fixes(Project(root), [fix(1, 5, 6, "7")]).changes
    write({"patch": unified_diff(changes)})
    git(root, "apply", "patch")
    assert (root / "a.py").read_bytes() == text.replace("1", "7").encode()


VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text("a'\"\\`${"), inner, max_size=3),
    max_leaves=8,
)


@given(VALUES)
def test_literals_are_read_and_written_as_the_languages_do(value):
    def read(text, dialect):
        return read_literal(text, 0, len(text), dialect).value

    assert read(json.dumps(value), "json") == read(repr(value), "python") == value
    assert json.loads(spell(value, "json")) == ast.literal_eval(spell(value, "python", "'")) == value
    assert read(spell(value, "javascript", "`"), "javascript") == read(spell(value, "go"), "go") == value


def edited(text, dialect, change):
    source = Source("a", text, LineIndex("a", text), dialect)
    for edit in sorted(
        change(Value(source, read_literal(text, 0, len(text), dialect))), key=lambda it: (-it.line, -it.column)
    ):
        start, end = source.lines.offset(edit.line, edit.column), source.lines.offset(edit.end_line, edit.end_column)
        text = text[:start] + edit.text + text[end:]
    return text


@pytest.mark.parametrize(
    ("text", "dialect", "change", "result"),
    [
        (
            "{\n  type: 'array', // tags\n}",
            "javascript",
            lambda it: it.add("items", {}),
            "{\n  type: 'array',\n  items: {}, // tags\n}",
        ),
        ("{'a': 1}", "python", lambda it: it.add("b", True), "{'a': 1, 'b': True}"),
        ("{}", "json", lambda it: it.add("a", "b"), '{"a": "b"}'),
        ('[]string{"a"}', "go", lambda it: it.append("b"), '[]string{"a", "b"}'),
        ('{"a": 1, "b": 2}', "json", lambda it: it.remove("a"), '{"b": 2}'),
        ('{"a": 1, "b": 2}', "json", lambda it: it.remove("b"), '{"a": 1}'),
        ("{a: 1,}", "javascript", lambda it: it.remove("a"), "{}"),
        ("{a: 1}", "javascript", lambda it: it.rename("a", "b"), "{b: 1}"),
        ('("ab\\x63"\n "de")', "python", lambda it: it.rewrite([(1, 4, "'")]), '("a\'"\n "e")'),
        ("'a\\u{e0041}' + `b`", "javascript", lambda it: it.rewrite([(1, 2, "")]), "'a' + `b`"),
        ('"a\\udb40\\udc41b"', "json", lambda it: it.rewrite([(1, 2, "")]), '"ab"'),
        ("`a\\n`", "go", lambda it: it.rewrite([(1, 2, "")]), "`an`"),
    ],
)
def test_an_edit_keeps_the_layout(text, dialect, change, result):
    assert edited(text, dialect, change) == result


@pytest.mark.parametrize(
    ("text", "dialect", "change"),
    [
        ("{a: 1, // why\n b: 2}", "javascript", lambda it: it.remove("a")),
        ("{...base, a: 1}", "javascript", lambda it: it.add("b", 1)),
        ('{"a": 1, "a": 2}', "json", lambda it: it.at("a").replace(3)),
        ('r"a"', "python", lambda it: it.rewrite([(0, 1, '"')])),
        ('map[string]string{"a": "b"}', "go", lambda it: it.add("c", {})),
        ('"a', "python", lambda it: it.replace("b")),
    ],
)
def test_an_edit_that_could_lose_something_is_not_made(text, dialect, change):
    with pytest.raises(NotLiteralError):
        edited(text, dialect, change)
