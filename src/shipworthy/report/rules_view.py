"""Rule documentation, for `explain` and for the pages under docs/rules."""

import re
from collections.abc import Sequence
from itertools import groupby

from shipworthy.check.explaining import RuleEntry
from shipworthy.report.formats import View
from shipworthy.report.terminal import SEVERITY_STYLES, Terminal


def rules_in_brief(rules: Sequence[RuleEntry], view: View) -> str:
    terminal = Terminal(view)
    for (analyser, category), members in groupby(rules, key=lambda rule: (rule.analyser, rule.category)):
        terminal.heading(f"{analyser}: {category}")
        for rule in members:
            _write_entry(terminal, rule)
    terminal.gap()
    terminal.paragraph("`shipworthy explain RULE` takes an id, an alias, a range of aliases or an analyser.", "dim")
    return terminal.text()


def _write_entry(terminal: Terminal, rule: RuleEntry) -> None:
    """Not a table, which would cut the long ids that users come here to copy."""
    level = terminal.paint(_level(rule), "dim" if rule.pedantic else SEVERITY_STYLES[rule.severity].split()[-1])
    terminal.line(
        "  ", terminal.paint(rule.id, "cyan"), "  ", level, "  ", terminal.paint(" ".join(rule.aliases), "dim")
    )
    terminal.paragraph(rule.summary, lead="    ")


def rules_in_full(rules: Sequence[RuleEntry], view: View) -> str:
    terminal = Terminal(view)
    for rule in rules:
        terminal.gap()
        terminal.paragraph(_facts(rule), "dim", lead=terminal.paint(rule.id, "bold cyan") + "  ")
        terminal.paragraph(rule.summary, "bold")
        for label, text in (("Why", rule.why), ("Fix", rule.fix), ("Bad", rule.bad), ("Good", rule.good)):
            if text:
                terminal.heading(label)
                _write_section(terminal, text, {"Bad": "red", "Good": "green"}.get(label))
        if rule.source:
            terminal.gap()
            terminal.paragraph(f"Source: {rule.source}", "dim")
    return terminal.text()


def _write_section(terminal: Terminal, text: str, code_style: str | None) -> None:
    if code_style is None:
        terminal.paragraph(text, lead="  ")
        return
    for line in text.split("\n"):
        terminal.line("  ", terminal.paint(line, code_style))


def _facts(rule: RuleEntry) -> str:
    aliases = f"; also called {', '.join(rule.aliases)}" if rule.aliases else ""
    return f"{_level(rule)}; {rule.analyser}, {rule.category}{aliases}"


def _level(rule: RuleEntry) -> str:
    return f"{rule.severity}, pedantic" if rule.pedantic else rule.severity


def rules_as_markdown(title: str, rules: Sequence[RuleEntry]) -> str:
    index = [
        f"| [`{rule.id}`](#{rule.id}) | {', '.join(rule.aliases)} | {rule.category} | {_level(rule)} |"
        for rule in rules
    ]
    table = "\n".join(["| Rule | Aliases | Category | Level |", "|---|---|---|---|", *index])
    return "\n\n".join([f"# {title}", table, *map(_section, rules)]) + "\n"


def _section(rule: RuleEntry) -> str:
    prose = {"": rule.summary, "**Why.** ": rule.why, "**Fix.** ": rule.fix}
    blocks = [f"## {rule.id}", *(label + _prose(text) for label, text in prose.items() if text)]
    for label, example in (("Bad", rule.bad), ("Good", rule.good)):
        fence = "`" * max(3, 1 + max(map(len, re.findall("`+", example)), default=0))
        blocks += [f"{label}:\n\n{fence}\n{example}\n{fence}"] if example else []
    return "\n\n".join([*blocks, *[f"Source: {_prose(rule.source)}"] * bool(rule.source)])


def _prose(text: str) -> str:
    """Docstrings are Markdown already, but for a tag outside a code span."""
    return re.sub(r"`[^`]*`|<", lambda match: "&lt;" if match[0] == "<" else match[0], text)
