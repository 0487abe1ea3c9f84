"""Which of a project's files each path in a report means. None: it must match nothing."""

import pytest

from shipworthy.core.project import Project
from shipworthy.risk.evidence.paths import match_paths
from shipworthy.risk.evidence.report import FileCoverage, Report

CASES = {
    "relative": ("src/a.py", {"./src/a.py": "src/a.py"}),
    "this machine": ("src/a.py a.py", {"ROOT/a.py": "a.py", "ROOT/src/a.py": "src/a.py"}),
    "another root": ("src/a.py a.py", {"/ci/work/a.py": "a.py", "/ci/work/src/a.py": "src/a.py"}),
    "Windows": ("src/Fee.ts", {"D:\\a\\Shop\\SRC\\fee.ts": "src/Fee.ts"}),
    "relative on Windows": ("src/a.py", {"src\\a.py": "src/a.py"}),
    "URL": ("my src/a.js", {"file:///C:/work/my%20src/a.js": "my src/a.js"}),
    "no source root": ("src/main/java/org/A.java", {"org/A.java": "src/main/java/org/A.java"}),
    "installed copy": ("src/shop/a.py", {"/ci/.tox/py/lib/site-packages/shop/a.py": "src/shop/a.py"}),
    "container": ("api/src/a.ts", {"/app/src/a.ts": "api/src/a.ts"}),
    "shards of two machines": ("src/a.py", {"/home/ci/src/a.py": "src/a.py", "C:\\ci\\src\\a.py": "src/a.py"}),
    "a tie": ("a/src/index.ts b/src/index.ts", {"/app/src/index.ts": None, "src/index.ts": None}),
    "only the name agrees": ("src/util.py", {"/other/lib/util.py": None}),
    "a dependency": ("index.js", {"/ci/node_modules/left/index.js": None}),
    "a copy below the root": ("a.py b.py", {"/ci/app/a.py": "a.py", "/ci/app/build/b.py": None}),
    "two packages for one": ("src/a.ts", {"/ci/p/one/src/a.ts": None, "/ci/p/two/src/a.ts": None}),
    "the package that fits": ("a.ts b.ts", {"/ci/x/a.ts": "a.ts", "/ci/x/b.ts": "b.ts", "/ci/y/a.ts": None}),
}


def matched(root, paths, near=None, roots=()):
    report = Report(
        "lcov", {path.replace("ROOT", root.as_posix()): FileCoverage() for path in paths}, roots=list(roots)
    )
    found = match_paths(report, Project(root), [near or root])
    return dict(zip(paths, map(found.get, report.files), strict=True))


@pytest.mark.parametrize(("files", "expected"), CASES.values(), ids=CASES)
def test_paths(files, expected, write):
    names = [files] if files.startswith("my ") else files.split()
    assert matched(write(dict.fromkeys(names, "")).resolve(), expected) == expected


def test_relative_paths_start_at_the_package_that_holds_the_report(write):
    root = write({"src/index.ts": "", "packages/a/src/index.ts": "", "packages/b/src/index.ts": ""}).resolve()
    assert matched(root, ["src/index.ts"], root / "packages/b/coverage") == {"src/index.ts": "packages/b/src/index.ts"}


def test_a_namesake_outside_the_scanned_folder_is_not_taken(write):
    root = write({"src/a.py": "", "src/b.py": "", "tests/b.py": ""}).resolve()
    expected = {"src/a.py": "a.py", "tests/b.py": None, f"{root.as_posix()}/tests/b.py": None}
    assert matched(root / "src", expected, root) == expected


@pytest.mark.parametrize(
    ("roots", "file"),
    [(["/ci/shop/src"], "src/a.py"), (["src"], "src/a.py"), (["/ci/src", "/ci/lib"], None), ([], "a.py")],
)
def test_coberturas_sources(roots, file, write):
    root = write({"a.py": "", "src/a.py": "", "lib/a.py": ""}).resolve()
    assert matched(root, ["a.py"], roots=roots) == {"a.py": file}


def test_go_paths_start_at_their_module(write):
    files = {
        "go.mod": "module x.test/fee\n",
        "a.go": "",
        "fee/a.go": "",
        "tools/go.mod": "module x.test/fee/v2\n",
        "tools/a.go": "",
    }
    expected = {"x.test/fee/a.go": "a.go", "x.test/fee/fee/a.go": "fee/a.go", "x.test/fee/v2/a.go": "tools/a.go"}
    assert matched(write(files).resolve(), expected) == expected
