"""Findings on pairs of tools."""

from collections.abc import Iterator

from shipworthy.core.finding import Fix
from shipworthy.core.rules import Hit, rule
from shipworthy.grade.evidence import Graded
from shipworthy.grade.quoting import named


@rule("consistency", "note", confidence="low")
def confusable_tools(graded: Graded) -> Iterator[Hit]:
    """Two tools take the same action on the same subject, and neither says how it differs from the other.

    Why: An agent may call one when it needs the other. A pair whose names differ in meaning is pedantic, and
    `check` shows only pairs that are all but the same.

    Fix: Say in each description when to use the other tool, or merge the two.

    Bad:
        [{"name": "get_invoice", "description": "Get an invoice by its number."},
         {"name": "fetch_invoice", "description": "Fetch one invoice by number."}]

    Good:
        [{"name": "get_invoice", "description": "Get an invoice by its number. For its PDF, use fetch_invoice."},
         {"name": "fetch_invoice", "description": "Fetch one invoice by number."}]

    Source: https://github.com/glama-ai/tool-definition-quality-score
    """
    for pair in graded.grade.confusable_pairs:
        one, other = (graded.tools[name].get("description") for name in (pair.tool, pair.sibling))
        if not (graded.beside_lint and (one == other or not one or not other)):
            yield graded.hit(
                pair.tool,
                f"{named(pair.tool, pair.sibling)} read alike: both are about {named(*pair.shared_words)}.",
                key=pair.sibling,
                related=graded.related(pair.sibling, f"{named(pair.sibling)} is described here."),
                pedantic=not pair.is_close if graded.beside_lint else pair.names_differ,
            )


@rule("consistency", "warning", confidence="medium")
def shadowed_tool(graded: Graded) -> Iterator[Hit]:
    """A sibling answers the same question with a call that takes at most half the work. Offline, this is a note.

    Why: Agents tend to take the cheaper call, so the richer tool may go unused.

    Fix: Say what only the dearer tool can answer, or make fewer of its fields required.

    Bad:
        [{"name": "get_stats", "description": "Get a player's season statistics."},
         {"name": "query_stats", "description": "Query season statistics for a player.",
          "inputSchema": {"properties": {"a": {}, "b": {}, "c": {}, "d": {}}, "required": ["a", "b", "c", "d"]}}]

    Good:
        [{"name": "get_stats", "description": "Get a player's season statistics. For trends, use query_stats."},
         {"name": "query_stats", "description": "Query season statistics for a player.",
          "inputSchema": {"properties": {"a": {}, "b": {}, "c": {}, "d": {}}, "required": ["a", "b", "c", "d"]}}]

    Source: https://github.com/glama-ai/tool-definition-quality-score
    """
    for risk in graded.grade.server_score.shadowing_risks if graded.grade.server_score else ():
        dear, cheap = named(risk.tool), named(risk.cheaper_sibling)
        costs = f"its calls cost {risk.invocation_cost} to build, against {risk.cheaper_sibling_invocation_cost}"
        yield graded.hit(
            risk.tool,
            f"{dear} may be passed over for {cheap}: {costs}. {risk.justification}",
            related=graded.related(risk.cheaper_sibling, f"{cheap} is described here."),
            fix=Fix(f"Say what {dear} can answer that {cheap} cannot, or make fewer of its fields required."),
            severity="note" if graded.is_estimate else None,
            confidence="low" if graded.is_estimate else None,
            pedantic=graded.beside_lint,
        )
