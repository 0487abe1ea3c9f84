"""A kill during a write, a full disk and runs at the same time lose nothing and corrupt nothing."""

import io
import json
import os
import signal
import sqlite3
import sys
from contextlib import closing, suppress
from itertools import count

import pytest

from shipworthy.cli.main import run

resource = pytest.importorskip("resource", reason="these tests fork, and limit the size of files")
pytestmark = pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")


def start(repo, *arguments, first=lambda: None):
    """A command in a forked process, whose stdout is a pipe that `finish` reads."""
    reader, writer = os.pipe()
    if pid := os.fork():
        os.close(writer)
        return pid, reader
    status = 99
    try:
        os.chdir(repo.root)
        sys.stdout, sys.stderr = os.fdopen(writer, "w"), io.StringIO()
        first()
        status = run(["risk", arguments[0], "--json", *arguments[1:]])
        sys.stdout.flush()
    finally:
        os._exit(status)


def finish(process):
    pid, reader = process
    with os.fdopen(reader) as pipe:
        printed = pipe.read()
    status = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
    return status, json.loads(printed) if status >= 0 else None


def killed_at_statement(number):
    def arm():
        connect, statements = sqlite3.connect, count()

        def trace(statement):
            if not statement.startswith(("SELECT", "PRAGMA")) and next(statements) == number:
                os.kill(os.getpid(), signal.SIGKILL)

        def traced(*arguments, **options):
            connection = connect(*arguments, **options)
            connection.set_trace_callback(trace)
            return connection

        sqlite3.connect = traced

    return arm


def files_limited_to(size, *, fatal):
    """A write past `size` is cut short. Then the next fails as on a full disk, or else kills the process."""

    def arm():
        signal.signal(signal.SIGXFSZ, signal.SIG_DFL if fatal else signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))

    return arm


def assert_sound(repo, snapshots):
    for file in (repo.root / ".git/shipworthy").glob("*.db"):
        with closing(sqlite3.connect(file)) as database, suppress(sqlite3.OperationalError):  # it has no tables yet
            assert database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
            snapshots = {*snapshots, *(row[0] for row in database.execute("SELECT id FROM snapshots"))}
    for snapshot in snapshots:
        assert repo.review("--snapshot", snapshot)["baseline"]["id"] == snapshot


def test_a_kill_before_any_statement_of_the_first_recording(repo):
    repo.plan(repo.lcov(21))
    for number in count():
        status, _ = finish(start(repo, "record", repo.report, "--", *repo.suite, first=killed_at_statement(number)))
        assert_sound(repo, [])
        assert repo.function()["score"] in (None, 11)
        if status == 0:
            break
        assert status == -signal.SIGKILL
        for file in (repo.root / ".git/shipworthy").iterdir():
            file.unlink()
    assert number > 10
    assert repo.function()["score"] == 11


@pytest.mark.parametrize("fatal", [True, False], ids=["killed in a write", "full disk"])
def test_a_write_that_stops_partway(repo, fatal):
    # Enough functions that a receipt and a snapshot each outgrow SQLite's other files.
    repo.write({"app.py": repo.branchy() + "".join(f"def f{n}():\n    pass\n" for n in range(1500))})
    old = repo.record(2)["run"]
    saved, statuses = [repo.snapshot()], set()
    repo.write({"out/next": repo.lcov(21), "plan.txt": f"import os; os.replace('out/next', {repo.report!r})"})
    for size in (0, 4_000, 33_000, 45_000, 60_000, 90_000, 130_000, 10**7):
        repo.write({"out/next": repo.lcov(21)})
        arguments = "record", repo.report, "--", *repo.suite
        status, report = finish(start(repo, *arguments, first=files_limited_to(size, fatal=fatal)))
        statuses.add(status)
        scan = repo.scan("--limit", 1)
        # Either receipt is whole, and one that was acknowledged is the one that stands.
        assert round(repo.function()["score"], 2) == (100.62 if scan["snapshot"]["run"] == old else 11)
        assert status != 0 or scan["snapshot"]["run"] == report["run"]
        assert status != 2 or report["error"]["code"] == "store"
    assert statuses == {0, -signal.SIGXFSZ if fatal else 2}
    assert_sound(repo, saved)


def test_on_a_full_disk_a_scan_still_reports_and_says_that_it_was_not_saved(repo):
    status, report = finish(start(repo, "scan", first=files_limited_to(0, fatal=False)))
    assert (status, len(report["functions"]), report["snapshot"]["saved"]) == (0, 1, False)
    assert "was not saved" in report["notes"][0]
    assert_sound(repo, [repo.snapshot()])


def test_runs_at_once_from_several_worktrees(repo, tmp_path):
    checkouts = []
    for number in range(6):
        repo.git("worktree", "add", "-q", str(tmp_path / f"tree{number}"))
        checkouts.append(checkout := repo.at(tmp_path / f"tree{number}"))
        checkout.write({"app.py": repo.branchy(branches=number + 1)})
        checkout.plan(checkout.lcov(99))
    scans = [start(checkout, "scan") for checkout in checkouts * 2]
    recordings = [start(checkout, "record", repo.report, "--", *repo.suite) for checkout in checkouts]
    reports = [finish(process)[1] for process in scans]
    assert [finish(process)[1]["notes"] for process in recordings] == [[]] * 6
    assert [report["notes"] for report in reports] == [[]] * 12
    assert_sound(repo, [report["snapshot"]["id"] for report in reports])
    assert [checkout.function()["score"] for checkout in checkouts] == [2, 3, 4, 5, 6, 7]


def test_a_damaged_store_is_named_and_left_alone(repo):
    repo.record(21)
    for file in (stores := list((repo.root / ".git/shipworthy").glob("*.db"))):
        file.write_bytes(b"not a database" * 100)
    report = repo.scan()
    assert (report["functions"][0]["score"], report["snapshot"]["saved"], len(report["notes"])) == (None, False, 2)
    assert all(
        file.read_bytes() == b"not a database" * 100 and str(file.name) in str(report["notes"]) for file in stores
    )
