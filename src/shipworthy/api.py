"""Shipworthy's public Python API. Every other module is private, and may change in any release.

    from shipworthy import api

    report = api.lint("src/server.py", ignore=["MP020"])
    for finding in report.findings:
        print(finding.file, finding.line, finding.message)

The results are frozen `msgspec` Structs with the fields of the JSON reports. Nothing is printed, and nothing of the
target is imported or run. A run that cannot be made raises `ShipworthyError`, whose `code` is a stable slug.
"""

from __future__ import annotations

from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypedDict, Unpack

from shipworthy.core.errors import ShipworthyError
from shipworthy.core.finding import Edit, Finding, Fix, Related, Skip

if TYPE_CHECKING:
    from collections.abc import Sequence
    from os import PathLike

    from shipworthy.check.results import CheckedServer, CheckReport, LintedServer, LintReport
    from shipworthy.targets.evidence import Evidence

__all__ = [
    "CheckReport",
    "CheckedServer",
    "Edit",
    "Finding",
    "Fix",
    "LintReport",
    "LintedServer",
    "Options",
    "Related",
    "ShipworthyError",
    "Skip",
    "check",
    "lint",
    "score",
]


class Options(TypedDict, total=False):
    """The keyword arguments of every function here. Each is the command-line flag of its name."""

    config: str | PathLike[str]
    server: str
    select: Sequence[str]
    ignore: Sequence[str]
    clients: Sequence[str]
    max_tokens: int
    pedantic: bool
    fail_on: Literal["error", "warning", "note", "never"]
    strict: bool
    cache: bool


def check(path: str | PathLike[str] = ".", **options: Unpack[Options]) -> CheckReport:
    """Run every offline analyser on a project, as `shipworthy check` does."""
    from shipworthy.check.engine import run_check

    return run_check(_evidence(path, options)).report


def lint(target: str | PathLike[str] = ".", **options: Unpack[Options]) -> LintReport:
    """Check the tool definitions in a source folder, a source file or a saved `tools/list` result."""
    from shipworthy.check.linting import run_lint

    return run_lint(_evidence(target, options)).report


def score(target: str | PathLike[str] = ".", **options: Unpack[Options]) -> int:
    """The lint score, from 0 to 100. Raises if something that could lower it was not read; `lint` does not."""
    report = lint(target, **options)
    causes = [f"{skip.file}: {skip.reason}" for skip in report.skipped if skip.blind or report.score is None]
    if report.score is None or causes:
        raise ShipworthyError("no_score", "\n".join(["There is no score to rely on.", *causes]))
    return report.score


def _evidence(path: str | PathLike[str], options: Options) -> Evidence:
    from shipworthy.check.settings import load_settings
    from shipworthy.core.config import Config, convert_settings
    from shipworthy.core.rules import rules_in
    from shipworthy.targets.evidence import Target
    from shipworthy.targets.opening import open_target

    given: dict[str, Any] = {key: value for key, value in options.items() if value is not None}
    # Through `Path`, which makes a URL a path: these functions never use the network.
    target = Target(str(Path(path)), given.pop("server", None), use_cache=given.pop("cache", True))
    config_file = Path(given.pop("config")) if "config" in given else None
    if given.pop("pedantic", False):
        given["persona"] = "pedantic"
    checked = convert_settings(given, Config, "The keyword arguments")
    overrides = {key: getattr(checked, key) for key in given}
    return open_target(target, load_settings(target.path, config_file, overrides, rules_in("shipworthy.lint.rules")))


def __getattr__(name: str) -> Any:
    """The report types load with the first run, so that importing this module costs next to nothing."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module("shipworthy.check.results"), name)
