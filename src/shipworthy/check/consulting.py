"""`lint` with the rules that need a model."""

from collections import defaultdict
from typing import TYPE_CHECKING

from msgspec.structs import replace

from shipworthy.check.engine import Run
from shipworthy.check.linting import run_lint
from shipworthy.check.results import LintReport
from shipworthy.core.errors import ShipworthyError
from shipworthy.core.finding import Skip
from shipworthy.core.policy import Policy
from shipworthy.lint.engine import lint_rules
from shipworthy.lint.evidence import ToolFacts
from shipworthy.lint.opinions import INQUIRIES, holding, question_for
from shipworthy.lint.wording import some_of
from shipworthy.llm.questions import Unanswered
from shipworthy.targets.evidence import Evidence, file_of

if TYPE_CHECKING:
    from shipworthy.llm.client import Client


def run_lint_with(client: "Client | None", evidence: Evidence, fail_under: int | None) -> Run[LintReport]:
    """A failed call is a skip, never a pass."""
    enabled = {rule.id for rule in filter(Policy(evidence.config).enabled, lint_rules())}
    if client is None:
        if enabled and enabled <= INQUIRIES.keys():
            raise ShipworthyError("nothing_selected", "Every selected rule needs a model. Add --llm PROVIDER:MODEL.")
        return run_lint(evidence, fail_under)
    asked = [
        (file_of(catalog), tool.name, question)
        for catalog in evidence.catalogs
        for tool in (ToolFacts(entry, index) for index, entry in enumerate(catalog.tools))
        for rule_id in INQUIRIES
        if rule_id in enabled and (question := question_for(rule_id, tool))
    ]
    opinions, failures = {}, defaultdict[tuple[str, str, str], list[str]](list)
    for (file, name, question), answer in zip(asked, client.answers([each[2] for each in asked]), strict=True):
        if isinstance(answer, Unanswered):
            failures[file, question.rubric, answer.reason].append(name)
        else:
            opinions[question.input_hash] = answer
    if failures and not opinions:
        raise ShipworthyError("judge_failed", f"The model answered no question: {next(iter(failures))[2]}")
    skips = [
        Skip(file, f"{rule} was not run on {some_of(names)}: {why}") for (file, rule, why), names in failures.items()
    ]
    with holding(opinions):
        return run_lint(replace(evidence, skipped=(*evidence.skipped, *skips)), fail_under)
