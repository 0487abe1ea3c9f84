#!/usr/bin/env python3
"""Proves the change-risk workflow end to end, in a new Git repository with a real test suite.

A function with eleven paths is tested once, then fully, then broken, then replaced by a table. Every score is
checked against the published figure and against a calculation of this script's own from the raw LCOV lines.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

REPORT = "coverage/lcov.info"
STATUSES = {
    200: "OK",
    201: "Created",
    204: "No Content",
    301: "Moved Permanently",
    400: "Bad Request",
    401: "Unauthorized",
    403: "Forbidden",
    404: "Not Found",
    429: "Too Many Requests",
    500: "Internal Server Error",
}
EVERY_ANSWER = STATUSES | {999: "Unknown"}


@dataclass(frozen=True)
class Stack:
    source: str
    tests: str
    command: list[str]
    branches: str
    table: str
    suite: Callable[[dict[int, str]], str]
    head_lines: int  # at the top of the function, which run when it is defined and so are not its own
    figures: tuple[str, str, str]


NODE = Stack(
    source="status.mjs",
    tests="status.test.mjs",
    command=[
        "node",
        "--test",
        "--experimental-test-coverage",
        "--test-reporter=lcov",
        f"--test-reporter-destination={REPORT}",
    ],
    branches="export function describe(code) {\n"
    + "".join(f'  if (code === {code}) {{\n    return "{text}";\n  }}\n\n' for code, text in STATUSES.items())
    + '  return "Unknown";\n}\n',
    table=f"const TEXTS = {json.dumps(STATUSES)};\n"
    'export function describe(code) {\n  return TEXTS[code] ?? "Unknown";\n}\n',
    suite=lambda answers: (
        'import assert from "node:assert";\nimport test from "node:test";\nimport { describe } from "./status.mjs";\n'
        + "".join(
            f'test("{code}", () => assert.equal(describe({code}), "{text}"));\n' for code, text in answers.items()
        )
    ),
    head_lines=0,
    figures=("5/43 94.51", "43/43 11.00", "3/3 2.00"),
)
_PYTEST_THEN_REPORT = (
    "import subprocess, sys; coverage = [sys.executable, '-B', '-m', 'coverage']; "
    "subprocess.run([*coverage, 'run', '-m', 'pytest', '-q'], check=True); "
    f"subprocess.run([*coverage, 'lcov', '-o', '{REPORT}'], check=True)"
)
PYTHON = Stack(
    source="status.py",
    tests="test_status.py",
    command=[sys.executable, "-c", _PYTEST_THEN_REPORT],
    branches="def describe(code):\n"
    + "".join(f'    if code == {code}:\n        return "{text}"\n' for code, text in STATUSES.items())
    + '    return "Unknown"\n',
    table=f'TEXTS = {STATUSES}\n\n\ndef describe(code):\n    return TEXTS.get(code) or "Unknown"\n',
    suite=lambda answers: (
        "from status import describe\n"
        + "".join(f'def test_{code}():\n    assert describe({code}) == "{text}"\n' for code, text in answers.items())
    ),
    head_lines=1,
    figures=("2/21 100.62", "21/21 11.00", "1/1 2.00"),
)


class Proof:
    def __init__(self, stack: Stack, folder: Path) -> None:
        self.stack, self.folder = stack, folder

    def run(self) -> None:
        stack, (one_tested, all_tested, looked_up) = self.stack, self.stack.figures
        self.start()
        expect("before any receipt", self.figure(), "missing")
        expect("one status tested", self.recorded(), one_tested)
        start = self.risk("scan")
        (hotspot,) = (hotspot for hotspot in start["hotspots"]["items"] if hotspot["rule"] == "crap")
        since = "--snapshot", start["snapshot"]["id"]

        self.write(stack.tests, stack.suite(EVERY_ANSWER))
        expect("tests edited, not rerun", self.figure(), "stale")
        expect("every status tested", self.recorded(), all_tested)
        review = self.risk("review", *since, "--finding", hotspot["id"])
        expect("the followed finding", review["selected"]["status"], "resolved")
        expect("after tests alone", states(review), "crap resolved, complexity pre-existing")

        self.write(stack.source, stack.branches.replace("Unauthorized", "Forbidden"))
        expect("a wrong answer for 401", self.record()["error"]["code"], "suite_failed")
        expect("after the refusal", self.figure(), "stale")

        self.write(stack.source, stack.table)
        expect("a table lookup", self.recorded(), looked_up)
        review = self.risk("review", *since)
        expect("after the lookup", states(review), "crap resolved, complexity resolved")
        expect("session grade", review["summary"]["rating"], "10.0/10")

    def start(self) -> None:
        (self.folder / "coverage").mkdir()
        self.write(".gitignore", "coverage/\n.coverage\n")
        self.write(".crap.json", json.dumps({"command": self.stack.command, "exclude": [self.stack.tests]}))
        self.write(self.stack.source, self.stack.branches)
        self.write(self.stack.tests, self.stack.suite({200: "OK"}))
        git = ["git", "-c", "user.name=Proof", "-c", "user.email=proof@example.com"]
        environment = {**os.environ, "GIT_CONFIG_GLOBAL": os.devnull}
        for step in (["init", "-qb", "main"], ["add", "."], ["commit", "-qm", "Start"]):
            subprocess.run([*git, *step], cwd=self.folder, env=environment, check=True)

    def write(self, name: str, text: str) -> None:
        (self.folder / name).write_text(text, "utf-8")

    def risk(self, action: str, *arguments: str) -> Any:
        command = [sys.executable, "-m", "shipworthy", "risk", action, "--json", *arguments]
        return json.loads(subprocess.run(command, cwd=self.folder, capture_output=True).stdout)

    def record(self) -> Any:
        return self.risk("record", REPORT, "--", *self.stack.command)

    def recorded(self) -> str:
        return self.record().get("error", {}).get("message") or self.figure()

    def figure(self) -> str:
        (function,) = self.risk("scan")["functions"]
        coverage, score = function["coverage"], function["score"]
        if score is None:
            return str(coverage["status"])
        if abs(score - (own := self.score_from_lcov(function))) > 1e-9:
            return f"{score}, where the LCOV lines give {own}"
        return f"{coverage['covered']}/{coverage['executable']} {score:.2f}"

    def score_from_lcov(self, function: dict[str, Any]) -> float:
        section = (self.folder / REPORT).read_text("utf-8").split(f"SF:{self.stack.source}\n")[1].split("end_of")[0]
        rows = (line[3:].split(",") for line in section.splitlines() if line.startswith("DA:"))
        lines = range(function["start"] + self.stack.head_lines, function["end"] + 1)
        ran = [int(hits) > 0 for number, hits, *_ in rows if int(number) in lines]
        return float(function["complexity"] ** 2 * (1 - sum(ran) / len(ran)) ** 3 + function["complexity"])


def states(review: Any) -> str:
    return ", ".join(f"{delta['before']['rule']} {delta['status']}" for delta in review["findings"]["items"])


def expect(stage: str, found: str, wanted: str) -> None:
    print(f"{stage:26}{found}")
    if found != wanted:
        sys.exit(f"The proof failed: expected {wanted}.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("stack", choices=["node", "python"], help="Node's test runner, or pytest and coverage.py")
    with tempfile.TemporaryDirectory() as scratch:
        Proof({"node": NODE, "python": PYTHON}[parser.parse_args().stack], Path(scratch)).run()
    print("The proof holds.")
