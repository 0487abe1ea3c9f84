import json

import pytest


def state(repo, *arguments):
    function = repo.function("fee", *arguments)
    return function["coverage"]["status"], function["score"]


def test_a_recorded_suite_gives_fresh_scores(repo):
    assert state(repo) == ("missing", None)
    receipt = repo.record(21)
    snapshot = repo.scan()["snapshot"]
    assert state(repo) == ("fresh", 11)
    assert (receipt["run"], receipt["snapshot"], receipt["files"]) == (snapshot["run"], snapshot["input"], 1)
    assert repo.git("status", "--porcelain") == ""


@pytest.mark.parametrize(
    "file",
    ["app.py", "tests/test_app.py", "uv.lock", "pyproject.toml", "data/cases.json", "web/a.ts", "test.sh", "Makefile"],
)
def test_any_input_makes_it_stale_until_the_edit_is_undone(repo, file):
    repo.configure(exclude=["tests/"])
    repo.record(21)
    repo.write({file: repo.branchy() + "\n" if file == "app.py" else "\n"})
    assert state(repo) == ("stale", None)
    assert file in repo.scan()["notes"][0]
    repo.write({file: repo.branchy()}) if file == "app.py" else (repo.root / file).unlink()
    assert state(repo) == ("fresh", 11)


def test_another_command_is_another_suite(repo, tmp_path):
    repo.record(21)
    (tmp_path / "other.toml").write_text('[risk]\ncommand = ["make", "smoke"]\n')
    assert repo.scan("--config", tmp_path / "other.toml")["snapshot"]["coverage"] == "wrong-suite"


def test_prose_build_output_and_commits_leave_it_fresh(repo):
    repo.record(21)
    repo.write({"README.md": "a", "docs/clock.md": "a", "dist/app.js": "a", "out/a.json": "1"})
    repo.commit()
    assert state(repo) == ("fresh", 11)


def test_another_suites_coverage_gives_no_score(repo):
    repo.record(21)
    repo.configure(suite="integration")
    assert state(repo) == ("wrong-suite", None)


@pytest.mark.parametrize(
    ("plan", "status", "code"),
    [
        ("{write}; raise SystemExit(3)", 1, "suite_failed"),
        ("pass", 2, "report_unchanged"),
        ("import os; os.remove('out/lcov.info')", 2, "report_absent"),
        ("{write}; open('made.json', 'w')", 2, "source_changed"),
        ("open('out/lcov.info', 'w').write('SF:other.py\\nDA:1,1\\nend_of_record')", 2, "bad_coverage"),
        ("open('out/lcov.info', 'w').write('SF:app.py\\nDA:1,1')", 2, "bad_coverage"),
    ],
)
def test_a_refusal_leaves_the_old_receipt(repo, plan, status, code):
    run = repo.record(21)["run"]
    repo.write({"plan.txt": plan.format(write=f"open('out/lcov.info', 'w').write({repo.lcov(1)!r})")})
    result = repo.run_suite()
    (repo.root / "made.json").unlink(missing_ok=True)
    assert (result.status, result.json["error"]["code"]) == (status, code)
    assert (repo.scan()["snapshot"]["run"], state(repo)) == (run, ("fresh", 11))


def test_only_the_designated_command_is_run(repo):
    repo.plan(repo.lcov(21))
    assert repo.risk("record", "--json", repo.report, "--", *repo.suite, "-v").json["error"]["code"] == "wrong_command"
    (repo.root / ".crap.json").unlink()
    advice = repo.run_suite().json["error"]["message"]
    assert not (repo.root / repo.report).exists()
    repo.write({"shipworthy.toml": advice[advice.index("[risk]") :]})
    assert repo.run_suite().status == 0


def test_a_program_that_is_not_there(repo):
    repo.configure(command=["no-such-runner"])
    assert repo.risk("record", "--json", repo.report, "--", "no-such-runner").json["error"]["code"] == "cannot_start"


def test_it_needs_git(write, shipworthy, monkeypatch):
    monkeypatch.chdir(write({"app.py": ""}))
    assert shipworthy("risk", "record", "--json", "a", "--", "b").json["error"]["code"] == "not_a_checkout"


def test_the_suites_output_goes_to_stderr(repo):
    repo.plan(repo.lcov(21), "print('3 passed')")
    result = repo.run_suite()
    assert "3 passed" in result.stderr
    assert result.json["suite"] == "unit"


def test_the_report_itself_need_not_be_ignored(repo):
    report = {"meta": {}, "files": {"app.py": {"executed_lines": list(range(1, 23)), "missing_lines": []}}}
    repo.write({"plan.txt": f"open('coverage.json', 'w').write({json.dumps(report)!r})"})
    assert repo.risk("record", "coverage.json", "--", *repo.suite).status == 0
    assert state(repo) == ("fresh", 11)


def test_a_receipt_serves_every_folder_of_the_checkout(repo):
    package = repo.at(repo.root / "packages/shop")
    package.write({"app.py": repo.branchy(branches=2)})
    package.record(5)
    assert state(package) == ("fresh", 3)
    assert {row["file"]: row["score"] for row in repo.scan()["functions"]} == {
        "packages/shop/app.py": 3,
        "app.py": None,
    }
    repo.write({"test_all.py": ""})
    assert state(package) == ("stale", None)
