"""Picks the reporter for a format. Each is the module `<format>_report`, with `render(outcome, view)`."""

from importlib import import_module
from typing import NamedTuple

from shipworthy.core.outcome import Outcome
from shipworthy.core.rules import module_names

_ALIASES = {"pr-comment": "markdown", "text": "tty"}


class View(NamedTuple):
    """How much to show, and on what."""

    show_all: bool = False
    colour: bool = False
    width: int = 100


def format_names() -> list[str]:
    reporters = [name.removesuffix("_report") for name in module_names("shipworthy.report") if name.endswith("_report")]
    return [*reporters, *_ALIASES]


def render(outcome: Outcome, format_name: str, view: View) -> str:
    reporter = import_module(f"shipworthy.report.{_ALIASES.get(format_name, format_name)}_report")
    text: str = reporter.render(outcome, view)
    return text
