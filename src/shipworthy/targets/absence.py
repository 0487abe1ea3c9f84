"""Says why a target yielded no server, and what to try."""

from collections import Counter
from collections.abc import Iterable
from pathlib import PurePosixPath

from shipworthy.core.finding import Skip
from shipworthy.targets.evidence import Evidence
from shipworthy.targets.roots import is_source

_UNREAD_LANGUAGES = {
    ".rs": "Rust",
    ".cs": "C#",
    ".java": "Java",
    ".kt": "Kotlin",
    ".rb": "Ruby",
    ".php": "PHP",
    ".swift": "Swift",
}
_SKIPS_SHOWN = 10
_INSTEAD = "To check a server all the same, give its saved `tools/list` result, its URL, or `--stdio COMMAND`."


def why_nothing(evidence: Evidence, skipped: Iterable[Skip]) -> str:
    skips = sorted(skipped, key=lambda skip: not skip.blind)
    lines = [f"Skipped {skip.file}: {skip.reason}" for skip in skips[:_SKIPS_SHOWN]]
    if len(skips) > _SKIPS_SHOWN:
        lines.append(f"{len(skips) - _SKIPS_SHOWN} more files were skipped.")
    if not any(skip.blind for skip in skips):
        lines.append(what_is_there(evidence))
    return "\n".join([*lines, *evidence.notes, _INSTEAD])


def what_is_there(evidence: Evidence) -> str:
    if not evidence.is_folder:
        return "The file neither creates a server with an MCP SDK nor adds tools to one."
    files = evidence.project.files()
    if not files:
        return "The folder is empty, or every file in it is ignored by Git or excluded by the config."
    if sources := sum(map(is_source, files)):
        said = f"Its Python, JavaScript, TypeScript and Go files ({sources:,}) create no server with an MCP SDK."
    else:
        said = "It holds no Python, JavaScript, TypeScript or Go source."
    unread = Counter(filter(None, (_UNREAD_LANGUAGES.get(PurePosixPath(file).suffix) for file in files)))
    return f"{said} Tools cannot be read from its {unread.most_common(1)[0][0]} source." if unread else said
