"""Projects written as one text, in the notation of the rules' examples."""

import re

import pytest

_HEADER = re.compile(r"(?m)^==> (.+?)(?: \(([\w-]+)\))? <==$\n?")
_ABBREVIATIONS = {
    r"\{(\d+) times: ([^{}]+)\}": lambda match: match[2] * int(match[1]),
    r"\{(\d+) lines: ([^{}]+)\}": lambda match: "\n".join([match[2]] * int(match[1])),
    r"\{U\+([0-9A-F]+)\}": lambda match: chr(int(match[1], 16)),
}


@pytest.fixture
def project(tmp_path, git):
    """Write each file that `==> path <==` starts. In brackets may follow an encoding, link, executable or tagged."""

    def build(text, name="project"):
        root = tmp_path / name
        root.mkdir(exist_ok=True)
        _, *parts = _HEADER.split(text.rstrip("\n") + "\n")
        for file, how, content in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
            for pattern, expand in _ABBREVIATIONS.items():
                content = re.sub(pattern, expand, content)
            path = root / file
            path.parent.mkdir(parents=True, exist_ok=True)
            if how == "link":
                path.symlink_to(content.strip())
                continue
            path.write_bytes(content.encode(how if how and how.startswith("utf") else "utf-8"))
            path.chmod(0o755 if how == "executable" else 0o644)
            if how == "tagged":
                for command in (["init"], ["add", "."], ["commit", "-m", "Release"], ["tag", "v1.0.0"]):
                    git(root, *command)
        return root

    return build


@pytest.fixture
def report(project, shipworthy):
    """The JSON report on a project."""

    def run(text, *arguments):
        return shipworthy("artifacts", project(text), "--json", "--no-cache", *arguments).json

    return run
