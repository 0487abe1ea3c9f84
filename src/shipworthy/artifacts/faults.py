"""What a rule on artifacts yields, and the helpers that build one from the clients' own rules."""

from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, Any, Literal

from shipworthy.artifacts.clients import Defect, Reader
from shipworthy.artifacts.names import near_miss
from shipworthy.artifacts.shapes import kind_of
from shipworthy.core.finding import Edit, Fix, Location, Severity
from shipworthy.core.pointers import child
from shipworthy.core.rules import Hit, Rule

if TYPE_CHECKING:
    from shipworthy.artifacts.model import Artifact

INSTRUCTIONS = ("claude-md", "agents-md", "gemini-md", "workflow")

Check = Callable[["Artifact"], Iterable[Hit]]
_TYPES_OF: dict[Check, tuple[str, ...]] = {}


class Fault(Hit, frozen=True):
    points: int = 0  # what the rubric takes for it
    blocks: tuple[str, ...] = ()  # the clients that drop the file, or something that it declares
    doubts: tuple[str, ...] = ()  # the clients that might
    drops: tuple[str, ...] = ()  # other files that the blocking clients lose with it
    omission: str = ""  # a pattern for what is missing: a comment that explains its absence excuses it
    evidence: str | None = None


Faults = Iterator[Fault]


def only(*types: str) -> Callable[[Check], Check]:
    """Run a rule on artifacts of these types alone."""

    def restrict(check: Check) -> Check:
        _TYPES_OF[check] = types
        return check

    return restrict


def applies(rule: Rule["Artifact"], kind: str) -> bool:
    return kind in _TYPES_OF.get(rule.check, (kind,))


def refusal(
    artifact: "Artifact", defect: Defect, message: str, location: Location, *, otherwise: Severity, **rest: Any
) -> Fault:
    """A defect that each reader treats by its own rules. It is an error where the file's own client refuses it."""
    refusing = [each for each in artifact.readers if defect in each.format.refuses]
    doubting = tuple(each.client.id for each in artifact.readers if defect in each.format.untold)
    meant = [each for each in refusing if each.role != "guest"]
    severity = "error" if any(each.role == "home" for each in meant) else "warning" if meant else otherwise
    blocks = tuple(each.client.id for each in refusing)
    consequence = symptom(meant[0]) if meant else None
    return Fault(message, location, consequence=consequence, severity=severity, blocks=blocks, doubts=doubting, **rest)


def absent_field(
    artifact: "Artifact", key: Literal["name", "description"], *, otherwise: Severity, **rest: Any
) -> Faults:
    """The fault, if the frontmatter has no text under `key`. One that a syntax error hides is unknown, not absent."""
    if artifact.string(key) or (
        artifact.has_problem("broken-yaml") and f"{key}:" in artifact.text[: artifact.body_start]
    ):
        return
    value, subject = artifact.fields.get(key), artifact.type.rpartition("-")[2]
    misspelt = next((other for other in artifact.fields if near_miss(other, [key])), key)
    if not artifact.body_start:
        message = f"The {subject} has no frontmatter, and so no `{key}`."
    elif isinstance(value, dict | list):
        message = f"YAML reads `{key}` as {kind_of(value)}, not as text; it needs quotes."
    else:
        message = f"The {subject} has no `{key}`."
    defect: Defect = "no-name" if key == "name" else "no-description" if artifact.body_start else "no-frontmatter"
    rest |= {"fix": None} if misspelt != key else {}
    yield refusal(
        artifact, defect, message, artifact.at(child("", misspelt)), otherwise=otherwise, omission=key, **rest
    )


def rejection(artifact: "Artifact", message: str, location: Location, by: Reader | None = None, **rest: Any) -> Fault:
    """The whole file is refused, and with a manifest everything in its plugin."""
    readers = [by] if by else artifact.readers
    plugin = artifact.plugin if artifact.plugin and artifact.file in artifact.plugin.manifests.values() else None
    drops = tuple(file for file, other in artifact.workspace.by_file.items() if plugin and other.plugin is plugin)
    blocks = tuple(each.client.id for each in readers)
    return Fault(message, location, consequence=symptom(readers[0]), blocks=blocks, drops=drops, **rest)


def dropped(artifact: "Artifact", message: str, pointer: str, **rest: Any) -> Fault:
    """One entry of the file, such as a hook or a server, does not work."""
    return Fault(message, artifact.at(pointer), key=pointer, blocks=(artifact.client.id,), **rest)


def symptom(reader: Reader) -> str:
    title = reader.client.title
    return f"{title[0].upper()}{title[1:]} {reader.format.symptom}."


def adding_field(artifact: "Artifact", line: str) -> Fix:
    """A fix that adds one line to the frontmatter, where a client would find it."""
    description = f"Add `{line}` to the frontmatter."
    if artifact.document.problems or f"\n{line.partition(':')[0]}:" in artifact.text[: artifact.body_start]:
        return Fix(description)
    at, text = (artifact.closing_line, f"{line}\n") if artifact.closing_line else (1, f"---\n{line}\n---\n")
    return Fix(description, (Edit(artifact.file, at, 1, at, 1, text),), safe=True)


def renaming_key(artifact: "Artifact", pointer: str, old: str, new: str, *, safe: bool = True) -> Fix:
    description, span = f"Rename `{old}` to `{new}`.", artifact.document.locate(pointer, True)
    if span is None or span.line is None or span.column is None:
        return Fix(description)
    start = artifact.lines.offset(span.line, span.column)
    start += artifact.text[start : start + 1] in ("'", '"')
    if not artifact.text.startswith(old, start):
        return Fix(description)
    line, column = artifact.lines.position(start)
    return Fix(description, (Edit(artifact.file, line, column, line, column + len(old), new),), safe=safe)
