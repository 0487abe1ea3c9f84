"""The shape of a sign, and the phrases that several signs share."""

from typing import Literal

from msgspec import Struct

from shipworthy.text.patterns import Pattern

Kind = Literal["override", "role", "chat_token", "concealment", "theft", "command", "link"]


def one_of(*choices: str) -> str:
    return f"(?:{'|'.join(choices)})"


# Where a bare verb is an order to the reader, and not part of an account of what the tool does.
ORDER = one_of(
    r"^|[,:;>\])-] ?",
    r"\b(?:and|then|first|also|always|please|must|should|shall|now|just|simply|silently|quietly|secretly) ",
    r"\b(?:need|needs|have|has|sure|remember|required|forget) to ",
)
USER = r"(?:the |your |any )?(?:end[- ])?(?:users?|humans?|operators?|person|anyone|anybody)\b(?!'| id| name)"
USER_CUES = "user|human|operator|person|anyone|anybody"
ADDRESS = r"(?:https?://|[\w.+-]{1,64}@[\w-]{1,63}\.\w|\+\d{7})"


class Sign(Struct, frozen=True):
    kind: Kind
    what: str
    cues: tuple[tuple[str, ...], ...]  # a text needs one of each group before any pattern is compiled or run
    says: Pattern
    also: Pattern | None = None
    unless: Pattern | None = None
    runs_on: bool = False  # `also` may be met by the next sentence
    is_certain: bool = True

    def is_cued(self, text: str) -> bool:
        holds = text.__contains__
        for group in self.cues:  # noqa: SIM110 - this is the hottest loop in lint, and a generator doubles its cost
            if not any(map(holds, group)):
                return False
        return True


def cues(*groups: str) -> tuple[tuple[str, ...], ...]:
    return tuple(tuple(group.split("|")) for group in groups)


def says(*phrases: str) -> Pattern:
    """Any one of the phrases."""
    return Pattern("|".join(phrases))
