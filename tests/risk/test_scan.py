import json
import os
from pathlib import Path

import jsonschema_rs
import pytest
from samples import RANDOM_PART, SECRET

import shipworthy as package
from shipworthy.risk import inventory, measure
from shipworthy.risk.checkout import find_checkout
from shipworthy.risk.history import load_snapshot
from shipworthy.risk.model import band, crap


def symbols(document):
    return [row["symbol"] for row in document["functions"]]


def rules(document):
    return [finding["rule_id"] for finding in document["findings"]]


@pytest.mark.parametrize(
    ("figures", "score", "risk"),
    [
        ((16, 12, 24), 48, "high"),
        ((5, 0, 7), 30, "acceptable"),
        ((6, 0, 1), 42, "high"),
        ((8, 0, 3), 72, "critical"),
        ((31, 3, 3), 31, "high"),
    ],
)
def test_the_formula_and_its_bands(figures, score, risk):
    assert (crap(*figures), band(crap(*figures))) == (score, risk)


@pytest.fixture
def shop(repo):
    """`fee` has the worst score, `pay` a critical path, `busy` the most commits, and `idle` no coverage."""
    repo.configure(criticalPaths=["./billing/"])
    repo.write({"billing/pay.py": repo.branchy("pay", 6), "idle.py": repo.branchy("idle", 1)})
    for branches in (1, 2, 3):
        repo.write({"busy.py": repo.branchy("busy", branches)})
        repo.commit()
    repo.plan(repo.lcov(2) + repo.lcov(0, "billing/pay.py") + repo.lcov(7, "busy.py"))
    assert repo.run_suite().status == 0
    return repo


def test_order_filters_and_pages(shop):
    for arguments, expected in {
        "": "fee pay busy idle",
        "--priority churn": "busy fee pay idle",
        "--priority critical": "pay fee busy idle",
        "--path ./billing --path idle": "pay idle",
        "busy.py": "busy",
        "--rule crap": "fee pay",
        "--rule nesting": "",
        "--coverage-state unscored": "idle",
        "--coverage-state FRESH --limit 2 --offset 1": "pay busy",
    }.items():
        assert symbols(shop.scan(*arguments.split())) == expected.split(), arguments
    page = shop.scan("--priority", "churn", "--limit", 2)["hotspots"]
    assert (page["total"], page["nextOffset"]) == (3, 2)
    assert [(item["id"], item["changes"]) for item in page["items"]] == [
        (f"{shop.function()['id']}:{rule}", 1) for rule in ("crap", "complexity")
    ]
    assert "100.62 2/21 11 1 fee app.py:1" in " ".join(shop.risk("scan").stdout.split())


def test_findings_and_gates(shop):
    assert (rules(shop.scan()), shop.risk("scan").status) == (["crap", "complexity", "crap"], 0)
    assert rules(shop.scan("--rule", "coverage")) == ["coverage"]
    assert shop.risk("scan", "--fail-on", "warning", "--offset", 50).status == 1
    assert shop.risk("scan", "--fail-on", "warning", "--path", "busy").status == 0


def test_a_complex_file_that_the_report_lacks_passes_no_gate(repo):
    repo.write({"small.py": repo.branchy("small", 4), "untested.py": repo.branchy("untested", 5)})
    repo.record(21)
    gated = repo.risk("scan", "--fail-on", "warning", "--rule", "crap")
    assert (gated.status, "no score in untested.py." in " ".join(gated.stdout.split())) == (1, True)
    for way_out in ("--path app", "--path small", "--ignore coverage"):
        assert repo.risk("scan", "--fail-on", "warning", *way_out.split()).status == 0


def test_no_coverage_is_one_note_and_passes_no_gate(repo):
    repo.write({"app.py": "".join(repo.branchy(f"f{number}", 6) for number in range(50))})
    assert [finding["message"] for finding in repo.scan()["findings"]] == [
        "50 functions have no CRAP score: no coverage is recorded."
    ]
    assert len(repo.scan("--coverage-state", "missing")["findings"]) == 50
    assert repo.risk("scan", "--fail-on", "warning").status == 1


def test_show_marks_lines_and_says_how_many_more_to_cover(shop):
    shown = shop.risk("show", "app.py:4").stdout
    assert "\n   3 │         return 0\n!  4 │     if n == 1:\n" in shown
    assert "Covering 8 more lines" in shown
    assert crap(11, 2 + 8, 21) <= 30 < crap(11, 2 + 7, 21)
    report = shop.risk("show", "app.py", "fee", "--json").json
    assert (report["function"], report["detail"]["linesToCover"]) == (shop.function(), 8)
    shop.write({"app.py": shop.branchy(branches=30)})
    shop.record(61)
    assert "Tests alone cannot" in shop.risk("show", "app.py:fee").stdout


