"""Times `shipworthy audit` beside mcpscore on a stdio server with 2 tools, and on one with 5,000.

    python benchmarks/audit.py --peer PATH/TO/mcpscore

The server needs only the standard library, so nearly all that is measured is the auditor.
"""

import argparse
import os
import shlex
import sys
import tempfile
from pathlib import Path

from measure import compare, table

SERVER = [sys.executable, str(Path(__file__).resolve().parent.parent / "tests/audit/servers/tides.py")]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--peer", required=True, help="the mcpscore command")
    parser.add_argument("--ours", default=str(Path(sys.executable).with_name("shipworthy")))
    parser.add_argument("--runs", type=int, default=7)
    arguments = parser.parse_args()
    tools = {"shipworthy": [*shlex.split(arguments.ours), "audit"], "mcpscore": shlex.split(arguments.peer)}
    with tempfile.TemporaryDirectory() as bytecode:
        # An installed package has its bytecode; an editable one gets it here, in the warm-up.
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        os.environ["PYTHONPYCACHEPREFIX"] = bytecode
        for title, quirks, runs in (("2 tools", [], arguments.runs), ("5,000 tools", ["crowded"], 1)):
            commands = {name: [*tool, "--json", "--stdio", *SERVER, *quirks] for name, tool in tools.items()}
            costs = compare(commands, runs=runs, warm_up=not quirks, statuses=(0,))
            print(f"{title}\n\n{table(costs)}\n", flush=True)


if __name__ == "__main__":
    main()
