import json
from importlib.resources import files
from pathlib import Path

import jsonschema_rs
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from samples import RANDOM_PART, SECRET, SOUND, SOUND_TOOL, UNDESCRIBED, UNDESCRIBED_TOOL, listing, server

from shipworthy.report.formats import format_names

EXAMPLE = Path(__file__).parents[2] / "examples/bookshop"
VAGUE = {**SOUND, "name": "run"}
SKILL = "---\nname: sort-post\ndescription: Sorts the post. Use when new letters arrive.\n---\nSort it by town.\n"
BESIDE_A_SKIP = {"a.py": server(SOUND_TOOL), "b.py": server(UNDESCRIBED_TOOL).encode() + b"\0"}


@pytest.fixture
def saved(write):
    return lambda *tools: write({"tools.json": listing(*tools)}) / "tools.json"


def schema_errors(name, document):
    schema = json.loads(files("shipworthy.report").joinpath(f"schemas/{name}.json").read_bytes())
    return [error.message for error in jsonschema_rs.validator_for(schema, offline=True).iter_errors(document)]


@pytest.mark.parametrize("command", ["check", "tools", "lint", "score", "doctor", "explain"])
def test_each_report_matches_its_shipped_schema(shipworthy, command):
    document = shipworthy(command, *[EXAMPLE] * (command != "explain"), "--json").json
    assert schema_errors(command, document) == []
    assert schema_errors(command, dict.fromkeys(document))


@pytest.mark.parametrize("name", format_names())
@pytest.mark.parametrize(("command", "status"), [("check", 1), ("lint", 1), ("score", 0), ("tools", 0)])
def test_every_format_is_written_to_a_file(shipworthy, saved, tmp_path, command, status, name):
    result = shipworthy(command, saved(SOUND, UNDESCRIBED), "--format", name, "--output", tmp_path / "out")
    assert (result.status, result.stdout) == (status, "")
    assert (tmp_path / "out").read_text("utf-8")


@pytest.mark.parametrize(
    ("arguments", "code"),
    [
        (["lint", "gone"], "unreadable_target"),
        (["lint", "--select", "MP999"], "unknown_rule"),
        (["lint", "--ignore", "MP001,nope"], "unknown_rule"),
        (["lint", "--ignore", "lint"], "nothing_selected"),
        (["lint", "--client", "cursr"], "unknown_client"),
        (["lint", "--nope"], "usage"),
        (["lint", "-", "--fix"], "usage"),
        (["lint", "--output", "no/such/folder"], "unwritable_output"),
        (["check", "--config", "gone.toml"], "bad_config"),
        (["explain", "MP999"], "unknown_rule"),
        (["nope"], "usage"),
    ],
)
def test_a_failure_is_one_json_document_and_exit_2(shipworthy, write, monkeypatch, arguments, code):
    monkeypatch.chdir(write({"a.py": server(SOUND_TOOL)}))
    result = shipworthy(*arguments, "--json")
    assert (result.status, result.json["error"]["code"]) == (2, code)
    assert schema_errors("error", result.json) == []
    assert result.stderr.startswith("error: ")


@pytest.mark.parametrize("flag", ["--output", "--badge"])
def test_a_report_does_not_take_the_targets_place(shipworthy, saved, flag):
    target = saved(SOUND)
    assert shipworthy("score", target, flag, target).status == 2
    assert target.read_text("utf-8") == listing(SOUND)


def test_a_bug_exits_2_rather_than_as_a_failed_check(shipworthy, saved, monkeypatch):
    monkeypatch.delenv("SHIPWORTHY_DEBUG")
    monkeypatch.setattr("shipworthy.check.lint_part.run", lambda *_: 1 / 0)
    result = shipworthy("lint", saved(SOUND), "--json")
    assert (result.status, result.json["error"]["code"]) == (2, "internal")


def test_lint_keeps_mcpolishs_json(shipworthy, saved):
    report = shipworthy("lint", saved(UNDESCRIBED), "--select", "mp001-MP002", "--json").json
    assert {key: report[key] for key in ("server", "files_scanned", "tools_found", "score")} == {
        "server": "tools",
        "files_scanned": 1,
        "tools_found": 1,
        "score": 92,
    }
    [diagnostic] = report["diagnostics"]
    assert (diagnostic["rule_id"], diagnostic["tool_name"], diagnostic["line"]) == ("MP001", "cancel_order", 3)
    assert len(report["findings"]) == 1


