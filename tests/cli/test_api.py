import json
import socket
from pathlib import Path

import msgspec
import pytest
from samples import RUN_TIME_TOOLS, SOUND_TOOL, UNDESCRIBED_TOOL, server

from shipworthy import api

EXAMPLE = Path(__file__).parents[2] / "examples/bookshop"


def test_check_returns_what_the_command_prints_and_prints_nothing(shipworthy, capsys):
    report = api.check(EXAMPLE)
    assert (isinstance(report, api.CheckReport), capsys.readouterr()) == (True, ("", ""))
    assert json.loads(msgspec.json.encode(report)).items() <= shipworthy("check", EXAMPLE, "--json").json.items()


def test_options_are_the_flags(write):
    root = write({"a.py": server(UNDESCRIBED_TOOL)})
    report = api.lint(str(root), select=["MP001"], fail_on="never", cache=False)
    assert (report.verdict, report.score, [finding.tool for finding in report.findings]) == (
        "pass",
        92,
        ["cancel_order"],
    )
    assert api.score(root, select=["MP001"]) == 92
    assert api.lint(root, pedantic=True).hidden.pedantic == 0


@pytest.mark.parametrize(
    ("options", "code"),
    [({"selct": []}, "bad_config"), ({"select": "MP001"}, "bad_config"), ({"ignore": ["nope"]}, "unknown_rule")],
)
def test_a_bad_option_raises(options, code):
    with pytest.raises(api.ShipworthyError) as raised:
        api.lint(EXAMPLE, **options)
    assert raised.value.code == code


@pytest.mark.parametrize(
    "files", [{"a.py": server(RUN_TIME_TOOLS)}, {"a.py": server(SOUND_TOOL), "b.py": server().encode() + b"\0"}]
)
def test_there_is_no_bare_score_for_what_was_not_all_read(write, files):
    with pytest.raises(api.ShipworthyError, match=r"no score to rely on.\n\w\.py"):
        api.score(write(files))


def test_a_url_is_not_fetched():
    with socket.create_server(("127.0.0.1", 0)) as listener, pytest.raises(api.ShipworthyError, match="No such file"):
        api.lint(f"http://127.0.0.1:{listener.getsockname()[1]}/mcp")


def test_every_public_name_exists():
    assert all(getattr(api, name).__name__ == name for name in api.__all__)
    assert not hasattr(api, "ToolSource")
