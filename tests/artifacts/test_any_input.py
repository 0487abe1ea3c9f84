"""Whatever a file holds, the run ends in a report."""

import json
from pathlib import Path
from tempfile import TemporaryDirectory

from hypothesis import given, settings
from hypothesis import strategies as st

from shipworthy.artifacts.engine import analyse_artifacts
from shipworthy.artifacts.request import Request
from shipworthy.core.config import Config
from shipworthy.core.project import Project
from shipworthy.text.words import vocabulary

KEYS = vocabulary(
    "name description version hooks PreToolUse SessionStart BeforeTool stop matcher type command args env if timeout "
    "url mcpServers servers permissions allow deny plugins source path skills agents commands tools model paths "
    "packages registryType metadata pluginRoot owner strict cwd arguments"
)
TEXTS = [
    "",
    " ",
    ".",
    "./",
    "../..",
    "/",
    "*",
    "(",
    "command",
    "http",
    "Bash(",
    "a b",
    "$",
    "${",
    "'",
    "\0",
    "mcp",
    "|",
]
VALUES = st.recursive(
    st.sampled_from([None, True, 0, -1, 1.5, 10**30, *TEXTS]) | st.text(max_size=8),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(sorted(KEYS)), inner, max_size=5),
    max_leaves=12,
)
TABLES = st.dictionaries(st.sampled_from(sorted(KEYS)), VALUES, max_size=8)
CONFIGS = vocabulary(
    ".claude/settings.json .claude-plugin/plugin.json .claude-plugin/marketplace.json hooks/hooks.json .mcp.json "
    ".gemini/settings.json .cursor/hooks.json .codex-plugin/plugin.json .agents/plugins/marketplace.json"
)
PROMPTS = vocabulary("skills/a/SKILL.md agents/a.md commands/a.md .claude/rules/a.md .gemini/agents/a.md")


def assert_all_are_reported(contents):
    with TemporaryDirectory() as folder:
        for name, text in contents.items():
            Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
            Path(folder, name).write_text(text, "utf-8")
        analysis = analyse_artifacts(Project(Path(folder)), Config(persona="pedantic"), Request(), use_cache=False)
    assert {each.file for each in (*analysis.summary.files, *analysis.skipped)} == set(contents)


@settings(max_examples=60)
@given(TABLES, TABLES, VALUES)
def test_values_of_any_type(fields, inner, matcher):
    hooks = {"PreToolUse": [{"matcher": matcher, "hooks": [inner]}, inner]}
    for value in (fields, {"hooks": hooks, "mcpServers": {"a": inner}, "plugins": [inner], "permissions": inner}):
        text = json.dumps(value)
        assert_all_are_reported(dict.fromkeys(CONFIGS, text) | dict.fromkeys(PROMPTS, f"---\n{text}\n---\nGo.\n"))


@settings(max_examples=60)
@given(
    st.lists(
        st.sampled_from([*"{}[],:\"'\\#*&!|>-\n\t ", "name: ", "\na:", "\xa0", "---\n", "```", '"a": ', "//", "1"]),
        max_size=25,
    )
)
def test_syntax_of_any_kind(pieces):
    text = "".join(pieces)
    assert_all_are_reported(dict.fromkeys(CONFIGS, "{" + text) | dict.fromkeys(PROMPTS, f"---\n{text}\n---\n{text}"))
