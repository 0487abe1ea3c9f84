"""The package as users get it: built, installed outside the checkout, and run from another folder.

Only Shipworthy is installed anew. Its dependencies are this environment's, so the tests need no network.
"""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
DATA = {path.relative_to(ROOT / "src") for path in (ROOT / "src").rglob("*.*") if "__pycache__" not in path.parts}


def run(*command, cwd=None, statuses=(0,)):
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    done = subprocess.run(command, cwd=cwd, env=environment, capture_output=True, text=True, encoding="utf-8")
    assert done.returncode in statuses, done.stderr
    return done.stdout


@pytest.fixture
def clone(tmp_path, git):
    """The working tree as a repository of its own, so that a file which Git ignores is missing here too."""
    folder = tmp_path / "clone"
    shutil.copytree(ROOT / "src", folder / "src", ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(ROOT / name, folder)
    git(folder, "init")
    git(folder, "add", ".")
    git(folder, "commit", "-m", "all")
    return folder


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_check_runs_from_an_install(clone, tmp_path, source, shipworthy):
    home = tmp_path / "environment"
    venv.create(home, symlinks=os.name != "nt")
    paths = sysconfig.get_paths("venv", {"base": home, "platbase": home})
    packages, programs = Path(paths["purelib"]), Path(paths["scripts"])
    # A folder named in a .pth file has its own .pth files passed over, and with them the editable install.
    (packages / "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    requirement = f"git+{clone.as_uri()}"
    if source == "wheel":
        run(
            sys.executable, "-m", "build", "--no-isolation", "--outdir", tmp_path / "dist", clone
        )  # by way of the sdist
        [requirement] = (tmp_path / "dist").glob("*.whl")
    offline = ["--no-index", "--no-deps", "--no-build-isolation", "--no-compile", "--ignore-installed"]
    run(programs / "python", "-m", "pip", "install", *offline, requirement)
    assert [path for path in DATA if not (packages / path).exists()] == []
    assert Path(run(programs / "python", "-c", "import shipworthy; print(shipworthy.__file__)").strip()).is_relative_to(
        home
    )

    project = shutil.copytree(ROOT / "examples/bookshop", tmp_path / "bookshop")
    report = json.loads(run(programs / "shipworthy", "check", "--json", cwd=project, statuses=[1]))
    assert report["findings"] == shipworthy("check", project, "--json").json["findings"] != []
