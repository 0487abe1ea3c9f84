"""Applies the edits that a run proposes, and runs again, so that the report describes the files as they now are."""

from collections.abc import Callable

from msgspec.structs import asdict, replace

from shipworthy.check.engine import Run
from shipworthy.check.results import Fixing, JudgedResult
from shipworthy.core.outcome import Outcome
from shipworthy.edits.apply import Plan, plan_fixes, unified_diff, write_changes

_MOST_PASSES = 10


def fixed(run: Callable[[], Run[JudgedResult]], *, unsafe: bool) -> Run[JudgedResult]:
    """Fixes that overlap are made in turn, each on a fresh reading of the files."""
    applied, files = 0, set[str]()
    latest = run()
    for _ in range(_MOST_PASSES):
        plan = _plan(latest.outcome, unsafe)
        if not plan.changes or latest.outcome.project is None:
            break
        write_changes(latest.outcome.project, plan.changes)
        applied += len(plan.applied)
        files.update(change.file for change in plan.changes)
        latest = run()
    return _with(latest, Fixing(applied, tuple(sorted(files)), _refusals(plan)))


def previewed(run: Run[JudgedResult], *, unsafe: bool, shown_as: Callable[[Outcome, str], str]) -> Run[JudgedResult]:
    """Nothing is written. `shown_as` gives the path that the diff has for a file."""
    plan = _plan(run.outcome, unsafe)
    diff = unified_diff(change._replace(file=shown_as(run.outcome, change.file)) for change in plan.changes)
    return _with(run, Fixing(len(plan.applied), tuple(change.file for change in plan.changes), _refusals(plan), diff))


def _plan(outcome: Outcome, unsafe: bool) -> Plan:
    fixes = [finding.fix for finding in outcome.findings if finding.fix and (finding.fix.safe or unsafe)]
    return plan_fixes(outcome.project, fixes) if outcome.project else Plan()


def _refusals(plan: Plan) -> tuple[str, ...]:
    return tuple(dict.fromkeys(refusal.reason for refusal in plan.refused))


def _with(run: Run[JudgedResult], fixing: Fixing) -> Run[JudgedResult]:
    report = replace(run.report, fixing=fixing)
    return Run(report, replace(run.outcome, document=asdict(report)))
