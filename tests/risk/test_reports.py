"""The corners of each coverage format, and the reports that are refused."""

import json
import os
import sys

import pytest

PYTHON = "def fee(n):\n    if n:\n        return 1\n    return 2\n"
SCRIPT = "export function fee(xs) {\n  return xs.map(x => x).filter(y => y);\n}\nconst one = () => 1;\n"
SWIFT = "func fee() -> Int {\n    if a { return 1 }\n    return 2\n}\n"
XCCOV = {
    "/Users/dev/App/Fee.swift": [
        {"line": 1, "isExecutable": True, "executionCount": 1},
        {"line": 2, "isExecutable": True, "executionCount": 1, "subranges": [{"column": 9, "length": 3}]},
        {"line": 3, "isExecutable": True, "executionCount": 0},
        {"line": 4, "isExecutable": False},
    ]
}


def lcov(*rows, file="app.py"):
    return "\n".join([f"SF:{file}", *rows, "end_of_record\n"])


def cobertura(lines, head=""):
    classes = "".join(
        f'<class filename="app.py"><lines><line number="{n}" hits="{h}"/></lines></class>' for n, h in lines
    )
    return f"{head}<coverage><packages><package><classes>{classes}</classes></package></packages></coverage>"


@pytest.mark.parametrize(
    ("report", "expected"),
    [
        (lcov("DA:2,1", "DA:3,0", "DA:4,0") + lcov("DA:2,0", "DA:3,0", "DA:4,7"), "2/3"),
        (lcov("DA:2,1.0e+19,checksum", "DA:3,-1", "DA:4,undefined", "LF:99", "LH:99", "# note"), "1/3"),
        (lcov("DA:2,1", "DA:3,0").replace("\n", "\r"), "1/2"),
        (cobertura([(2, 1), (3, 0), (3, 1), (4, 0)], '<!DOCTYPE coverage SYSTEM "missing.dtd">'), "2/3"),
        (cobertura([(2, 1), (3, 0)], "<!DOCTYPE coverage [<!ELEMENT coverage ANY>]>"), "1/2"),
        (
            '<!DOCTYPE report PUBLIC "-//JACOCO//DTD Report 1.1//EN" "report.dtd"><report><group><package name="">'
            '<sourcefile name="app.py"><line nr="2" mi="3" ci="1"/><line nr="3" mi="2" ci="0"/></sourcefile>'
            "</package></group></report>",
            "1/2",
        ),
    ],
)
def test_quirks(report, expected, write, lines_covered):
    project = write({"app.py": PYTHON, "report": report})
    assert lines_covered(project, project / "report") == {"fee": expected}


@pytest.mark.parametrize(
    ("counters", "expected"),
    [
        ("", ["3/3", "shared-line", "shared-line", "shared-line"]),
        ("FN:1,fee FNDA:0,fee", ["0/3", "0/1", "0/1", "shared-line"]),
        ("FN:2,a FN:2,b FNDA:1,a FNDA:0,b", ["3/3", "shared-line", "shared-line", "shared-line"]),
        ("FN:2,a FNDA:1,a", ["3/3", "shared-line", "shared-line", "shared-line"]),
        ("FN:2,a FN:2,b FNDA:0,a FNDA:0,b", ["3/3", "0/1", "0/1", "shared-line"]),
        ("FN:4,4,a,b FNDA:2,a,b", ["3/3", "shared-line", "shared-line", "1/1"]),
        ("FN:4,a FN:1,a FNDA:1,a", ["3/3", "shared-line", "shared-line", "shared-line"]),
        ("FNL:0,4,4 FNA:0,0,a FNA:0,3,b", ["3/3", "shared-line", "shared-line", "1/1"]),
        ("FN:4,<instance_members_initializer> FNDA:1,<instance_members_initializer>", ["3/3", *["shared-line"] * 3]),
    ],
)
def test_a_counter_is_used_only_where_it_is_certain(counters, expected, write, lines_covered):
    rows = [*counters.split(), *(f"DA:{line},1" for line in range(1, 5))]
    project = write({"a.js": SCRIPT, "report": lcov(*rows, file="a.js")})
    found = lines_covered(project, project / "report")
    assert [found[name] for name in ("fee", "fee.arrow_function", "fee.arrow_function#2", "one")] == expected


def test_a_counter_that_a_source_map_moved_onto_a_callback_stays_its_functions(write, lines_covered):
    source = "function fee(xs) {\n  return xs.map(x => x);\n}\n"
    project = write({"a.js": source, "report": lcov("FN:2,fee", "FNDA:1,fee", "DA:2,1", file="a.js")})
    assert lines_covered(project, project / "report") == {"fee": "1/1", "fee.arrow_function": "shared-line"}


def test_without_counters_a_declaration_line_proves_nothing(write, lines_covered):
    project = write({"a.js": "const fee = () => {\n  return 1;\n};\n", "report": lcov("DA:1,1", "DA:2,0", file="a.js")})
    assert lines_covered(project, project / "report") == {"fee": "0/2"}


