"""Change risk as `check` shows it: only the code that tools reach, with no snapshot saved."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from shipworthy.core.cache import cached
from shipworthy.core.finding import Finding, Related, Skip
from shipworthy.core.outcome import Score
from shipworthy.core.policy import Policy
from shipworthy.core.secrets import mask_secrets
from shipworthy.risk.backlog import risk_score
from shipworthy.risk.findings import describe_evidence, raise_findings, unscored_note
from shipworthy.risk.inventory import Inventory, take_inventory
from shipworthy.risk.measurement import from_receipt
from shipworthy.risk.model import MAX_CRAP, FunctionRisk, Status, worst_crap
from shipworthy.risk.reach import CallGraph
from shipworthy.risk.scan import score_files
from shipworthy.risk.shapes import FileShapes
from shipworthy.risk.workspace import Workspace


class Entrance(NamedTuple):
    """A tool, and the function that handles it."""

    tool: str
    file: str
    line: int
    function_id: str


class ToolRisk(Struct, frozen=True, kw_only=True):
    """The `risk` section of the JSON report of `check`."""

    coverage: Status
    functions: list[FunctionRisk]  # those that tools reach
    scored: int
    worst_score: float | None


class Assessment(NamedTuple):
    section: ToolRisk
    score: Score
    findings: tuple[Finding, ...]
    skipped: tuple[Skip, ...]
    notes: tuple[str, ...]


class _Reach(Struct):
    entrances: dict[str, int]  # for each function's id, the index of the nearest
    files: dict[str, FileShapes]


def assess_tools(workspace: Workspace, entrances: Sequence[Entrance], policy: Policy) -> Assessment:
    key = f"risk reach {workspace.policy} {[(one.file, one.function_id) for one in entrances]!a}"
    reach = cached(workspace.project, key, _Reach, lambda: _reach(workspace, entrances), enabled=workspace.use_cache)
    measurement = from_receipt(workspace)
    in_files = score_files(workspace, Inventory(reach.files, ()), measurement)
    functions = [function for function in in_files if function.id in reach.entrances]
    findings = [
        _with_tool(raised.finding, entrances[reach.entrances[raised.function.id]])
        for raised in raise_findings(policy, functions, ("crap", "complexity", "nesting"))
    ]
    scores = [function.score for function in functions if function.score is not None]
    # Once there are scores, the note is only for what could be hiding one over the threshold.
    unscored = [f for f in functions if f.score is None and (not scores or worst_crap(f.complexity) > MAX_CRAP)]
    return Assessment(
        ToolRisk(
            coverage=measurement.status, functions=functions, scored=len(scores), worst_score=max(scores, default=None)
        ),
        risk_score(functions, "code that tools reach", describe_evidence(measurement.status, measurement.matching)),
        (*findings, *unscored_note(policy, len(unscored), " that tools reach", measurement.status)),
        tuple(
            Skip(path, f"for change risk, {file.problem}", blind=False)
            for path, file in reach.files.items()
            if file.problem
        ),
        measurement.notes,
    )


def _reach(workspace: Workspace, entrances: Sequence[Entrance]) -> _Reach:
    inventory = take_inventory(workspace, workspace.project)
    reached = CallGraph(workspace, inventory).reached_from([entrance.function_id for entrance in entrances])
    handlers = {entrance.file for entrance in entrances}
    files = {
        path: file
        for path, file in inventory.files.items()
        if path in handlers or any(shape.id in reached for shape in file.functions)
    }
    return _Reach(reached, files)


def _with_tool(finding: Finding, entrance: Entrance) -> Finding:
    reached = Related(mask_secrets(f"The tool `{entrance.tool}` reaches it."), entrance.file, entrance.line)
    return replace(finding, related=(reached,))
