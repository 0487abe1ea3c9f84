"""Walks a paged list to its end, or to a limit."""

import time
from collections.abc import Mapping
from typing import Any, Literal

from msgspec import Struct

from shipworthy.core.limits import MIB, TOOLS_A_SERVER
from shipworthy.wire.protocol import ListKind
from shipworthy.wire.session import Session
from shipworthy.wire.transcript import Exchange, excerpt

MOST_PAGES = 1_000
MOST_BYTES = 32 * MIB
MOST_TIMEOUTS = 5  # how many times `--timeout` all its pages together may take

Stop = Literal["unanswered", "malformed", "loop", "pages", "size"]


class Listing(Struct, frozen=True):
    kind: ListKind
    items: tuple[Any, ...] = ()  # as sent, however malformed
    pages: tuple[Exchange, ...] = ()
    stop: Stop | None = None  # why the end was not reached
    problem: str = ""  # the same, as a clause

    @property
    def served(self) -> bool:
        """Whether at least the first page came."""
        return self.stop not in ("unanswered", "malformed") or len(self.pages) > 1 or bool(self.items)


def list_all(session: Session, kind: ListKind, timeout: float | None = None, params: Mapping[str, Any] = {}) -> Listing:
    items: list[Any] = []
    pages: list[Exchange] = []
    cursors: list[str] = []

    def stopped(stop: Stop, problem: str) -> Listing:
        return Listing(kind, tuple(items[:TOOLS_A_SERVER]), tuple(pages), stop, f"`{kind.method}` {problem}")

    started = time.monotonic()
    while len(pages) < MOST_PAGES:
        page = session.request(kind.method, {**params, **({"cursor": cursors[-1]} if cursors else {})}, timeout=timeout)
        pages.append(page)
        if page.result is None:
            return stopped("unanswered", f"drew {page.outcome}" + (f", on page {len(pages)}" if cursors else ""))
        entries, cursor = page.result.get(kind.field), page.result.get("nextCursor")
        if not isinstance(entries, list):
            return stopped("malformed", f"gave a result without a `{kind.field}` array: {excerpt(page.result)}")
        if cursor is not None and _repeats(page, pages[:-1], kind):
            return stopped("loop", f"gave page {len(pages)} a second time, with the cursor {excerpt(cursor)}")
        items += entries
        if len(items) > TOOLS_A_SERVER or sum(page.size for page in pages) > MOST_BYTES:
            return stopped("size", f"is over the size limit of {TOOLS_A_SERVER:,} entries or {MOST_BYTES // MIB} MiB")
        if cursor is None:  # an empty string is a cursor like any other
            return Listing(kind, tuple(items), tuple(pages))
        if not isinstance(cursor, str):
            return stopped("malformed", f"gave a `nextCursor` that is not a string: {excerpt(cursor)}")
        if cursor in cursors:
            return stopped("loop", f"gave the cursor {excerpt(cursor)} a second time, so the list never ends")
        if cursors and (spent := time.monotonic() - started) > MOST_TIMEOUTS * session.run.timeout:
            return stopped("pages", f"still gave a cursor after {len(pages):,} pages and {spent:.0f} s")
        cursors.append(cursor)
    return stopped("pages", f"still gave a cursor after {MOST_PAGES:,} pages")


def _repeats(page: Exchange, earlier: list[Exchange], kind: ListKind) -> bool:
    """Whether the server went back to the start, or stayed where it was."""
    entries = (page.result or {})[kind.field]
    return bool(entries) and any(entries == (other.result or {})[kind.field] for other in earlier[:1] + earlier[-1:])
