import json
import sys
from pathlib import Path

import pytest

# Stands in for a test runner: it runs `plan.txt`, which a test writes, and which is not an input of the fingerprint.
SUITE = [sys.executable, "-S", "-c", "exec(open('plan.txt').read())"]
REPORT = "out/lcov.info"


def branchy(name="fee", branches=10):
    """A Python function of complexity `branches + 1`, with `2 * branches + 1` lines below its `def`."""
    arms = "".join(f"    if n == {number}:\n        return {number}\n" for number in range(branches))
    return f"def {name}(n):\n{arms}    return -1\n"


class Repository:
    """A Git checkout with a designated suite, driven through the command line."""

    suite, report, branchy = SUITE, REPORT, staticmethod(branchy)

    def __init__(self, root: Path, git, shipworthy, monkeypatch):
        self.root, self._git, self._shipworthy, self._monkeypatch = root, git, shipworthy, monkeypatch

    def at(self, root):
        return Repository(root, self._git, self._shipworthy, self._monkeypatch)

    def write(self, files):
        for name, text in files.items():
            (self.root / name).parent.mkdir(parents=True, exist_ok=True)
            (self.root / name).write_bytes(text.encode() if isinstance(text, str) else text)

    def configure(self, **settings):
        self.write({".crap.json": json.dumps({"command": SUITE, **settings})})

    def git(self, *arguments):
        return self._git(self.root, *arguments)

    def commit(self):
        self.git("add", "-A")
        self.git("commit", "-qm", "Change")
        return self.git("rev-parse", "HEAD")

    def risk(self, *arguments):
        self._monkeypatch.chdir(self.root)
        return self._shipworthy("risk", *arguments)

    def lcov(self, covered, file="app.py"):
        """Every line of `file` is measured, and the first `covered` after the first ran."""
        count = (self.root / file).read_text().count("\n")
        rows = "".join(f"DA:{line},{int(line <= covered + 1)}\n" for line in range(1, count + 1))
        return f"SF:{file}\n{rows}end_of_record\n"

    def plan(self, report, then=""):
        self.write({"plan.txt": f"open({REPORT!r}, 'w').write({report!r})\n{then}", "out/.keep": ""})

    def run_suite(self):
        return self.risk("record", "--json", REPORT, "--", *SUITE)

    def record(self, covered, file="app.py"):
        self.plan(self.lcov(covered, file))
        result = self.run_suite()
        assert result.status == 0, result.stderr
        return result.json

    def scan(self, *arguments):
        return self.risk("scan", "--json", *arguments).json

    def function(self, symbol="fee", *arguments):
        (found,) = (row for row in self.scan(*arguments)["functions"] if row["symbol"] == symbol)
        return found

    def snapshot(self):
        return self.scan()["snapshot"]["id"]

    def review(self, *arguments):
        return self.risk("review", "--json", *arguments).json

    def states(self, *arguments):
        """(symbol, rule, state) of each finding in a review, but for missing scores."""
        deltas = self.review(*arguments)["findings"]["items"]
        found = [(delta["symbol"], delta["findingId"].partition(":")[2], delta["status"]) for delta in deltas]
        return [row for row in found if row[1] != "coverage"]


@pytest.fixture
def repo(write, git, shipworthy, monkeypatch):
    """One commit on `main`, with `fee` of complexity 11 in app.py."""
    root = write({"app.py": branchy(), ".gitignore": "out/\nplan.txt\n"})
    repository = Repository(root, git, shipworthy, monkeypatch)
    repository.configure()
    repository.git("init", "-qb", "main")
    repository.commit()
    return repository


@pytest.fixture
def lines_covered(shipworthy):
    """For each symbol: `covered/executable`, or why it has no score."""

    def scan(folder, report):
        document = shipworthy("risk", "scan", folder, "--coverage", report, "--json").json
        assert "error" not in document, document["error"]
        coverages = {row["symbol"]: row["coverage"] for row in document["functions"]}
        return {
            symbol: f"{of['covered']}/{of['executable']}" if of["executable"] else of["reason"] or of["status"]
            for symbol, of in coverages.items()
        }

    return scan
