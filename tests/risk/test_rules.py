import pytest

from shipworthy.risk.findings import risk_rules


def nested(depth):
    return "def f(a):\n" + "".join(f"{' ' * level}if a:\n" for level in range(1, depth + 1)) + " " * (depth + 1) + "a()"


def joined(complexity):
    return f"def f(a):\n    return {' or '.join('a' * complexity)}"


# (rule, source, whether tests ran it, whether the rule fires)
CASES = [
    *((rule.id, rule.doc.bad, rule.id == "coverage", True) for rule in risk_rules()),
    *((rule.id, rule.doc.good, rule.id == "coverage", False) for rule in risk_rules()),
    ("crap", joined(6), False, True),
    ("crap", joined(31), True, True),
    ("crap", joined(5), False, False),
    ("crap", joined(30), True, False),
    ("complexity", joined(10), True, True),
    ("complexity", joined(9), False, False),
    ("nesting", nested(4), True, True),
    ("nesting", nested(3), False, False),
    ("nesting", "# shipworthy: ignore[nesting] mirrors the grammar\n" + nested(4), True, False),
    ("coverage", "def f(a): return a", True, False),
]


@pytest.mark.parametrize(("rule", "source", "ran", "fires"), CASES)
def test_rules(rule, source, ran, fires, write, shipworthy):
    rows = "".join(f"DA:{line},{int(ran)}\n" for line in range(1, source.count("\n") + 2))
    project = write({"a.py": source, "report": f"SF:a.py\n{rows}end_of_record\n"})
    findings = shipworthy("risk", "scan", project, "--coverage", project / "report", "--json").json["findings"]
    assert (rule in [finding["rule_id"] for finding in findings]) == fires
