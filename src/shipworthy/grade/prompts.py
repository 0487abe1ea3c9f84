"""What the model judge is told. The rubric is TDQS; the wording is ours, and docs/grade.md shows it in full."""

from shipworthy.grade.rubric import Spec
from shipworthy.llm.questions import DATA_ONLY

_TOOL = """\
You mark one MCP tool definition on how well it lets an AI agent choose the tool and call it correctly the first
time. Mark the writing, not the usefulness of the tool.

{data_only}

`unknownParts`, if present, lists JSON pointers to parts that exist but could not be shown to you. Neither reward nor
penalise them, and never treat them as missing.

Give each of six dimensions a whole number from 1 to 5, each on its own merits. A 3 is only just enough; 4 and 5 need
evidence. Text that repeats the name, the schema or the annotations is worth nothing, and so is length in itself.

purpose_clarity
  5: an exact action and object, which also separate it from its siblings. 4: clear, but silent about its siblings.
  3: vague. 2: the name over again. 1: missing or wrong.
usage_guidelines
  5: says when to call it, when not to, or which tool to use in its place. 4: the occasion is clear, but nothing is
  ruled out. 3: the occasion has to be inferred. 2: nothing on the matter. 1: misleading.
  Naming a sibling to mark a boundary is good. Orders such as "always call this first" are not guidance.
behavioral_transparency
  Reward what annotations cannot express: what is changed or lost, permissions, limits, costs and failures. With
  annotations, less is needed; with none, the text has to cover it all. If the text conflicts with an annotation, give
  1 and set annotation_contradiction to true.
parameter_semantics
  Reward meaning beyond the schema. With no parameters, start from 4. With schemaDescriptionCoverage over 80, start
  from 3. Under 50, the text has to make up for the schema, and scores low if it does not. A parameter may be
  explained in either place.
conciseness_structure
  Reward a length that suits the tool, the main point first, and no filler. Too little to be of use also scores low.
contextual_completeness
  Is this enough for a tool of this complexity? {results}

Reply with one JSON object and nothing else. Each justification, and the summary, is two or three sentences that quote
the definition.
{{"scores": {{"purpose_clarity": {{"score": 1-5, "justification": "..."}}, and likewise the other five}},
 "annotation_contradiction": true or false, "summary": "..."}}"""

RESULTS: dict[Spec, str] = {
    "1.2": "If hasOutputSchema is true, the text need not describe the result.",
    "1.3": "The text need not describe the result if outputSchema\n"
    "  describes its fields. A schema that only gives types excuses nothing.",
}

COHERENCE = f"""\
You mark the tools of one MCP server as a set: can an AI agent find the right one, and finish a task with them? Each
tool's own description is marked elsewhere.

{DATA_ONLY}

Give each of four dimensions a whole number from 1 to 5, each on its own merits. A 3 is only just enough.

disambiguation
  5: every tool is distinct. 4: one or two could be mixed up. 3: some overlap, which the text eases. 2: several
  borders are blurred. 1: several tools look the same.
naming_consistency
  5: one pattern, in any case style. 4: small slips. 3: mixed, but legible. 2: case or verb styles clash. 1: no pattern.
tool_count_appropriateness
  5: about 3 to 15. 4: a little outside that. 3: 1 or 2, or 16 to 25. 2: 26 or more, or one tool for a wide scope.
  1: 50 or more, or one trivial tool.
completeness
  5: the whole life cycle of what the server is about. 4: gaps that can be worked around. 3: key operations are
  missing. 2: gaps that will make agents fail. 1: far short of its purpose.

invocationCost is how much an agent has to build to call a tool. Keep it out of the four scores. It matters only for
shadowCandidates: pairs picked by cost alone, most of which are unrelated. List a pair under shadowing_risks only if
the cheaper sibling could answer the same question as the tool, so that an agent would pass the tool over. List no
other pair.

Reply with one JSON object and nothing else. Each justification, and the summary, is two or three sentences that name
tools.
{{"scores": {{"disambiguation": {{"score": 1-5, "justification": "..."}}, and likewise the other three}},
 "shadowing_risks": [{{"tool": "...", "cheaper_sibling": "...", "justification": "..."}}], "summary": "..."}}"""


def tool_instructions(spec: Spec) -> str:
    return _TOOL.format(data_only=DATA_ONLY, results=RESULTS[spec])
