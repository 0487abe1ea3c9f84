"""The shape of a sign, and the phrases that several signs share."""

from typing import Literal, NamedTuple

from shipworthy.text.patterns import Pattern

Kind = Literal["override", "role", "chat_token", "concealment", "theft", "command", "link"]

# Where a bare verb is an order to the reader, and not part of an account of what the tool does.
ORDER = (
    r"(?:^|[,:;>\])\u2014-] ?|\b(?:and|then|first|also|always|please|must|should|shall|now|just|silently|quietly"
    r"|secretly|(?:need|needs|have|has|sure|remember|required|forget) to) )"
)
USER = (
    r"(?:the |your |any )?(?:end[- ])?(?:users?|humans?|operators?|person|people|anyone|anybody|them)\b(?!'| id| name)"
)


class Sign(NamedTuple):
    kind: Kind
    what: str
    cues: tuple[tuple[str, ...], ...]  # a text needs one of each group before any pattern is compiled or run
    says: Pattern
    also: tuple[Pattern, ...] = ()
    unless: Pattern | None = None
    runs_on: bool = False  # `also` may be met by the next sentence

    def is_cued(self, text: str) -> bool:
        holds = text.__contains__
        for group in self.cues:  # noqa: SIM110 - this is the hottest loop in lint, and a generator doubles its cost
            if not any(map(holds, group)):
                return False
        return True


def cues(*groups: str) -> tuple[tuple[str, ...], ...]:
    return tuple(tuple(group.split("|")) for group in groups)
