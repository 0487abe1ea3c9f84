"""Servers built on the official SDKs fail only for what they leave out, and for their SDK's defaults."""

import os
import shutil
import sys

import pytest
from audit.reading import SERVERS, failures, listening

PYTHON, TYPESCRIPT = [sys.executable, SERVERS / "python_sdk.py"], ["node", SERVERS / "typescript_sdk.mjs"]
LEFT_OUT = {
    "server_title_present",
    "server_websiteurl_present",
    "server_icons_present",
    "tools_title_present_in_all",
    "resources_titles_present",
    "prompts_titles_present",
}
LEFT_OUT_IN_PYTHON = {
    "server_version_present",
    "tools_input_properties_documented",
    "tools_output_properties_documented",
    *(f"capability_{name}_list_changed" for name in ("tools", "prompts", "resources")),
}


def own_failures(report):
    return {rule for rule, message in failures(report).items() if "This is the default of" not in message} - LEFT_OUT


def run(audit, command, over_http):
    if not over_http:
        return audit("--stdio", *command).json
    with listening(*command) as origin:
        return audit("--smoke", f"{origin}/mcp").json


@pytest.mark.parametrize("over_http", [False, True])
def test_python(audit, over_http):
    report = run(audit, PYTHON, over_http)
    assert report["spec"]["era"] == "dual-era"
    assert own_failures(report) == LEFT_OUT_IN_PYTHON
    assert "Python and TypeScript SDKs" in failures(report)["pagination_tools_invalid_cursor"]


@pytest.mark.parametrize(
    ("major", "over_http", "expected"),
    [
        ("1", False, {"protocol_version_latest"}),
        ("1", True, {"protocol_version_latest"}),
        ("2", False, set()),
        ("2", True, {"security_origin_validation", "security_host_header_validation"}),
    ],
)
def test_typescript(audit, major, over_http, expected):
    if not (shutil.which("node") and (SERVERS / "node_modules").is_dir()):
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs Node, and `npm install` in {SERVERS}")
    report = run(audit, [*TYPESCRIPT, major], over_http)
    assert report["spec"]["era"] == ("legacy" if major == "1" else "dual-era")
    assert own_failures(report) == expected
