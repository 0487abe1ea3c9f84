import re
from pathlib import Path

import pytest

from shipworthy.cli.main import shipworthy as command_group
from shipworthy.core import limits
from shipworthy.core.config import Config

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def page(name):
    return (ROOT / "docs" / name).read_text("utf-8")


def blocks(name, language):
    return re.findall(rf"```{language}\n(.*?)```", page(name), re.DOTALL)


def anchors(path):
    headings = re.findall(r"(?m)^#+ (.*)", path.read_text("utf-8"))
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)
def test_every_link_leads_somewhere(path):
    prose = re.sub(r"(?s)```.*?```|`[^`\n]*`", "", path.read_text("utf-8"))
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        goal = path.parent / file if file else path
        assert goal.exists(), file
        assert not anchor or anchor in anchors(goal), anchor


def test_a_link_leads_to_every_page():
    linked = {name for path in PAGES for name in re.findall(r"\]\((?:docs/)?([\w-]+\.md)", path.read_text("utf-8"))}
    assert [path.name for path in PAGES[1:] if path.name not in linked] == []


@pytest.mark.parametrize("name", ["check", "lint", "score", "tools", "doctor", "explain"])
def test_every_flag_is_documented(name):
    options = [option for option in command_group.get_command(None, name).params if not getattr(option, "hidden", 0)]
    flags = [flag for option in options for flag in option.opts if flag.startswith("--")]
    assert [flag for flag in flags if f"`{flag}" not in page("commands.md")] == []


def test_every_setting_is_documented():
    assert [key for key in Config.__struct_fields__ if f"`{key}`" not in page("configuration.md")] == []


def test_the_example_settings_are_accepted(shipworthy, write):
    root = write({"shipworthy.toml": "".join(blocks("configuration.md", "toml")), "tools.json": '[{"name": "a"}]'})
    assert shipworthy("doctor", root / "tools.json", "--json").json["settings"]["max_tokens"] == 20000


def test_the_api_example_runs(monkeypatch, capsys):
    monkeypatch.chdir(ROOT)
    exec(blocks("api.md", "python")[0], {})
    assert re.fullmatch(r"fail\n(.+\n)+\d+\n", capsys.readouterr().out)


def test_the_stated_limits_are_the_real_ones():
    sizes = (limits.SOURCE_BYTES, limits.ARTIFACT_BYTES, limits.COVERAGE_BYTES)
    assert re.findall(r"(?m)\| (\d.*) \|$", page("limits.md")) == [
        *(f"{size // limits.MIB} MiB" for size in sizes),
        *(f"{count:,}" for count in (limits.DATA_DEPTH, limits.SYNTAX_DEPTH, limits.TOOLS_A_SERVER)),
        f"{limits.COMPUTED_STRING // limits.MIB} MiB",
        f"{limits.PARSE_SECONDS:g} s",
    ]
