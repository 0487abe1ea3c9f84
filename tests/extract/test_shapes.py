"""The ways that servers are written, as data.

A tool is written `name(required, optional?) description`. `UNKNOWN` marks an unknown part, brackets a
conditional tool, and a last item `...` means that an unknown number of further tools is registered.
"""

from pathlib import Path

import pytest
import yaml

from shipworthy.core.project import Project
from shipworthy.extract.servers import extract

CASES = {
    f"{file.stem}: {name}": case
    for file in sorted(Path(__file__).with_name("shapes").glob("*.yaml"))
    for name, case in yaml.safe_load(file.read_text(encoding="utf-8")).items()
}


def written(tool):
    schema = tool.get("inputSchema") or {}
    parameters = [name if name in schema.get("required", ()) else f"{name}?" for name in schema.get("properties", ())]
    is_whole = tool.knows("/inputSchema/properties/other") and tool.knows_all_of("/inputSchema/required")
    parameters += [] if is_whole else ["UNKNOWN"]
    description = " ".join((tool.get("description") or "").split()) if tool.knows("/description") else "UNKNOWN"
    text = f"{tool.name}({', '.join(parameters)}) {description}".strip()
    return f"[{text}]" if tool.conditional else text


@pytest.mark.parametrize("name", CASES)
def test_shape(name, write):
    found = extract(Project(write(CASES[name]["files"])), use_cache=False)

    servers = {server.name: [*map(written, server.tools), *["..."] * bool(server.gaps)] for server in found.servers}
    assert servers == CASES[name]["servers"]
    assert found.skipped == ()
