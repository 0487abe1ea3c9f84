"""What the `audit` command's TARGET names."""

import os
import sys
from pathlib import Path, PurePath
from typing import NamedTuple

import click

from shipworthy.audit.settings import AuditSettings
from shipworthy.cli.live import Reach
from shipworthy.core.errors import ShipworthyError
from shipworthy.report.escaping import printable
from shipworthy.wire.servers import HttpServer, Server, StdioServer, parse_env

_INTERPRETERS = {".py": sys.executable, ".js": "node", ".mjs": "node", ".cjs": "node"}


class AuditTarget(NamedTuple):
    server: Server
    script: str | None = None  # the file, where that is what was named

    @property
    def place(self) -> str:
        """How SARIF names it: without a query or a command's arguments."""
        if isinstance(self.server, HttpServer):
            return self.server.shown.partition("?")[0]
        return self.script or PurePath(self.server.command[0]).name


def audit_target(spec: str | None, reach: Reach, settings: AuditSettings, client_config: Path | None) -> AuditTarget:
    if server := reach.server(spec, os.environ.get("MCPSCORE_TOKEN")):
        return AuditTarget(server)
    if spec is None:
        raise click.UsageError("Name a server: a URL, a .py or .js file, its name, --stdio CMD ARGS... or --package.")
    if (interpreter := _INTERPRETERS.get(PurePath(spec).suffix.lower())) and not client_config:
        if not os.path.isfile(spec):
            raise ShipworthyError("no_connection", f"There is no file `{spec}` to start.")
        return AuditTarget(reach.applied_to(StdioServer((interpreter, spec))), spec)
    server, file = _named(spec, settings, client_config)
    server = reach.applied_to(server)
    print(printable(f"Auditing `{spec}` from {file}: {server.shown}"), file=sys.stderr)
    return AuditTarget(server)


def _named(name: str, settings: AuditSettings, client_config: Path | None) -> tuple[Server, Path | str]:
    from shipworthy.audit.named import find_server

    for entry in () if client_config else settings.config.servers:
        if entry.name == name and entry.command:
            return StdioServer(entry.command, parse_env(entry.env), str(settings.folder)), "[[servers]]"
    return find_server(name, client_config)
