"""Where a package registry is: wherever the user's own package manager installs from, so that mirrors just work."""

import os
import re
import sys
from contextlib import suppress
from pathlib import Path

from shipworthy.core.errors import ShipworthyError
from shipworthy.core.process import run_process

# pip has no command that prints its default index, but its help shows the one in force.
_QUESTIONS = {
    "npm": [["npm", "config", "get", "registry"]],
    "pypi": [[sys.executable, "-I", "-m", "pip", "download", "--help"], ["pip3", "download", "--help"]],
}
_ANSWERS = {"npm": r"\A(https?://\S+)", "pypi": r"--index-url <url>[^(]*\(default\s+(https?://\S+?)(?:/simple/?)?\)"}
_SECONDS = 30


def registry_address(registry: str) -> str:
    variable = f"SHIPWORTHY_{registry.upper()}_REGISTRY"
    if address := os.environ.get(variable):
        return address
    for command in _QUESTIONS[registry]:
        with suppress(ShipworthyError):
            # Not from the working folder, whose own settings must not choose where the request goes.
            done = run_process(
                command, timeout=_SECONDS, cwd=Path(sys.prefix).anchor, env={**os.environ, "COLUMNS": "999"}
            )
            if answer := re.search(_ANSWERS[registry], done.stdout):
                return answer[1]
    manager = "npm" if registry == "npm" else "pip"
    message = f"`{manager}` could not say where its registry is. Install it, or set {variable} to the address."
    raise ShipworthyError("registry_unknown", message)
