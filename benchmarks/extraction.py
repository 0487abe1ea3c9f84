"""How well the tools read from source agree with what the same servers really list.

python benchmarks/extraction.py SOURCE LIST [SOURCE LIST ...]
"""

import sys
from collections import Counter
from pathlib import Path

from shipworthy.core.config import Config
from shipworthy.core.project import Project
from shipworthy.extract.saved import read_list
from shipworthy.extract.servers import extract
from shipworthy.lint.engine import lint_catalog


def description(tool):
    return " ".join((tool.get("description") or "").split())


def parameters(tool):
    schema = tool.get("inputSchema") or {}
    return set(schema.get("properties") or ()), set(schema.get("required") or ())


def alarms(catalog):
    findings = lint_catalog(catalog, Config()).findings
    return Counter((finding.rule_id, finding.subject) for finding in findings if finding.severity != "note")


def compare(source, saved):
    real = read_list(saved, Path(saved).read_text(encoding="utf-8"))
    listed = {tool.name: tool for tool in real.tools}
    servers = extract(Project(Path(source)), use_cache=False).servers
    read = max(servers, key=lambda server: len(listed.keys() & {tool.name for tool in server.tools}))
    pairs = [(tool, listed[name]) for name, tool in {tool.name: tool for tool in read.tools}.items() if name in listed]
    return Counter(
        servers=1,
        tools=len(listed),
        names=len(pairs),
        descriptions=sum(ours.knows("/description") and description(ours) == description(its) for ours, its in pairs),
        parameters=sum(ours.knows("/inputSchema") and parameters(ours) == parameters(its) for ours, its in pairs),
        alarms=alarms(read).total(),
        alarms_not_in_list=(alarms(read) - alarms(real)).total(),
    )


if __name__ == "__main__":
    if not sys.argv[1:] or len(sys.argv) % 2 == 0:
        sys.exit(__doc__)
    total = Counter()
    for source, saved in zip(sys.argv[1::2], sys.argv[2::2], strict=True):
        total.update(tally := compare(source, saved))
        print(f"{Path(saved).stem:28}", dict(tally))
    print(f"{'all':28}", dict(total))