@pytest.mark.parametrize(
    ("flags", "status"),
    [
        ([], 0),
        (["--fail-on", "warn"], 1),
        (["--fail-on", "warning", "--ignore", "MP010"], 0),
        (["--fail-under", 95], 0),
        (["--fail-under", 96], 1),
        (["--max-tokens", 10], 1),
        (["--max-tokens", 1000], 0),
    ],
)
@pytest.mark.parametrize("command", ["lint", "score"])
def test_gates_on_one_naming_warning(shipworthy, saved, command, flags, status):
    assert shipworthy(command, saved(VAGUE), "--select", "MP010,MP001", *flags).status == status


def test_score_prints_a_bare_integer_and_exits_0_whatever_the_config_gates(shipworthy, saved, write, tmp_path):
    write({"shipworthy.toml": "fail_on = 'note'\nmax_tokens = 1\nselect = ['MP001']"})
    result = shipworthy("score", saved(UNDESCRIBED), "--badge", tmp_path / "badge.svg")
    assert (result.status, result.stdout, result.stderr) == (0, "92\n", "")
    assert "92/100" in (tmp_path / "badge.svg").read_text()
    summary = {"score": 92, "server": "tools", "tools": 1, "errors": 1, "warnings": 0, "notes": 0}
    assert shipworthy("score", saved(UNDESCRIBED), "--json").json.items() >= summary.items()


@pytest.mark.parametrize(
    ("flags", "status"), [([], 0), (["--strict"], 1), (["--fail-under", 1], 1), (["--max-tokens", 9999], 1)]
)
def test_a_skip_passes_no_gate(shipworthy, write, flags, status):
    result = shipworthy("lint", write(BESIDE_A_SKIP), "--json", *flags)
    assert (result.status, result.json["verdict"]) == (status, "incomplete")


def test_score_says_on_stderr_and_on_the_badge_that_something_was_skipped(shipworthy, write, tmp_path):
    assert "skipped b.py" in shipworthy("score", write(BESIDE_A_SKIP), "--badge", tmp_path / "b.svg").stderr
    assert "incomplete" in (tmp_path / "b.svg").read_text()


def test_an_unknown_description_does_not_help_to_meet_a_budget(shipworthy, write):
    tools = [SOUND_TOOL.replace("count_orders", f"count_{kind}") for kind in ("a", "b", "c", "d")]
    root = write({"a.py": server(*tools, "import texts\n@mcp.tool(description=texts.load())\ndef other(): ...\n")})
    flags = ["--select", "MP001"]
    assert (shipworthy("lint", root, *flags).status, shipworthy("lint", root, *flags, "--max-tokens", 9999).status) == (
        0,
        1,
    )


def test_a_named_client_makes_its_limit_an_error(shipworthy, saved):
    target = saved({**SOUND, "description": "Return one order's price and status. " * 100})
    assert (shipworthy("lint", target).status, shipworthy("lint", target, "--client", "claude-code").status) == (0, 1)


def test_of_several_servers_the_lowest_score_counts(shipworthy, write):
    root = write({"a.py": server(SOUND_TOOL, name="good"), "b.py": server(UNDESCRIBED_TOOL, name="bad")})
    report = shipworthy("lint", root, "--select", "MP001", "--json").json
    assert {each["name"]: each["score"] for each in report["servers"]} == {"good": 100, "bad": 92}
    assert (report["server"], report["score"], report["tools_found"]) == ("bad", 92, 2)


def test_a_tool_that_two_servers_share_is_reported_once(shipworthy, write):
    use = "from shared import cancel_order\nmcp.add_tool(cancel_order)\n"
    root = write(
        {"shared.py": "def cancel_order(): ...\n", "a.py": server(use, name="a"), "b.py": server(use, name="b")}
    )
    report = shipworthy("lint", root, "--select", "MP001", "--json").json
    assert [each["score"] for each in report["servers"]] == [92, 92]
    assert len({finding["fingerprint"] for finding in report["findings"]}) == len(report["findings"]) == 1


def test_two_servers_tools_of_one_name_keep_distinct_fingerprints(shipworthy, write):
    root = write({"a.py": server(UNDESCRIBED_TOOL, name="a") + server(UNDESCRIBED_TOOL, name="b")})
    findings = shipworthy("lint", root, "--select", "MP001", "--json").json["findings"]
    assert len({finding["fingerprint"] for finding in findings}) == 2


