"""Nothing that we start outlives the run."""

import signal
import subprocess
import sys
import time

import psutil
import pytest
from audit.reading import failures, stdio

from shipworthy.audit.gather import plan
from shipworthy.core.errors import ShipworthyError
from shipworthy.core.process import Child, run_process


@pytest.fixture
def pids(tmp_path):
    """The folder in which the server notes its processes."""
    (tmp_path / "pids").mkdir()
    return tmp_path / "pids"


def is_running(pid):
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def survivors(pids):
    started = [int(file.name) for file in pids.iterdir()]
    assert started
    return list(filter(is_running, started))


@pytest.mark.parametrize(
    ("quirk", "rule"),
    [
        ("leaves-a-helper", "process_leaves_no_children"),
        ("leaves-a-daemon", "process_leaves_no_children"),
        ("lingers", "process_exits_on_eof"),
    ],
)
def test_what_is_left_running_is_reported_and_ended(audit, pids, monkeypatch, quirk, rule):
    monkeypatch.setattr("shipworthy.wire.stdio._SETTLE_SECONDS", 0.1)
    if quirk == "lingers":
        monkeypatch.setattr(plan, "_EXIT_SECONDS", 0.1)
    assert rule in failures(audit("--env", f"PID_DIR={pids}", *stdio(quirk)).json)
    assert survivors(pids) == []


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupted_audit_ends_the_server(pids, number):
    command = ["audit", "--env", f"PID_DIR={pids}", *stdio("leaves-a-helper", "stall:initialize")]
    with subprocess.Popen(
        [sys.executable, "-m", "shipworthy", *command],
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a background job starts with it ignored
    ) as process:
        while len(list(pids.iterdir())) < 3 and process.poll() is None:
            time.sleep(0.02)
        process.send_signal(number)
        assert b"Traceback" not in process.communicate(timeout=50)[1]
    assert process.returncode == 130
    assert survivors(pids) == []


def test_a_server_gets_only_the_variables_that_it_is_given(audit, monkeypatch):
    monkeypatch.setenv("ECHO", "-x")
    assert audit(*stdio()).json["server_info"]["name"] == "tides"
    assert audit("--env", "ECHO", *stdio()).json["server_info"]["name"] == "tides-x"


def test_a_program_that_ignores_sigterm_is_killed():
    program = (
        "import os, signal, time; signal.signal(15, signal.SIG_IGN); print(os.getpid(), flush=True); time.sleep(60)"
    )
    with Child([sys.executable, "-S", "-c", program]) as child, child.process.stdout, child.process.stderr:
        child.process.stdout.readline()
    assert child.wait(30) == -signal.SIGKILL


def test_a_program_is_ended_at_the_time_limit():
    assert run_process([sys.executable, "-S", "-c", "import time; time.sleep(60)"], timeout=0.05).status is None


def test_output_is_bounded_and_its_end_is_kept():
    finished = run_process(
        [sys.executable, "-S", "-c", "print('a' * 200000 + 'end'); raise SystemExit(3)"], timeout=30, keep_bytes=5
    )
    assert finished == (3, "aend\n", "", True)


def test_a_missing_program_is_named():
    with pytest.raises(ShipworthyError, match="`no-such-program` cannot be started"):
        run_process(["no-such-program"], timeout=1)
