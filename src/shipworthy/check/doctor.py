"""What Shipworthy finds in a target before it judges anything."""

import platform
from collections import Counter
from pathlib import PurePosixPath
from typing import Any

import msgspec
from msgspec import Struct

from shipworthy.core.cache import cache_folder
from shipworthy.core.config import Config
from shipworthy.core.config_files import LoadedConfig
from shipworthy.core.errors import ShipworthyError
from shipworthy.core.finding import Skip
from shipworthy.core.git import git
from shipworthy.core.policy import Policy
from shipworthy.lint.clients import Clients, client_facts
from shipworthy.lint.settings import rule_settings
from shipworthy.rulebook import rules_by_analyser
from shipworthy.targets.absence import why_nothing
from shipworthy.targets.evidence import Evidence, file_of


class FoundServer(Struct, frozen=True, kw_only=True):
    name: str
    file: str
    read_from: str  # "source", "list" or "live"
    sdk: str | None
    tools_found: int
    known_share: float
    unscorable: str | None


class RuleCount(Struct, frozen=True):
    enabled: int
    total: int


class DoctorReport(Struct, frozen=True, kw_only=True):
    python: str
    git: str | None
    cache: str
    client_facts: str  # the day on which the clients' limits were compiled
    config_files: tuple[str, ...]
    settings: dict[str, Any]  # those that differ from the defaults
    rules: dict[str, RuleCount]
    root: str
    files: dict[str, int]  # by suffix, commonest first
    servers: tuple[FoundServer, ...]
    skipped: tuple[Skip, ...]
    notes: tuple[str, ...]


def examine(evidence: Evidence, settings: LoadedConfig) -> DoctorReport:
    """Raises on settings that a run would refuse."""
    config, policy = evidence.config, Policy(evidence.config)
    rule_settings(config)
    Clients(config.clients)
    files = evidence.project.files() if evidence.is_folder else ()
    defaults = msgspec.to_builtins(Config())
    return DoctorReport(
        python=platform.python_version(),
        git=_git_version(evidence),
        cache=str(cache_folder()),
        client_facts=client_facts().compiled,
        config_files=tuple(map(str, settings.files)),
        settings={key: value for key, value in msgspec.to_builtins(config).items() if value != defaults[key]},
        rules={
            analyser: RuleCount(sum(map(policy.enabled, rules)), len(rules))
            for analyser, rules in rules_by_analyser().items()
        },
        root=str(evidence.project.root),
        files=dict(Counter(PurePosixPath(file).suffix.lower() or "other" for file in files).most_common()),
        servers=tuple(
            FoundServer(
                name=catalog.name,
                file=file_of(catalog),
                read_from=catalog.kind,
                sdk=catalog.sdk,
                tools_found=len(catalog.tools),
                known_share=catalog.known_share,
                unscorable=catalog.unscorable,
            )
            for catalog in evidence.catalogs
        ),
        skipped=evidence.skipped,
        notes=evidence.notes if evidence.catalogs else tuple(why_nothing(evidence, ()).split("\n")),
    )


def _git_version(evidence: Evidence) -> str | None:
    try:
        return git(evidence.project.root, "version").decode().removeprefix("git version").strip()
    except ShipworthyError:
        return None