def test_check_runs_every_analyser_on_the_example(shipworthy):
    result = shipworthy("check", EXAMPLE, "--json")
    [found] = result.json["servers"]
    assert (result.status, result.json["verdict"], found["tools_found"]) == (1, "fail", 4)
    assert all([found["lint"], found["grade"], result.json["artifacts"], result.json["risk"]])
    assert {"bookshop/server.py", ".claude/skills/handle-return/SKILL.md"} <= {
        f.get("file") for f in result.json["findings"]
    }


def test_check_leaves_out_an_analyser_that_has_no_rule_on(shipworthy):
    report = shipworthy("check", EXAMPLE, "--ignore", "lint,risk", "--json").json
    assert (report["servers"][0]["lint"], report["risk"]) == (None, None)
    assert any("lint, risk" in note for note in report["notes"])


def test_a_project_with_artifacts_and_no_server_can_pass(shipworthy, write):
    result = shipworthy("check", write({".claude/skills/sort-post/SKILL.md": SKILL}), "--json")
    assert (result.status, result.json["verdict"], result.json["servers"]) == (0, "pass", [])
    assert "No MCP server was found" in result.json["notes"][0]


def test_tools_shows_each_definition_with_its_origin(shipworthy, saved):
    target = saved({**SOUND, "_meta": {"a": 1}}, None)
    tool, malformed = shipworthy("tools", target, "--json").json["servers"][0]["tools"]
    source = tool["_meta"].pop("shipworthy/source")
    assert (tool, list(malformed)) == ({**SOUND, "_meta": {"a": 1}}, ["_meta"])
    assert (source["file"], source["line"], source["unknown"]) == ("tools.json", 3, [])
    assert f"{source['tokens']}  find_order" in shipworthy("tools", target).stdout
    assert "- order_id  string  The number on the receipt" in shipworthy("tools", target, "--all").stdout


@pytest.mark.parametrize("flags", [["--json"], ["--all"], []])
def test_tools_masks_secrets(shipworthy, saved, flags):
    shown = shipworthy("tools", saved({"name": "a", "description": f'"{SECRET}"', "inputSchema": 7}), *flags).stdout
    assert "ghp_[masked]" in shown
    assert RANDOM_PART not in shown


def test_explain_takes_an_alias_and_lists_every_rule(shipworthy):
    [rule] = shipworthy("explain", "mp010", "--json").json["rules"]
    assert all(word in shipworthy("explain", "mp010").stdout for word in (rule["id"], "Why", "Bad", "Good"))
    listed = shipworthy("explain").stdout
    assert all(each["id"] in listed for each in shipworthy("explain", "--json").json["rules"])


def test_doctor_shows_the_config_and_the_servers(shipworthy, write):
    root = write({"a.py": server(SOUND_TOOL), "shipworthy.toml": "ignore = ['MP010']"})
    report = shipworthy("doctor", root, "--json").json
    assert (report["settings"], report["files"]) == ({"ignore": ["MP010"]}, {".py": 1, ".toml": 1})
    assert report["rules"]["lint"]["enabled"] == report["rules"]["lint"]["total"] - 1
    assert "shop: 1 tool, 100% known" in shipworthy("doctor", root).stdout


def test_doctor_says_why_there_is_no_server_and_fails_only_on_bad_settings(shipworthy, write):
    result = shipworthy("doctor", write({"main.rs": ""}))
    assert result.status == 0
    assert "Rust" in result.stdout
    assert shipworthy("doctor", write({"shipworthy.toml": "clients = ['nope']"})).status == 2


KEYS = st.sampled_from(["name", "description", "inputSchema", "properties", "required", "type", "anyOf", "_meta"])
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.sampled_from(["", "a", "object", "\ud83d", "\x1b[2J"]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(KEYS, inner, max_size=4),
    max_leaves=10,
)


@given(
    st.dictionaries(KEYS, JSON), JSON, st.sampled_from(["check", "tools"]), st.sampled_from(["tty", "json", "sarif"])
)
@settings(max_examples=60, suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow])
def test_no_malformed_list_stops_a_run(shipworthy, write, tool, other, command, name):
    text = json.dumps({"tools": [tool, other], "instructions": other, "serverInfo": other})
    result = shipworthy(command, write({"a.json": text}) / "a.json", "--format", name, "--all")
    assert result.status in (0, 1)
    assert "\x1b" not in result.stdout
