"""What the audit's tests have in common."""

import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

SERVERS = Path(__file__).with_name("servers")


def tides(*quirks):
    """The test server's command. Leaving out `site` halves the time that it takes to start."""
    return [sys.executable, "-S", str(SERVERS / "tides.py"), *quirks]


def stdio(*quirks):
    return ["--stdio", *tides(*quirks)]


def failures(report):
    """Rule id -> message, of the rules that count in the score."""
    readiness = report["readiness"]["results"] * report["readiness"]["counted_in_main"]
    return {result["rule_id"]: result["message"] for result in report["results"] + readiness if not result["passed"]}


def skips(report):
    return {skip["rule_id"]: skip["reason"] for skip in report["skipped_rules"]}


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@contextmanager
def listening(*command):
    """Runs a program that takes a port as its last argument, and gives that port's origin once it listens."""
    port = free_port()
    with subprocess.Popen([*map(str, command), str(port)]) as process:
        try:
            while process.poll() is None:
                with socket.socket() as probe:
                    if probe.connect_ex(("127.0.0.1", port)) == 0:
                        break
                time.sleep(0.05)
            yield f"http://127.0.0.1:{port}"
        finally:
            process.kill()