def test_show_picks_one_function_or_lists_the_candidates(repo):
    repo.write({"a.py": "class A:\n def run(s):\n  def inner():\n   pass\n\nclass B:\n def run(s): pass\n"})

    def shown(*arguments):
        report = repo.risk("show", "--json", *arguments).json
        return report["error"]["message"] if "error" in report else report["function"]["symbol"]

    assert [shown("a.py:4"), shown("a.py", "B.run"), shown("a.py", "inner"), shown("a.py", "run", "--line", 3)] == [
        "A.run.inner",
        "B.run",
        "A.run.inner",
        "A.run",
    ]
    assert "A.run (lines 2-4)\nB.run (lines 7-7)" in shown("a.py", "run")
    assert "Did you mean `B.run`?" in shown("a.py", "B.rnu")
    assert "not a file" in shown("absent.py:3")
    assert "not in a language" in shown(".gitignore:1")


def test_which_files_are_assessed(repo):
    repo.configure(exclude=["gen/"])
    left_out = ["gen/a.py", "dist/a.py", "lib/vendor/a.py", "out/ignored.py"]
    repo.write(dict.fromkeys([*left_out, "tests/test_a.py", "build/a.py"], "def f(): pass\n"))
    repo.write(dict.fromkeys(["a.d.ts", "a.min.js"], "function f() {}\n") | {"binary.py": b"\0"})
    (repo.root / "link.py").symlink_to("app.py")
    report = repo.scan()
    assert sorted(row["file"] for row in report["functions"]) == ["app.py", "build/a.py", "tests/test_a.py"]
    assert ([skip["file"] for skip in report["skipped"]], report["status"]) == (["binary.py"], "partial")
    assert (repo.risk("scan").status, repo.risk("scan", "--strict").status) == (0, 1)
    assert symbols(repo.scan("gen")) == symbols(repo.scan("out/ignored.py")) == ["f"]


def test_a_checkout_with_no_commit_and_one_that_git_cannot_read(write, git, shipworthy):
    root = write({"a.py": "def f(): pass\n", ".git": "gitdir: gone"})
    report = shipworthy("risk", "scan", root, "--json").json
    assert (symbols(report), report["snapshot"]["saved"], "Git cannot read" in report["notes"][0]) == (
        ["f"],
        False,
        True,
    )
    (root / ".git").unlink()
    git(root, "init", "-q")
    start = shipworthy("risk", "scan", root, "--json", "--priority", "churn").json["snapshot"]
    assert (start["commit"], shipworthy("risk", "review", root, "--snapshot", start["id"]).status) == (None, 0)


def test_a_file_name_that_is_not_utf8(repo):
    try:
        (repo.root / os.fsdecode(b"caf\xe9.py")).write_text("def f(): pass\n")
    except (OSError, UnicodeError):
        pytest.skip("this file system refuses such names")
    repo.record(21)
    report = repo.scan()
    assert (len(report["skipped"]), report["snapshot"]["saved"], report["functions"][0]["score"]) == (1, True, 11)


@pytest.mark.parametrize("files", [{"README.md": ""}, {"a.py": "x = 1\n"}, {"a.py": b"\0"}])
def test_nothing_to_assess_is_not_a_pass(files, write, shipworthy):
    result = shipworthy("risk", "scan", write(files), "--json")
    assert (result.status, result.json["error"]["code"]) == (2, "nothing_found")


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({".crap.json": '{"exlude": []}'}, "Did you mean `exclude`?"),
        ({".crap.json": '{"command": "npm test"}'}, "Expected `array"),
        ({".crap.json": "[]"}, "must hold a JSON object"),
        ({".crap.json": "{"}, "not valid JSON"),
        ({"shipworthy.toml": "[risk]\ncritical_path = []"}, "Did you mean `critical_paths`?"),
        ({"shipworthy.toml": "[risk.languages]\npyhton = false"}, "Did you mean `python`?"),
        ({"shipworthy.toml": "[risk.languages]\nkotlin = true"}, "A pack for it belongs in"),
        ({"shipworthy.toml": "[risk.languages]\nown = {grammar = 'a.so:b'}"}, "Expected `bool`"),
    ],
)
def test_bad_settings(files, message, write, shipworthy):
    result = shipworthy("risk", "scan", write({"a.py": "def f(): pass\n", **files}))
    assert (result.status, message in result.stderr) == (2, True)


