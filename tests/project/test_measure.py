import runpy
import sys
from pathlib import Path

import pytest

MEASURE = runpy.run_path(str(Path(__file__).parents[2] / "benchmarks/measure.py"))


def test_commands_take_turns_after_a_warm_up(tmp_path):
    commands = {name: [sys.executable, "-c", f"open('log', 'a').write('{name}')"] for name in "ab"}
    assert list(MEASURE["compare"](commands, runs=2, cwd=tmp_path)) == ["a", "b"]
    assert (tmp_path / "log").read_text() == "ababab"


@pytest.mark.parametrize("code", ["raise SystemExit(2)", "raise KeyError"])
def test_a_run_that_failed_is_not_timed(code):
    with pytest.raises(SystemExit, match="exited with"):
        MEASURE["run_once"]([sys.executable, "-c", code])


def test_ratios_are_to_the_first_row():
    cost = MEASURE["Cost"]
    assert MEASURE["table"]({"a": cost(1, 2, 30), "b": cost(3, 8, 40)}).endswith("| 3.000 | 8.000 | 40 | 3.0x | 4.0x |")
