"""Times `shipworthy lint --no-cache` beside `mcpolish lint`, on a two-tool server and on the folders given.

python benchmarks/lint.py --peer PATH/TO/mcpolish [PATH/TO/mcp_atlassian]
"""

import argparse
import compileall
import json
import shlex
import subprocess
import sys
import tempfile
from importlib.util import find_spec
from pathlib import Path

from measure import compare, table

TWO_TOOLS = '''from mcp.server.fastmcp import FastMCP

mcp = FastMCP("notes")


@mcp.tool()
def add_note(title: str, body: str) -> str:
    """Save a note under a title, and return its id. Use it when the user wants something remembered."""
    return title


@mcp.tool()
def search(query: str, limit: int = 10) -> list[str]:
    """Find notes."""
    return []
'''


def benchmark(title: str, folder: Path, commands: dict[str, list[str]], runs: int) -> None:
    commands = {name: [*command, str(folder)] for name, command in commands.items()}
    # A tool that found nothing would look fast.
    reports = {
        name: subprocess.run([*each, "--format", "json"], capture_output=True) for name, each in commands.items()
    }
    found = ", ".join(f"{name} {json.loads(done.stdout)['tools_found']}" for name, done in reports.items())
    print(f"{title} (tools found: {found})\n\n{table(compare(commands, runs=runs, warm_up=False))}\n", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="*", type=Path)
    parser.add_argument("--peer", required=True, help="the command that starts mcpolish")
    parser.add_argument("--ours", default=str(Path(sys.executable).with_name("shipworthy")))
    parser.add_argument(
        "--runs", type=int, default=5, help="for each folder; the small server gets three times as many"
    )
    arguments = parser.parse_args()
    # pip compiles what it installs, as it did the peer, but not an editable install.
    if spec := find_spec("shipworthy"):
        compileall.compile_dir(Path(spec.origin).parent, quiet=2)
    commands = {
        "shipworthy": [*shlex.split(arguments.ours), "lint", "--no-cache"],
        "mcpolish": [*shlex.split(arguments.peer), "lint"],
    }
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch, "server.py").write_text(TWO_TOOLS)
        benchmark("Two tools", Path(scratch), commands, 3 * arguments.runs)
    for folder in arguments.folders:
        benchmark(folder.name, folder, commands, arguments.runs)


if __name__ == "__main__":
    main()
