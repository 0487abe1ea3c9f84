import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import RANDOM_PART, SECRET

from shipworthy.core.finding import Finding, Fix, Skip
from shipworthy.core.outcome import Outcome, Score
from shipworthy.core.policy import Hidden
from shipworthy.core.project import Project
from shipworthy.report.excerpts import excerpt_of
from shipworthy.report.formats import View, render
from shipworthy.report.terminal import Terminal, cells


def finding(rule_id="vague_name", severity="warning", **fields):
    defaults = {"confidence": "high", "message": "Bad.", "fingerprint": "f", "file": "a.py", "line": 1}
    return Finding(rule_id=rule_id, severity=severity, **{**defaults, **fields})


def report(findings, project=None, view=None, **fields):
    outcome = Outcome(command="lint", verdict="fail", document={}, findings=tuple(findings), project=project, **fields)
    return render(outcome, "tty", view or View(width=80))


def test_the_report_opens_with_the_verdict_and_what_to_fix_first(write):
    span = {"line": 2, "column": 9, "end_line": 2, "end_column": 12}
    findings = [
        finding("wordy", "note"),
        finding(message="`run` is vague.", consequence="Agents guess.", fix=Fix("Rename it."), subject="run", **span),
        finding(subject="do"),
    ]
    project = Project(write({"a.py": "import x\n    def run():\n"}))
    scores = (Score("lint", "shop", "72/100", "7 tools", 72),)
    assert report(findings, project, scores=scores, hidden=Hidden(4, 1)) == (
        "FAIL  2 warnings, 1 note\n"
        "\n"
        "  lint  shop  72/100  7 tools\n"
        "\n"
        "1. warning  vague_name, 2 times\n"
        "   `run` is vague.\n"
        "   --> a.py:2:9\n"
        "     2 │ def run():\n"
        "       │     ^^^\n"
        "   Why  Agents guess.\n"
        "   Fix  Rename it.\n"
        "   Also do\n"
        "\n"
        "2. note  wordy\n"
        "   Bad.\n"
        "   --> a.py:1\n"
        "     1 │ import x\n"
        "\n"
        "--all shows every finding. `shipworthy explain RULE` describes a rule.\n"
        "Hidden: 4 pedantic (--pedantic shows them), 1 suppressed.\n"
    )


def test_a_thousand_findings_fit_a_screen_and_all_shows_each():
    findings = [finding(f"rule_{n % 20}", subject=f"tool_{n}", message=f"Fault {n}.") for n in range(1000)]
    findings.append(finding("grave", "error", message="The one error."))
    brief = report(findings, skipped=tuple(Skip(f"{n}.py", "too large") for n in range(50)))
    assert brief.count("\n") <= 50
    assert max(map(cells, brief.split("\n"))) <= 80
    assert brief.index("The one error.") < brief.index("Fault")
    assert len(set(re.findall(r"Fault \d+", report(findings, view=View(show_all=True))))) == 1000


def test_long_names_on_the_scorecard_stay_apart():
    scores = tuple(Score("lint", f"{'shop-' * 20}{end}.py", "90/100") for end in ("eu", "cn"))
    assert re.findall(r"shop-\S*…\S*(eu|cn)\.py  90", report([], scores=scores)) == ["eu", "cn"]


def test_colour_changes_nothing_else():
    coloured = report([finding()], view=View(colour=True, width=80))
    assert "\x1b[" in coloured
    assert re.sub(r"\x1b\[[\d;]+m", "", coloured) == report([finding()])


@given(st.text("ab 工e\u0301", max_size=200), st.integers(40, 60))
def test_wrapping_keeps_every_character_within_the_width(text, width):
    terminal = Terminal(View(width=width))
    terminal.paragraph(text, lead="Why  ")
    assert max(map(cells, terminal.text().split("\n"))) <= width
    assert "".join(terminal.text().split()) == "Why" + "".join(text.split())


def test_an_excerpt_of_a_minified_line_shows_the_span(write):
    project = Project(write({"a.py": "x" * 5000 + "HERE" + "y" * 5000}))
    excerpt = excerpt_of(project, finding(column=5001, end_line=1, end_column=5005), 40)
    assert excerpt == (1, "…" + "x" * 9, "HERE", "y" * 25 + "…", "")


def test_an_excerpt_that_starts_with_a_decorator_goes_on_to_the_next_line(write):
    project = Project(write({"a.py": "  @mcp.tool()\n  def run():\n    pass"}))
    assert "  1 │ @mcp.tool()\n     2 │ def run():\n" in report([finding(end_line=2)], project)
    assert "def run" not in report([finding(end_line=1)], project)


@pytest.mark.parametrize("column", [1, 10, 30])
def test_an_excerpt_masks_a_secret_wherever_it_is_cut(write, column):
    excerpt = excerpt_of(Project(write({"a.py": f'"{SECRET}"'})), finding(column=column), 20)
    assert "***" in excerpt.marked
    assert not any(RANDOM_PART[at : at + 3] in "".join(excerpt[1:]) for at in range(34))


@pytest.mark.parametrize(
    "line",
    ['"ACME_API_KEY": "%s"', "https://a.example/mcp?token=%s&b=1", '["--api-key", "%s"]', "Authorization: Basic %s"],
)
def test_an_excerpt_masks_a_credential_that_only_its_name_gives_away(write, line):
    assert excerpt_of(Project(write({"a.py": line % RANDOM_PART})), finding(), 100).marked == line % ("*" * 36)


@pytest.mark.parametrize(
    "line", ["max_tokens=10000000", "password: SecretStr", 'key="${ACME_KEY_2}"', "key=sha256sum(a)"]
)
def test_an_excerpt_leaves_other_code_as_it_is(write, line):
    assert excerpt_of(Project(write({"a.py": line})), finding(), 100).marked == line


def test_an_excerpt_masks_a_line_in_the_middle_of_a_private_key(write):
    key = "-----BEGIN " + f"PRIVATE KEY-----\n{RANDOM_PART * 2}\n{RANDOM_PART}\n-----END"
    assert set(excerpt_of(Project(write({"a.py": key})), finding(line=3), 80).marked) == {"*"}


@pytest.mark.parametrize("place", [{"file": "gone.py"}, {"line": 9}, {"line": None}, {"file": None}])
def test_a_place_that_cannot_be_read_has_no_excerpt(write, place):
    assert excerpt_of(Project(write({"a.py": "x"})), finding(**place), 80) is None
