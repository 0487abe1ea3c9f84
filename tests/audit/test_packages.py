"""`--package`, against a stand-in registry on loopback."""

import os
import shutil

import pytest
from audit.reading import failures

RELEASE = {"description": "Tides.", "license": "MIT", "repository": {"url": "git+https://example.com/tides.git"}}
INFO = {
    "version": "1.0",
    "summary": "Tides.",
    "license_expression": "MIT",
    "project_urls": {"source code": "https://example.com"},
}


@pytest.fixture(autouse=True)
def registry(site, monkeypatch):
    server = site()
    server.pages = {
        "/@sea%2Ftides": {
            "dist-tags": {"latest": "2.0.0"},
            "versions": {"2.0.0": RELEASE, "1.0.0": {"deprecated": "Use 2."}},
            "time": {"2.0.0": "2026-01-01T00:00:00Z"},
        },
        "/pypi/tides/json": {"info": INFO, "urls": []},
        "/pypi/tides/0.9/json": {"info": INFO | {"version": "0.9", "yanked": True}},
        "/down": (503, {}),
        "/odd": {"welcome": True},
    }
    for name in ("NPM", "PYPI"):
        monkeypatch.setenv(f"SHIPWORTHY_{name}_REGISTRY", server.origin)


@pytest.mark.parametrize(
    ("package", "outcome", "failed"),
    [
        ("npm:@sea/tides", "ok", ""),
        ("npm:@sea/tides@latest", "ok", ""),
        ("npm:@sea/tides@1.0.0", "ok", "not_withdrawn repository_declared license_declared description_present"),
        ("npm:@sea/tides@3.0.0", "version-not-found", "version_resolves"),
        ("npm:absent", "not-found", "resolves"),
        ("pypi:tides", "ok", ""),
        ("pypi:tides==0.9", "ok", "not_withdrawn"),
        ("pypi:tides==7", "version-not-found", "version_resolves"),
        ("pypi:absent==7", "not-found", "resolves"),
    ],
)
def test_a_package(audit, package, outcome, failed):
    result = audit("--package", package)
    assert (result.status, result.json["package"]["outcome"]) == (0, outcome)
    assert list(failures(result.json)) == [f"package_{name}" for name in failed.split()]
    assert len(result.json["results"]) + len(result.json["skipped_rules"]) == 6


def test_the_report_describes_the_release(audit):
    package = audit("--package", "npm:@sea/tides").json["package"]
    assert (package["resolved_version"], package["license"], package["executed"]) == ("2.0.0", "MIT", False)


@pytest.mark.parametrize("name", ["down", "odd"])
def test_an_unreadable_registry_exits_2(audit, name):
    assert audit("--package", f"npm:{name}").status == 2


@pytest.mark.parametrize("package", ["tides", "cargo:tides", "npm:", "npm:../x", "pypi:tides>=1"])
def test_a_malformed_name_exits_1(audit, package):
    assert audit("--package", package).status == 1


@pytest.mark.parametrize(
    ("package", "ours", "theirs", "path"),
    [
        ("pypi:tides", "SHIPWORTHY_PYPI_REGISTRY", "PIP_INDEX_URL", "/simple"),
        ("npm:@sea/tides", "SHIPWORTHY_NPM_REGISTRY", "npm_config_registry", "/"),
    ],
)
def test_the_registry_is_the_package_managers_own(audit, monkeypatch, package, ours, theirs, path):
    if package.startswith("npm") and not shutil.which("npm"):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs npm")
    monkeypatch.delenv(theirs.upper(), raising=False)
    monkeypatch.setenv(theirs, os.environ[ours] + path)
    monkeypatch.setenv("npm_config_update_notifier", "false")
    monkeypatch.delenv(ours)

    assert audit("--package", package).json["package"]["outcome"] == "ok"


def test_without_a_package_manager_the_setting_is_named(audit, monkeypatch, tmp_path):
    monkeypatch.delenv("SHIPWORTHY_NPM_REGISTRY")
    monkeypatch.setenv("PATH", str(tmp_path))

    result = audit("--package", "npm:@sea/tides")

    assert result.status == 2
    assert "SHIPWORTHY_NPM_REGISTRY" in result.stdout + result.stderr
