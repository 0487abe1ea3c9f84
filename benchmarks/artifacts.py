"""`shipworthy artifacts`, without and with its cache, beside skillsaw and agnix on one collection.

python benchmarks/artifacts.py CHECKOUT --skillsaw "skillsaw" --agnix "agnix"
"""

import argparse
import os
import shlex
import tempfile

from measure import compare, table

_COLD, _WARM = "shipworthy artifacts --no-cache", "shipworthy artifacts, cached"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", help="a collection of plugins, such as a checkout of wshobson/agents")
    parser.add_argument("--skillsaw", required=True, metavar="COMMAND")
    parser.add_argument("--agnix", required=True, metavar="COMMAND")
    parser.add_argument("--shipworthy", default="shipworthy", metavar="COMMAND")
    parser.add_argument("--runs", type=int, default=5)
    arguments = parser.parse_args()
    ours = [*shlex.split(arguments.shipworthy), "artifacts", arguments.folder]
    commands = {
        _COLD: [*ours, "--no-cache"],
        _WARM: ours,
        "skillsaw": [*shlex.split(arguments.skillsaw), arguments.folder],
        "agnix": [*shlex.split(arguments.agnix), arguments.folder],
    }
    with tempfile.TemporaryDirectory() as cache:
        # The warm-up run fills this, and compiles the bytecode that an installed package already has.
        os.environ["XDG_CACHE_HOME"] = cache
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        costs = compare(commands, runs=arguments.runs)
    print(table(costs))
    for clock in ("wall", "cpu"):
        cold, warm, skillsaw, agnix = (getattr(costs[name], clock) for name in commands)
        print(f"{clock}: {skillsaw / cold:.1f}x as fast as skillsaw uncached; {warm / agnix:.2f}x agnix's time cached")


if __name__ == "__main__":
    main()
