"""What a judge hands back, whether it is a model or the offline estimate."""

from collections.abc import Sequence
from typing import Annotated, Literal, NamedTuple, Protocol

from msgspec import Meta, Struct

from shipworthy.core.catalog import Tool
from shipworthy.core.finding import Confidence
from shipworthy.grade.confusion import Confusion, Gist
from shipworthy.grade.rubric import Flag, Spec
from shipworthy.grade.shadowing import Claim, ShadowCandidate
from shipworthy.grade.signals import ContextSignals


class Justification(Struct, frozen=True):
    score: Annotated[int, Meta(ge=1, le=5)]
    justification: Annotated[str, Meta(pattern=r"\S")]


class Change(Struct, frozen=True):
    """The one edit that the estimate expects to raise a tool's score most."""

    dimension: str
    advice: str
    gain: float


class Doubt(Struct, frozen=True):
    """How far an estimate may be off, in tenths."""

    margin: int
    unknown: int = 0  # the part of it that comes from what could not be read from source
    confidence: Confidence = "medium"
    reason: str | None = None


class ToolVerdict(Struct, frozen=True):
    justifications: dict[str, Justification]
    contradiction: bool
    summary: str
    doubt: Doubt | None = None
    change: Change | None = None


class CoherenceVerdict(NamedTuple):
    justifications: dict[str, Justification]
    summary: str
    claims: Sequence[Claim]
    doubt: Doubt | None = None


class Subject(Struct, frozen=True):
    tool: Tool
    signals: ContextSignals
    gate: Flag | None


class Docket(NamedTuple):
    """One server, as it is put to a judge."""

    server: str
    spec: Spec
    names: Sequence[str]  # of all its tools
    subjects: Sequence[Subject]  # those whose name and description are known, one of each name
    gists: Sequence[Gist]  # of the same tools
    to_score: Sequence[Subject]  # every known definition that no gate has settled
    candidates: Sequence[ShadowCandidate]
    confusions: Sequence[Confusion]
    whole: bool  # whether enough of the server is known to judge its coherence


class Verdicts(NamedTuple):
    """A string stands for a verdict that could not be had, and says why."""

    tools: Sequence[ToolVerdict | str]
    coherence: CoherenceVerdict | str | None


class Judge(Protocol):
    @property
    def kind(self) -> Literal["offline", "model"]: ...

    @property
    def model(self) -> str | None: ...

    def judge(self, docket: Docket) -> Verdicts: ...
