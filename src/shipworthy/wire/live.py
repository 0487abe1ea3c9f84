"""A running server's catalog."""

from collections.abc import Mapping

from shipworthy.core.catalog import Catalog, Entry, Tool
from shipworthy.core.errors import ShipworthyError
from shipworthy.core.finding import Skip
from shipworthy.wire.connect import connect
from shipworthy.wire.listing import Listing, list_all
from shipworthy.wire.protocol import CATALOG_LISTS, METHOD_NOT_FOUND, TOOLS, Json, as_text, dig
from shipworthy.wire.redaction import Redactor
from shipworthy.wire.run import DEADLINE_SECONDS, TIMEOUT_SECONDS, open_run
from shipworthy.wire.servers import Server


def live_catalog(server: Server, timeout: float | None = None) -> tuple[Catalog, tuple[Skip, ...]]:
    """Lists, and calls nothing. Half a tool list would be scored as a whole one, so that is an error."""
    redactor, timeout = Redactor(server.secrets), timeout or TIMEOUT_SECONDS
    try:
        with open_run(timeout, max(timeout, DEADLINE_SECONDS)) as run:
            session = connect(server, run)
            kinds = [kind for kind in CATALOG_LISTS if kind is TOOLS or kind.capability in session.capabilities]
            listings = {kind.name: list_all(session, kind) for kind in kinds}
            session.channel.close()
    except ShipworthyError as error:
        raise ShipworthyError(error.code, redactor.text(error.message)) from None
    broken = [listing for listing in listings.values() if listing.stop and listing.pages[0].code != METHOD_NOT_FOUND]
    if broken and broken[0].kind is TOOLS:
        raise ShipworthyError("no_tool_list", f"{server.shown}: {redactor.text(broken[0].problem)}")
    skipped = tuple(Skip(server.shown, redactor.text(listing.problem), blind=False) for listing in broken)
    return catalog_of(session.about, listings, server.shown, redactor), skipped


def catalog_of(about: Json, listings: Mapping[str, Listing], fallback_name: str, redactor: Redactor) -> Catalog:
    items = {name: redactor.data(list(listing.items)) for name, listing in listings.items()}
    about = redactor.data(about)
    return Catalog(
        name=as_text(dig(about, "serverInfo", "name")) or fallback_name,
        kind="live",
        about=Entry(about),
        tools=tuple(map(Tool, items.get("tools", ()))),
        resources=tuple(map(Entry, items.get("resources", ()))),
        resource_templates=tuple(map(Entry, items.get("resource_templates", ()))),
        prompts=tuple(map(Entry, items.get("prompts", ()))),
    )
