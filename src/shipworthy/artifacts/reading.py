"""What several rules need to read out of a file's text."""

from shipworthy.artifacts.markdown import Markdown
from shipworthy.artifacts.model import Artifact
from shipworthy.core.finding import Location
from shipworthy.text.patterns import Pattern
from shipworthy.text.words import vocabulary

_OUTPUT_HEADING = Pattern(r"output|format|report|response|return|deliverable|result")
_OUTPUT_LEAD_IN = Pattern(
    r"(?:[\n.] ?[-*\d. ]{0,8}+(?:output|report|return|respond|reply|print|present|display)\b"
    r"|(?:output|format|report|response|return|deliverable)[^\n.]{0,60}:\**\n)"
)
_TEMPLATE_LANGUAGES = ("markdown", "md", "text", "txt", "")
_SLOT = Pattern(r"[\[{<][A-Za-z][\w /|-]{0,40}[\]}>]")
_INPUT = Pattern(r"\$(?<!\\\$)ARGUMENTS\b")
_POSITIONAL = Pattern(r"\$(?<!\\\$)\d(?![\d,kKMB]|\.\d)")
_FIRST_WORD = Pattern(r"[\s>*+_|-]*+(?:\d{1,2}[.)]\s*+\**+)?([a-z']+)")
_VERBS = vocabulary(
    "add always analyze apply ask avoid build call change check choose commit confirm copy create define delete "
    "deploy do document don't edit ensure execute explain fetch find fix follow format generate get give identify "
    "implement import include install keep leave list load look make mark merge move name never open output pass "
    "prefer print push put read refer remove replace report return review run save scan search see send set show "
    "start stop summarize tag tell test treat try update use validate verify wait write"
)
_MODAL = Pattern(r"\b(?:must|should|always|never|do not|don't|need to|required|use)\b|`")


def declared_tools(artifact: Artifact, key: str) -> list[str]:
    """The tools of a list field, each once and without its pattern: `Bash(git *)` is `Bash`."""
    names = (name.strip() for item in artifact.strings(key) for name in item.partition("(")[0].split(","))
    return list(dict.fromkeys(filter(None, names)))


def states_output_format(markdown: Markdown) -> bool:
    """True too where it cannot be told, because the text is not in English."""
    if _OUTPUT_HEADING.search(markdown.titles) or _OUTPUT_LEAD_IN.search(f"\n{markdown.words}"):
        return True
    has_template = any(fence.language in _TEMPLATE_LANGUAGES and _SLOT.search(fence.code) for fence in markdown.fences)
    return has_template or not markdown.is_english


def takes_input(command: Artifact) -> Location | None:
    """Where the command first uses what the user typed. In a code block, `$1` is more likely a script's own."""
    start = command.body_start
    match = _INPUT.compiled.search(command.text, start) or _POSITIONAL.compiled.search(command.markdown.unfenced, start)
    if match:
        return command.span(*match.span())
    return command.at("/arguments") if "arguments" in command.fields else None


def imperative_lines(words: str) -> int:
    return sum(map(_is_imperative, words.split("\n")))


def is_instruction(line: str) -> bool:
    """Whether a line in lower case has an imperative, a modal or code."""
    return _is_imperative(line) or bool(_MODAL.search(line))


def _is_imperative(line: str) -> bool:
    first = _FIRST_WORD.match(line)
    return first is not None and first[1] in _VERBS
