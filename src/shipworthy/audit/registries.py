"""What a package registry says of a package. Nothing is downloaded, installed or run."""

import re
from typing import Any, Literal
from urllib.parse import quote

from msgspec import Struct
from msgspec.structs import replace

from shipworthy.audit.metadata import document_of
from shipworthy.audit.registry_address import registry_address
from shipworthy.core.errors import ShipworthyError
from shipworthy.core.json_values import as_list, as_object
from shipworthy.wire.protocol import JSON_TYPE, Json, as_text, dig
from shipworthy.wire.run import Run
from shipworthy.wire.servers import http_server

_COORDINATES = {
    "npm": re.compile(r"((?:@[\w~-][\w.~-]*/)?[\w~-][\w.~-]*)(?:@([\w+-][\w.+-]*))?", re.ASCII),
    "pypi": re.compile(r"([A-Za-z0-9][\w.-]*)(?:==(\w[\w.+!-]*))?", re.ASCII),
}
_SOURCE_LABELS = ("source", "sourcecode", "repository", "code", "github", "homepage")


class Package(Struct, frozen=True):
    """Also the `package` object of the report."""

    registry: Literal["npm", "pypi"]
    identifier: str
    requested_version: str | None = None
    resolved_version: str | None = None
    outcome: Literal["ok", "not-found", "version-not-found", "error"] = "ok"
    error: str | None = None
    repository_url: str | None = None
    license: str | None = None
    published_at: str | None = None
    withdrawn: bool = False
    executed: bool = False
    description: str | None = None


def parse_package(coordinate: str) -> Package:
    registry, _, rest = coordinate.strip().partition(":")
    pattern = _COORDINATES.get(registry.lower())
    if not pattern or not (match := pattern.fullmatch(rest)):
        message = "--package takes npm:NAME, npm:NAME@VERSION, pypi:NAME or pypi:NAME==VERSION."
        raise ShipworthyError("usage", message, exit_status=1)
    return Package("npm" if registry.lower() == "npm" else "pypi", match[1], match[2])


def look_up(package: Package, run: Run) -> Package:
    base, name = registry_address(package.registry), quote(package.identifier, safe="@")
    document = _fetch(package, base, name if package.registry == "npm" else f"pypi/{name}/json", run)
    if document is None:
        return replace(package, outcome="not-found")
    if package.registry == "npm":
        return _from_npm(package, document)
    if package.requested_version:
        document = _fetch(package, base, f"pypi/{name}/{quote(package.requested_version)}/json", run)
    return replace(package, outcome="version-not-found") if document is None else _from_pypi(package, document)


def _fetch(package: Package, base: str, path: str, run: Run) -> Json | None:
    from shipworthy.wire.web import Web

    registry = http_server(f"{base.rstrip('/')}/{path}")
    answer = Web(registry.url, run).fetch("GET", registry.url, {"Accept": JSON_TYPE, **registry.headers}, run.timeout)
    if answer.status == 404:
        return None
    document = document_of(answer)
    if not document.keys() & {"versions", "time", "info"}:
        problem = "something other than a package's metadata" if answer.status == 200 else answer.outcome
        raise ShipworthyError("registry_unreadable", f"Asking the {package.registry} registry drew {problem}.")
    return document


def _from_npm(package: Package, document: Json) -> Package:
    wanted = package.requested_version or "latest"
    version = as_text(dig(document, "dist-tags", wanted)) or wanted
    release = dig(document, "versions", version)
    if not isinstance(release, dict):
        return replace(package, outcome="version-not-found")
    repository, licence = (release.get(key) or document.get(key) for key in ("repository", "license"))
    return replace(
        package,
        resolved_version=version,
        repository_url=_first_text(repository, dig(repository, "url")),
        license=_first_text(licence, dig(licence, "type")),
        published_at=_first_text(dig(document, "time", version)),
        withdrawn=bool(release.get("deprecated")),
        description=_first_text(release.get("description"), document.get("description")),
    )


def _from_pypi(package: Package, document: Json) -> Package:
    info = as_object(document.get("info"))
    links = {re.sub(r"\W|_", "", label.lower()): url for label, url in as_object(info.get("project_urls")).items()}
    classified = [text for text in map(as_text, as_list(info.get("classifiers"))) if text.startswith("License ::")]
    uploads = sorted(
        filter(None, (as_text(dig(file, "upload_time_iso_8601")) for file in as_list(document.get("urls"))))
    )
    return replace(
        package,
        resolved_version=_first_text(info.get("version")),
        repository_url=_first_text(*map(links.get, _SOURCE_LABELS)),
        license=_first_text(info.get("license_expression"), info.get("license"), *classified),
        published_at=_first_text(*uploads),
        withdrawn=bool(info.get("yanked")),
        description=_first_text(info.get("summary")),
    )


def _first_text(*values: Any) -> str | None:
    """A licence field often holds the whole licence."""
    return next((text.strip()[:300] for text in map(as_text, values) if text.strip()), None)
