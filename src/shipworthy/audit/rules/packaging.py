"""A package's entry in its registry."""

from collections.abc import Iterator
from functools import partial

from shipworthy.audit.checks import audit_rule
from shipworthy.audit.evidence import Evidence, Skipped
from shipworthy.audit.registries import Package
from shipworthy.core.rules import Hit

rule = partial(audit_rule, "packaging", on="package")


def _package(evidence: Evidence, *outcomes: str) -> Package:
    if evidence.package is None or evidence.package.outcome not in ("ok", *outcomes):
        raise Skipped("insufficient-data")
    return evidence.package


@rule("CRITICAL")
def package_resolves(evidence: Evidence) -> Iterator[Hit]:
    """The package exists in its registry.

    Why: Nobody can install it, and anybody can publish under its name.
    Fix: Publish the package, or correct its name.
    Bad: package: {"outcome": "not-found"}
    Good: package: {"outcome": "version-not-found"}
    Source: The registry's metadata
    """
    if (package := _package(evidence, "not-found", "version-not-found")).outcome == "not-found":
        yield Hit(f"The {package.registry} registry has no package `{package.identifier}`.")


@rule("HIGH")
def package_version_resolves(evidence: Evidence) -> Iterator[Hit]:
    """The requested version exists.

    Why: An install that is pinned to it fails.
    Fix: Publish that version, or name one that is published.
    Bad: package: {"outcome": "version-not-found"}
    Good: package: {"outcome": "ok"}
    Source: The registry's metadata
    """
    if (package := _package(evidence, "version-not-found")).outcome != "ok":
        yield Hit(f"`{package.identifier}` has no version {package.requested_version or 'at all'}.")


@rule("HIGH")
def package_not_withdrawn(evidence: Evidence) -> Iterator[Hit]:
    """The release is not yanked or deprecated.

    Why: Installers pass it over or warn against it.
    Fix: Point users at a release that is maintained.
    Bad: package: {"withdrawn": true}
    Good: package: {"withdrawn": false}
    Source: PEP 592; npm's `deprecated` field
    """
    if (package := _package(evidence)).withdrawn:
        yield Hit(f"Version {package.resolved_version} is {'yanked' if package.registry == 'pypi' else 'deprecated'}.")


@rule("MEDIUM")
def package_repository_declared(evidence: Evidence) -> Iterator[Hit]:
    """The package links its source.

    Why: Users cannot review the code that they are about to run.
    Fix: Set `repository` in package.json, or a `Source` URL in pyproject.toml.
    Bad: package: {"repository_url": null}
    Good: package: {"repository_url": "https://example.com/tides.git"}
    Source: The registry's metadata
    """
    if not _package(evidence).repository_url:
        yield Hit("The package links no source repository.")


@rule("MEDIUM")
def package_license_declared(evidence: Evidence) -> Iterator[Hit]:
    """The package names a licence.

    Why: Many organisations may not use code without one.
    Fix: Set `license` to an SPDX expression.
    Bad: package: {"license": null}
    Good: package: {"license": "MIT"}
    Source: The registry's metadata
    """
    if not _package(evidence).license:
        yield Hit("The package names no licence.")


@rule("LOW")
def package_description_present(evidence: Evidence) -> Iterator[Hit]:
    """The package has a description.

    Why: Search results show only its name.
    Fix: Set `description` to one sentence on what the server does.
    Bad: package: {"description": null}
    Good: package: {"description": "Tide tables for agents."}
    Source: The registry's metadata
    """
    if not _package(evidence).description:
        yield Hit("The package has no description.")