def test_istanbul_columns_are_utf16_units(write, lines_covered):
    head = 'function fee(xs) { "小小小小小小😀"; return xs.map(x => '
    columns = [len(text.encode("utf-16-le")) // 2 for text in (head.partition("return")[0], head)]
    spans = {str(key): {"start": {"line": 1, "column": column}} for key, column in enumerate(columns)}
    report = {"a.js": {"statementMap": spans, "s": {"0": 1, "1": 0}}}
    project = write({"a.js": head + "x); }\n", "report": json.dumps(report)})
    assert lines_covered(project, project / "report") == {"fee": "1/1", "fee.arrow_function": "0/1"}


def test_go_blocks_that_repeat_are_merged(write, lines_covered):
    blocks = [
        "m/a.go:2.12,4.2 1 0",
        "mode: set",
        "m/a.go:2.12,4.2 1 1",
        "m/a.go:2.12,4.2 1 0",
    ]
    project = write({"a.go": "package a\nfunc Fee() {\n\tcall()\n}\n", "report": "\n".join(["mode: set", *blocks])})
    assert lines_covered(project, project / "report") == {"Fee": "1/1"}
    (project / "report").write_text("\n".join(["mode: set", *blocks, "m/a.go:5.1,999999999999.1 1 0"]))
    assert lines_covered(project, project / "report") == {"Fee": "stale"}


def test_an_xccov_archive(write, lines_covered):
    project = write({"Fee.swift": SWIFT, "report": json.dumps(XCCOV).replace("/", "\\/")})
    assert lines_covered(project, project / "report") == {"fee": "2/3"}


@pytest.mark.skipif(os.name == "nt", reason="the stand-in for xcrun is a script")
def test_an_xcresult_bundle_is_read_through_xccov(write, lines_covered, shipworthy, tmp_path, monkeypatch):
    project = write({"Fee.swift": SWIFT, "Run.xcresult/Info.plist": ""})
    bundle = project / "Run.xcresult"
    monkeypatch.setenv("PATH", str(tmp_path))
    assert "needs Xcode" in shipworthy("risk", "scan", project, "--coverage", bundle).stderr
    wanted = ["xccov", "view", "--archive", "--json", str(bundle.resolve())]
    script = f"#!{sys.executable}\nimport sys\nassert sys.argv[1:] == {wanted}\nprint({json.dumps(XCCOV)!r})"
    (tmp_path / "xcrun").write_text(script)
    (tmp_path / "xcrun").chmod(0o755)
    assert lines_covered(project, bundle) == {"fee": "2/3"}


@pytest.mark.parametrize(
    ("report", "cause"),
    [
        ("", "is empty"),
        ("Name  Stmts  Miss", "not in a known format"),
        (b"SQLite format 3\0", "coverage json"),
        (lcov("LF:3", "LH:2"), "summary"),
        ('{"total": {"lines": {"pct": 80}}}', "summary"),
        ('{"coveredLines": 1, "targets": []}', "summary"),
        ('<report><package name="a"><counter type="LINE" missed="1" covered="1"/></package></report>', "no files"),
        ("mode: set\n", "no files"),
        (lcov("DA:2,1", file="other.py"), "matches no file"),
        (lcov("DA:2,1", file="notes.md"), "none is in scope"),
        ("SF:app.py\nDA:2,1\n", "cut short"),
        ("SF:app.py\nDA:2,1\n" + lcov("DA:2,1"), "cut short"),
        (lcov("DA:2"), "line 2"),
        ("mode: set\nm/a.go:2.12,4", "cut short"),
        (cobertura([(2, 1)])[:-9], "cut short"),
        (cobertura([("two", 1)]), "damaged"),
        (cobertura([(2, 1)], '<!DOCTYPE coverage [<!ENTITY a "b">]>'), "entities"),
        ("<coverage>" + "<a>" * 200, "nested deeper"),
        ('<coverage generated="1"><project/></coverage>', "neither Cobertura nor JaCoCo"),
        ('{"app.py": {"statementMap": {', "cut short"),
        ('{"name": "package"}', "is JSON, but not"),
        ('{"meta": {}, "files": ' + "[" * 100_000, "nested too deeply"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_an_unusable_report_is_refused_by_name(report, cause, write, shipworthy):
    project = write({"app.py": PYTHON, "notes.md": "a\nb\n", "report.txt": report})
    result = shipworthy("risk", "scan", project, "--coverage", project / "report.txt", "--json")
    assert (result.status, result.json["error"]["code"]) == (2, "bad_coverage")
    assert "report.txt" in result.stderr
    assert cause in result.stderr


def test_a_report_that_is_absent_or_too_large(write, shipworthy):
    project = write({"app.py": PYTHON, "large": ""})
    os.truncate(project / "large", 257 * 2**20)
    assert "No such file" in shipworthy("risk", "scan", project, "--coverage", project / "absent").stderr
    assert "limit of 256 MiB" in shipworthy("risk", "scan", project, "--coverage", project / "large").stderr


def test_the_match_is_counted_and_a_file_left_out_is_missing(write, shipworthy):
    report = lcov("DA:2,1") + lcov("DA:2,1", "DA:90,0", file="cut.py") + lcov("DA:1,1", file="gone.py")
    project = write({"app.py": PYTHON, "idle.py": PYTHON, "cut.py": PYTHON, "report": report})
    arguments = "risk", "scan", project, "--coverage", project / "report"
    document = shipworthy(*arguments, "--json").json
    assert {row["file"]: (row["coverage"]["status"], row["score"]) for row in document["functions"]} == {
        "app.py": ("unverified", 2),
        "cut.py": ("stale", None),
        "idle.py": ("missing", None),
    }
    assert document["snapshot"]["report"] == {
        "format": "lcov",
        "reportedFiles": 3,
        "matchedFiles": 2,
        "unmatched": ["gone.py"],
    }
    assert "past the end of cut.py" in document["notes"][0]
    assert "2 of 3 files matched" in " ".join(shipworthy(*arguments).stdout.split())
