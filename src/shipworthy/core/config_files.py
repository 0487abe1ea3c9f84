"""Finds a target's settings: `shipworthy.toml` or `[tool.shipworthy]`, on top of any `[tool.mcpolish]`."""

import os
import re
from pathlib import Path
from typing import Any, NamedTuple

from shipworthy.core.config import Config, convert_settings
from shipworthy.core.errors import ShipworthyError, UnreadableError
from shipworthy.core.project import Project
from shipworthy.core.selectors import ANALYSERS

_MCPOLISH_KEYS = ("select", "ignore", "registry", "server_name", "namespace")


class LoadedConfig(NamedTuple):
    config: Config
    files: tuple[Path, ...]  # those that set anything
    folder: Path  # what the paths in the settings are relative to


def load_config(target: Path, explicit: Path | None = None) -> LoadedConfig:
    """The nearest settings at or above `target`, looking no further up than the top of its checkout."""
    start = Path(os.path.abspath(target if os.path.isdir(target) else target.parent))
    folders = up_to_checkout(start)
    pyprojects = [folder / "pyproject.toml" for folder in folders if os.path.isfile(folder / "pyproject.toml")]
    inherited = _from_mcpolish(tool_table(pyprojects[0], "mcpolish") or {}) if pyprojects else {}
    files = [pyprojects[0]] if inherited else []
    if inherited:
        convert_settings(inherited, Config, f"{pyprojects[0]} [tool.mcpolish]")

    candidates = [folder / name for folder in folders for name in ("shipworthy.toml", "pyproject.toml")]
    for file in [explicit] if explicit else filter(os.path.isfile, candidates):
        own = tool_table(file, "shipworthy") if file.name == "pyproject.toml" else read_toml(file)
        if own is not None:
            config = convert_settings(_merged(inherited, own), Config, str(file))
            return LoadedConfig(config, tuple(dict.fromkeys([file, *files])), file.resolve().parent)
    return LoadedConfig(convert_settings(inherited, Config, "[tool.mcpolish]"), tuple(files), start.resolve())


def read_toml(file: Path) -> dict[str, Any]:
    import tomllib

    try:
        return tomllib.loads(_text_of(file))
    except (ValueError, RecursionError) as error:
        reason = "nested too deeply" if isinstance(error, RecursionError) else error
        raise ShipworthyError("bad_config", f"{file} is not valid TOML: {reason}") from error


def _text_of(file: Path) -> str:
    real = file.resolve()
    try:
        return Project(real.parent).text(real.name)
    except UnreadableError as error:
        raise ShipworthyError("bad_config", f"{file}: {error.reason}") from error


def up_to_checkout(start: Path) -> list[Path]:
    folders = []
    for folder in (start, *start.parents):
        folders.append(folder)
        if os.path.exists(folder / ".git"):
            break
    return folders


def tool_table(pyproject: Path, tool: str) -> dict[str, Any] | None:
    # A pyproject.toml that holds nothing for us is not ours to judge, or to spend time on.
    if tool not in _text_of(pyproject):
        return None
    tools = read_toml(pyproject).get("tool")
    table = tools.get(tool) if isinstance(tools, dict) else None
    if table is not None and not isinstance(table, dict):
        raise ShipworthyError("bad_config", f"{pyproject}: `tool.{tool}` must be a table.")
    return table


def _from_mcpolish(table: dict[str, Any]) -> dict[str, Any]:
    """mcpolish lets unknown keys pass, so a table that works there must not fail here."""
    table = {key.replace("-", "_"): value for key, value in table.items()}
    settings = {key: table[key] for key in _MCPOLISH_KEYS if key in table}
    if isinstance(settings.get("select"), list) and settings["select"]:
        # It was written to choose among lint rules, and must not turn the other analysers off.
        settings["select"] = [*settings["select"], *(name for name in ANALYSERS if name != "lint")]
    score = table.get("score")
    if weights := table.get("score_weights") or (score.get("weights", score) if isinstance(score, dict) else None):
        settings["score_weights"] = weights
    if rules := {key.upper(): value for key, value in table.items() if re.fullmatch(r"(?i)MP\d{3}", key)}:
        settings["rules"] = rules
    return settings


def _merged(base: dict[str, Any], over: dict[str, Any]) -> dict[str, Any]:
    both = {key for key in base.keys() & over.keys() if isinstance(base[key], dict) and isinstance(over[key], dict)}
    return base | over | {key: _merged(base[key], over[key]) for key in both}
