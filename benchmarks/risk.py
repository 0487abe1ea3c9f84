"""Times `shipworthy risk scan` beside lizard on the same files, without and with the cache, and at ten times the size.

python benchmarks/risk.py --peer "lizard -t 2" django/ hono/
"""

import argparse
import compileall
import json
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from measure import compare, table

import shipworthy

SCAN = [sys.executable, "-m", "shipworthy", "risk", "scan"]
GROWTH = 10


def copy_assessed(folder: Path, copy: Path, suffixes: list[str]) -> str:
    """Both tools get the same files. The peer would otherwise also pay for vendored code that a scan leaves out."""
    report = json.loads(subprocess.run([*SCAN, folder, "--json"], stdout=subprocess.PIPE, check=True).stdout)
    files = {row["file"] for row in report["functions"] if Path(row["file"]).suffix in suffixes}
    for file in files:
        (copy / file).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(folder / file, copy / file)
    functions = sum(row["file"] in files for row in report["functions"])
    lines = sum((copy / file).read_bytes().count(b"\n") for file in files)
    return f"{folder.resolve().name}: {len(files):,} files, {lines:,} lines, {functions:,} functions"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--peer", required=True, help="a command that takes the folder as its last argument")
    parser.add_argument("--suffixes", nargs="+", default=[".py", ".ts", ".tsx"], help="those that the peer reads too")
    parser.add_argument("--runs", type=int, default=5)
    arguments = parser.parse_args()
    # pip compiles what it installs, as it did the peer, but not an editable install.
    compileall.compile_dir(Path(shipworthy.__file__).parent, quiet=2)
    for folder in arguments.folders:
        with tempfile.TemporaryDirectory() as scratch:
            os.environ["XDG_CACHE_HOME"] = os.path.join(scratch, "cache")
            one, many = Path(scratch, "one"), Path(scratch, "many")
            print(f"\n{copy_assessed(folder, one, arguments.suffixes)}\n", flush=True)
            commands = {
                "shipworthy, no cache": [*SCAN, one, "--json", "--no-cache"],
                "shipworthy, cached": [*SCAN, one, "--json"],
                "peer": [*shlex.split(arguments.peer), one],
            }
            costs = compare(commands, runs=arguments.runs)
            for number in range(GROWTH):
                shutil.copytree(one, many / str(number))
            larger = {f"shipworthy, no cache, {GROWTH} copies": [*SCAN, many, "--json", "--no-cache"]}
            print(table(costs | compare(larger, runs=1, warm_up=False)))
            cold, warm, peer = costs.values()
            for name, ours in (("Without the cache", cold), ("With the cache", warm)):
                print(f"\n{name}: {peer.wall / ours.wall:.1f}x the peer's speed, {peer.cpu / ours.cpu:.1f}x by CPU")


if __name__ == "__main__":
    main()
