"""Rebuilds the table of common tool names that the rule `name_collision_cross_server` reads.

Usage: python scripts/count_tool_names.py FOLDER

FOLDER holds `servers.jsonl.gz`: one server a line, as `{"name": ..., "repo": ..., "tools": [{"name": ...}]}`.
"""

import gzip
import json
import sys
from collections import Counter
from pathlib import Path

TABLE = Path(__file__).parent.parent / "src/shipworthy/lint/data/tool-names.json"
ABOUT = (
    "In how many unrelated servers each tool name occurs. Counted by scripts/count_tool_names.py over the catalogs "
    "collected by Toucan (MIT), mcpm.sh (MIT), LiveMCPBench (Apache-2.0) and Docker's MCP registry (MIT),"
    " mostly in 2025."
)


def are_related(one: set[str], other: set[str]) -> bool:
    """Forks and versions of one server share most of their names, and nobody installs both."""
    shared = len(one & other)
    return one == other or (shared > 1 and 2 * shared >= min(len(one), len(other)))


def families(servers: list[dict]) -> list[set[str]]:
    found: list[tuple[str | None, set[str]]] = []
    for server in sorted(servers, key=lambda server: -len(server["tools"])):
        repo, names = (server.get("repo") or "").lower() or None, {tool["name"] for tool in server["tools"]}
        family = next((known for home, known in found if (repo and repo == home) or are_related(names, known)), None)
        if family is None:
            found.append((repo, names))
        else:
            family |= names
    return [names for _, names in found]


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    with gzip.open(Path(sys.argv[1], "servers.jsonl.gz"), "rt", encoding="utf-8") as lines:
        unrelated = families([json.loads(line) for line in lines])
    counts = Counter(name for names in unrelated for name in names)
    names = {name: count for name, count in sorted(counts.items()) if count > 1}
    table = {"version": 1, "about": ABOUT, "servers": len(unrelated), "names": names}
    TABLE.write_text(json.dumps(table, indent=1) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
