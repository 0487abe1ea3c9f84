"""Signatures and docstrings that the Python SDKs publish differently. The first import is swapped for each SDK."""

import datetime
import enum
import pathlib
import uuid
from dataclasses import dataclass, field
from typing import Annotated, Any, Literal, NotRequired, Optional

from mcp.server.mcpserver import Context, MCPServer
from mcp.types import TextContent, ToolAnnotations
from pydantic import BaseModel, ConfigDict, Field, HttpUrl
from typing_extensions import TypedDict

server = MCPServer("depot", instructions="Manages the parcels of one depot.")

Code = Annotated[str, Field(description="A parcel's code.", pattern=r"^[A-Z]{2}\d+$")]


class Speed(enum.StrEnum):
    """How fast a parcel travels."""

    SLOW = "slow"
    FAST = enum.auto()


class Address(BaseModel):
    """Where a parcel goes.

    It needs no country.
    """

    model_config = ConfigDict(extra="forbid")

    street: str = Field(description="Street and number.", min_length=1)
    zip_code: str | None = Field(None, alias="zipCode")
    tags: list[str] = Field(default_factory=list, max_length=3)


class Size(TypedDict):
    """A box."""

    width: int
    depth: NotRequired[float]


@dataclass
class Window:
    """Opening hours."""

    opens: int
    closes: int = 17
    days: list[int] = field(default_factory=list)


@server.tool()
def bare(code, count=3):
    return code


@server.tool(name="find", title="Find a parcel", annotations=ToolAnnotations(readOnlyHint=True, title="Find"))
async def find_parcel(
    code: Code,
    ctx: Context,
    context: str,
    limit: int = Field(10, description="How many.", ge=1, lt=100),
    *,
    note: Annotated[str, "Free text."] = "",
    depot: str = Field(description="Still required."),
) -> str:
    """Find a parcel.

    More about finding.

    Args:
        code: Loses to Field.
        context (str): Why it is wanted,
            on two lines.
        note: Loses to the annotation.

    Returns:
        Its state.
    """
    return code


@server.tool()
def containers(
    names: list[str],
    anything: list,
    pair: tuple[int, int],
    many: tuple[int, ...],
    unique: set[str],
    table: dict[str, int],
    free: dict,
    loose: dict[str, Any],
    value: Any,
    either: int | str | None = None,
    older: Optional[bool] = None,  # noqa: UP045
    described: Code | None = None,
) -> list[str]:
    """Containers.

    Returns:
        A section without arguments stays in the text.
    """
    return []


@server.tool()
def scalars(
    mode: Literal["a", "b"],
    only: Literal["x"],
    level: Literal[1, 2],
    mixed: Literal["a", 1],
    when: datetime.datetime,
    day: datetime.date,
    path: pathlib.Path,
    key: uuid.UUID,
    raw: bytes,
    link: HttpUrl,
    speed: Speed = Speed.SLOW,
    ratio: Annotated[float | None, Field(gt=0, description="Above zero.", examples=[0.5])] = None,
) -> dict:
    """Scalars.

    Parameters
    ----------
    mode : str
        Which way.

    Returns
    -------
    dict
        Nothing much.
    """
    return {}


@server.tool(description="Models.")
def models(address: Address, stops: list[Address], size: Size, window: Window | None = None) -> Address:
    """Loses to the keyword.

    :param address: Where to.
    :returns: The same.
    """
    return address


@server.tool()
def described_model(address: Annotated[Address, Field(description="Where to.")], depth: int) -> None:
    """One line.

    Rules:
        A heading of the author's own.

    More text.

    Note:
        A notice.

    Args:
        depth: How deep.
    """


@server.tool()
def sphinx(code: str) -> dict[str, Any]:
    """Fields instead of sections.

    :param code: Which parcel,
        on two lines.
    :returns: Its facts.
    """
    return {}


@server.tool()
def content() -> list[TextContent]:
    """
    Starts on the second line.
    Args:
        missing: No blank line above, so this is not a section.
    """
    return []


if __name__ == "__main__":
    server.run()
