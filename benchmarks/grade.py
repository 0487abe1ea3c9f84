"""The offline grade of a registry on one core, beside the reference's signals alone.

python benchmarks/grade.py REGISTRY --peer /path/to/venv/bin/tdqs

REGISTRY is a folder with `servers.jsonl.gz`. Each side handles every server in one process, since starting 600 would
measure little else. The two commands are then timed on the largest server, as a user would run them.
"""

import argparse
import gzip
import json
import sys
import tempfile
from pathlib import Path

from measure import compare, table

LOAD = "import gzip, json, sys; servers = map(json.loads, gzip.open(sys.argv[1]))\n"
OURS = """
import msgspec
from shipworthy.core.catalog import Catalog, Tool
from shipworthy.grade.estimate.judge import OfflineJudge
from shipworthy.grade.pipeline import grade_catalog

for server in servers:
    catalog = Catalog(name=server["name"], kind="list", tools=tuple(map(Tool, server["tools"])))
    sys.stdout.buffer.write(msgspec.json.encode(grade_catalog(catalog, OfflineJudge())))
"""
PEER = """
from tdqs import ToolDefinition, lint_server

for server in servers:
    tools = [ToolDefinition.model_validate(tool) for tool in server["tools"]]
    sys.stdout.write(lint_server(server_name=server["name"], tools=tools).model_dump_json())
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("registry", type=Path)
    parser.add_argument("--peer", type=Path, required=True, help="the `tdqs` command, beside its environment's python")
    parser.add_argument("--runs", type=int, default=5)
    args = parser.parse_args()
    file = args.registry / "servers.jsonl.gz"
    with gzip.open(file) as lines:
        sizes = [(len(json.loads(line)["tools"]), line) for line in lines]
    tools, (most, largest) = sum(size for size, _ in sizes), max(sizes)

    whole = {
        "shipworthy, the whole offline grade": [sys.executable, "-c", LOAD + OURS, file],
        "tdqs lint, signals alone": [args.peer.with_name("python"), "-c", LOAD + PEER, file],
    }
    costs = compare(whole, runs=args.runs, statuses=[0])
    print(f"{len(sizes):,} servers and {tools:,} tools, in one process:\n\n{table(costs)}\n")
    for name, cost in costs.items():
        print(f"{name}: {tools / cost.cpu:,.0f} tools a second of CPU, start-up included")

    with tempfile.TemporaryDirectory() as folder:
        saved = Path(folder, "tools.json")
        saved.write_bytes(largest)
        commands = {
            "shipworthy grade": [sys.executable, "-m", "shipworthy", "grade", saved, "--judge", "offline", "--json"],
            "tdqs lint": [args.peer, "lint", "--file", saved, "--format", "json"],
        }
        print(f"\nThe commands, on one server of {most} tools:\n\n{table(compare(commands, runs=args.runs))}")


if __name__ == "__main__":
    main()