def test_crap_json_is_read_as_it_is_and_our_settings_win(repo):
    experiment = {"kind": "benchmark", "name": "Replay", "version": "1", "command": ["node", "a.mjs"], "maxMs": 40}
    theirs = {
        "suite": "e2e",
        "exclude": ["app"],
        "checks": [["npm", "run", "tsc"]],
        "experiments": [experiment],
        "security": {},
    }
    repo.write({".crap.json": json.dumps(theirs).encode("utf-8-sig"), "a.go": "package a\nfunc F() {}\n"})
    report = repo.scan()
    assert (symbols(report), report["notes"]) == (
        ["F"],
        [".crap.json has keys that Shipworthy does not use: security."],
    )
    repo.write({"shipworthy.toml": "[risk]\nexclude = []\nlanguages = {go = false, kotlin = false}"})
    assert (symbols(repo.scan()), repo.scan()["snapshot"]["suite"]) == (["fee"], "e2e")


def test_only_changed_files_are_parsed_again(repo, monkeypatch):
    repo.write({"other.py": repo.branchy("other", 1)})
    repo.scan()
    parsed, original = [], measure.measure
    monkeypatch.setattr(measure, "measure", lambda path, *rest: parsed.append(path) or original(path, *rest))
    repo.write({"other.py": repo.branchy("other", 2)})
    assert (repo.function("other")["complexity"], parsed) == (3, ["other.py"])
    assert repo.scan()["functions"] == repo.scan("--no-cache")["functions"]
    assert sorted(parsed) == ["app.py", "other.py", "other.py"]


@pytest.mark.skipif(not hasattr(os, "fork"), reason="workers are forked")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize("workers_die", [False, True])
def test_workers_give_the_same_result_even_if_they_die(workers_die, repo, monkeypatch):
    repo.write({f"m{number}.py": repo.branchy(f"f{number}", number) for number in range(9)})
    alone = repo.scan("--no-cache")["functions"]
    parent, original, own = os.getpid(), measure.measure, []

    def measuring(path, *rest):
        if workers_die and os.getpid() != parent:
            os._exit(1)
        own.append(path)
        return original(path, *rest)

    monkeypatch.setattr(measure, "measure", measuring)
    monkeypatch.setattr(inventory, "_BYTES_A_WORKER", 1)
    monkeypatch.setattr(inventory, "available_workers", lambda: 2)
    assert repo.scan("--no-cache")["functions"] == alone
    assert len(own) == (10 if workers_die else 5)


def test_reading_runs_none_of_a_repositorys_programs(repo, tmp_path):
    repo.write({".gitattributes": "* filter=mark diff=mark\n"})
    repo.commit()
    for key in ("filter.mark.clean", "filter.mark.smudge", "diff.mark.textconv", "diff.external", "core.fsmonitor"):
        repo.git("config", key, f"touch {tmp_path / 'ran'} #")
    repo.write({"app.py": repo.branchy(branches=2)})
    for arguments in ("scan --priority churn", "scan --view integration", "review --gate"):
        assert repo.risk(*arguments.split()).status == 0
    assert not (tmp_path / "ran").exists()


def test_a_projects_text_stays_text_and_secrets_are_not_kept(repo, tmp_path):
    repo.write({"a.js": f'const o = {{\n  "{SECRET}\x1b[2J": a => {"a && " * 10}"{SECRET}",\n}};\n'})
    for arguments in ("scan", "scan --json", "show a.js:2", "show a.js:2 --json", "review", "review --chat"):
        printed = repo.risk(*arguments.split()).stdout
        assert "[masked]" in printed
        assert RANDOM_PART not in printed
        assert "\x1b" not in printed
    assert RANDOM_PART not in repr(load_snapshot(find_checkout(repo.root), repo.snapshot()))


def test_each_report_fits_its_shipped_schema(shop):
    shop.write({"app.py": shop.branchy(branches=12)})
    documents = {
        "record": shop.record(2),
        "scan": shop.scan("--priority", "churn"),
        "show": shop.risk("show", "app.py:1", "--json").json,
        "review": shop.review("--gate"),
    }
    for name, document in documents.items():
        schema = Path(package.__file__).with_name("report") / "schemas" / f"risk-{name}.json"
        jsonschema_rs.validate(json.loads(schema.read_text("utf-8")), document)
