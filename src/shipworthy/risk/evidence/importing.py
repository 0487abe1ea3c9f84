"""A coverage report as evidence about a project's own files."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from shipworthy.core.errors import UnreadableError
from shipworthy.core.project import Project
from shipworthy.core.secrets import mask_secrets
from shipworthy.risk.evidence.go_profile import code_of
from shipworthy.risk.evidence.paths import match_paths
from shipworthy.risk.evidence.reading import read_report, refusal
from shipworthy.risk.evidence.report import Call, FileCoverage, Report, Statement
from shipworthy.risk.model import Matching

_UNMATCHED_SHOWN = 5
_SOURCE_MAP_DRIFT = 3  # lines; Node's reporter puts some that much too late
_MINIFIED = 2_000  # columns; converting each of a longer line would take quadratic time


class Imported(NamedTuple):
    files: dict[str, FileCoverage]  # by the project's paths, with columns in bytes
    matching: Matching
    overrun: list[str]  # files that are shorter than the report says


def import_report(
    file: Path, project: Project, is_assessed: Callable[[str], bool], ran_in: Path | None = None
) -> Imported:
    """Raises `ShipworthyError` unless the report has lines of at least one file that `is_assessed`."""
    report = read_report(file)
    paths = match_paths(report, project, [ran_in or file.resolve().parent])
    project.preload(list(paths.values()))
    files: dict[str, FileCoverage] = {}
    overrun = set()
    for written, path in paths.items():
        source = _source_lines(project, path)
        covered = _located(report, written, source)
        real = project.real_path(path) or path
        files.setdefault(real, FileCoverage()).absorb(covered)
        if source and _last_line(report, written) > len(source) + _SOURCE_MAP_DRIFT:
            overrun.add(real)
    unmatched = tuple(mask_secrets(written) for written in report.files if written not in paths)
    if not any(is_assessed(path) and (covered.lines or covered.statements) for path, covered in files.items()):
        raise refusal(file, _why_useless(report, len(paths), project))
    matching = Matching(report.format, len(report.files), len(paths), unmatched[:_UNMATCHED_SHOWN])
    return Imported(files, matching, sorted(overrun))


def _last_line(report: Report, written: str) -> int:
    covered = report.files[written]
    ends = (block.end_line for block in report.blocks.get(written, ()))
    return max((0, *covered.lines, *(statement.line for statement in covered.statements), *ends))


def _why_useless(report: Report, matched: int, project: Project) -> str:
    count, first = len(report.files), next(iter(report.files))
    if matched:
        return f"has no lines of a file that is assessed. {matched} of its {count} files match, but none is in scope."
    return f"matches no file in {project.root}: 0 of its {count} paths, such as `{first}`. Is it another project's?"


def _source_lines(project: Project, path: str) -> list[bytes]:
    try:
        return project.read(path).removeprefix(b"\xef\xbb\xbf").splitlines()
    except UnreadableError:
        return []


def _located(report: Report, written: str, source: list[bytes]) -> FileCoverage:
    if written in report.blocks:
        return code_of(report.blocks[written], source)
    covered = report.files[written]
    statements = [_in_bytes(statement, source) for statement in covered.statements]
    return FileCoverage(
        covered.lines, statements, {Call(line, mask_secrets(name), ran) for line, name, ran in covered.calls}
    )


def _in_bytes(statement: Statement, source: list[bytes]) -> Statement:
    """JavaScript tools count columns in UTF-16 units."""
    line, column, ran = statement
    head = source[line - 1][: 3 * column] if 0 < line <= len(source) and column < _MINIFIED else b""
    if head.isascii():
        return statement
    before = head.decode(errors="replace").encode("utf-16-le")[: 2 * column].decode("utf-16-le", errors="replace")
    return Statement(line, len(before.encode()), ran)
