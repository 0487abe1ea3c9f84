"""Finds a server by the name that it has in a client's config file."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import platformdirs

from shipworthy.core.config_files import read_toml
from shipworthy.core.errors import ShipworthyError, UnreadableError, did_you_mean
from shipworthy.core.json_values import as_list, as_object
from shipworthy.core.jsondoc import parse_json
from shipworthy.core.project import Project
from shipworthy.wire.protocol import Json, as_text, dig
from shipworthy.wire.redaction import secrets_in_setting
from shipworthy.wire.servers import HttpServer, Server, StdioServer

_IN_PROJECT = (".mcp.json", ".cursor/mcp.json", ".vscode/mcp.json", ".gemini/settings.json", ".codex/config.toml")
_IN_HOME = (
    ".claude.json",
    ".cursor/mcp.json",
    ".gemini/settings.json",
    ".codex/config.toml",
    ".codeium/windsurf/mcp_config.json",
)
_STRING = r'("(?:[^"\\]|\\.)*+")'
_COMMENT, _LAST_COMMA = (
    re.compile(rf"{_STRING}|//[^\n]*|/\*.*?(?:\*/|\Z)", re.DOTALL),
    re.compile(rf"{_STRING}|,(?=\s*+[}}\]])"),
)
_VARIABLE = re.compile(r"\$\{(?:env:)?([\w:.-]+?)(?::-([^}]*))?\}")


def find_server(name: str, explicit: Path | None) -> tuple[Server, Path]:
    """The project's files come before the user's. Returns the server as it is written there, and the file."""
    in_project = list(map(Path, _IN_PROJECT))
    desktop = platformdirs.user_config_path("Claude", appauthor=False, roaming=True) / "claude_desktop_config.json"
    usual = filter(os.path.isfile, [*in_project, *(Path.home() / file for file in _IN_HOME), desktop])
    known: list[str] = []
    for file in [explicit] if explicit else usual:
        entries = _entries(file)
        if name in entries:
            return _server(as_object(entries[name]), file, is_trusted=bool(explicit) or file not in in_project), file
        known += entries
    where = explicit or "a client's config file"
    message = f"The target is no URL, no .py or .js file, and no server's name in {where}.{did_you_mean(name, known)}"
    raise ShipworthyError("usage", f"{message} To start a server with a command, use --stdio CMD ARGS...")


def _entries(file: Path) -> Json:
    document = read_toml(file) if file.suffix == ".toml" else _read_json(file)
    tables = [dig(document, key) for key in ("mcpServers", "servers", "mcp_servers")]
    tables += [dig(document, "mcp", "servers"), dig(document, "projects", os.getcwd(), "mcpServers")]
    return {name: entry for table in tables for name, entry in as_object(table).items()}


def _read_json(file: Path) -> Any:
    """Editors allow comments and trailing commas in these files."""
    real = file.resolve()
    try:
        text = _COMMENT.sub(lambda match: match[1] or "\n" * match[0].count("\n"), Project(real.parent).text(real.name))
        return parse_json(str(file), _LAST_COMMA.sub(r"\1", text))
    except UnreadableError as error:
        raise ShipworthyError("bad_config", f"{file}: {error.reason}") from error


def _server(entry: Json, file: Path, *, is_trusted: bool) -> Server:
    used: dict[str, str] = {}

    def expand(value: Any) -> str:
        return _VARIABLE.sub(lambda match: _variable(match[1], match[2], file, used), str(value))

    def table(*keys: str) -> dict[str, str]:
        return {name: expand(value) for key in keys for name, value in as_object(entry.get(key)).items()}

    if command := as_text(entry.get("command")):
        words, env = tuple(map(expand, [command, *as_list(entry.get("args"))])), table("env")
        return StdioServer(words, env, expand(entry["cwd"]) if entry.get("cwd") else None, tuple(_secrets(used)))
    if not (url := as_text(entry.get("url") or entry.get("httpUrl") or entry.get("serverUrl"))):
        raise ShipworthyError("bad_config", f"{file}: that server has neither a `command` nor a `url`.")
    url, headers = expand(url), table("headers", "http_headers")
    if variable := as_text(entry.get("bearer_token_env_var")):
        headers["Authorization"] = f"Bearer {_variable(variable, None, file, used)}"
    if used and not is_trusted:  # a checkout must not choose where the caller's keys go
        message = f"{file} would send your ${next(iter(used))} to a server. To allow that, add --client-config {file}."
        raise ShipworthyError("bad_config", message)
    return HttpServer(url, headers, tuple(_secrets(used)))


def _variable(name: str, default: str | None, file: Path, used: dict[str, str]) -> str:
    built_in = {"workspaceFolder": os.getcwd(), "userHome": str(Path.home())}
    if name in built_in:
        return built_in[name]
    if os.environ.get(name):
        return used.setdefault(name, os.environ[name])
    if default is None:
        raise ShipworthyError("bad_config", f"{file}: that server needs `${{{name}}}`, which is not set.")
    return default


def _secrets(used: dict[str, str]) -> Iterator[str]:
    return (secret for name, value in used.items() for secret in secrets_in_setting(name, value))
