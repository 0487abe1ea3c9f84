"""A server that esbuild has bundled with its SDK and zod reads like its source."""

import os
import subprocess
from pathlib import Path

import pytest
from extract.sdk_variants import VARIANTS

from shipworthy.core.project import Project
from shipworthy.extract.servers import extract

BUNDLING = Path(__file__).with_name("bundling")
ESBUILD = BUNDLING / "node_modules/.bin/esbuild"


def definitions(root):
    found = extract(Project(root), use_cache=False)
    (server,) = found.servers
    assert (found.skipped, server.gaps) == ((), ())
    return [(tool.definition, tool.conditional) for tool in server.tools]


@pytest.mark.parametrize("flags", [["--format=esm"], ["--format=cjs", "--minify"]], ids=" ".join)
def test_a_bundle_reads_like_its_source(write, tmp_path, flags):
    if not ESBUILD.exists():
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs Node, and `npm install` in {BUNDLING}")
    source = VARIANTS["sdk-1-zod-4"]["server.mjs"].replace("await server", "server")
    command = [ESBUILD, "--bundle", "--platform=node", *flags, f"--outfile={tmp_path / 'dist/index.js'}"]
    subprocess.run(command, input=source.encode(), cwd=BUNDLING, check=True, capture_output=True)

    assert definitions(tmp_path / "dist") == definitions(write(VARIANTS["sdk-1-zod-4"]))
