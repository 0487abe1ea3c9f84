"""Lists: their cursors, their size, and their sameness for every client."""

import json
from collections.abc import Iterator
from functools import partial

from shipworthy.audit.checks import audit_rule
from shipworthy.audit.evidence import Evidence, Lost, Skipped, missing_part
from shipworthy.audit.rules._replies import expect_error, some
from shipworthy.core.limits import MIB
from shipworthy.core.rules import Hit
from shipworthy.wire.listing import Listing
from shipworthy.wire.protocol import INVALID_PARAMS, MODERN, PROMPTS, RESOURCES, TEMPLATES, TOOLS, ListKind, dig
from shipworthy.wire.transcript import excerpt

rule = partial(audit_rule, "pagination")

_MOST_TOOLS = 128  # in one request to the OpenAI API, and in VS Code
_MOST_TOOL_BYTES = MIB  # some 250,000 tokens


def _expect_cursor_refused(evidence: Evidence, kind: ListKind) -> Iterator[Hit]:
    if kind.name not in evidence.judged_listings or not evidence.declares(kind.capability):
        raise Skipped
    if (listing := evidence.listings[kind.name]).pages[0].result is None:
        raise missing_part(listing)
    got = evidence.probe(f"cursor_{kind.name}")
    return expect_error(got, f"`{kind.method}` with a made-up cursor", INVALID_PARAMS)


@rule("LOW")
def pagination_tools_invalid_cursor(evidence: Evidence) -> Iterator[Hit]:
    """A made-up cursor on `tools/list` draws error -32602.

    Why: A client with a stale cursor gets the first page again, and takes it for the next.
    Fix: Answer a cursor that the server did not issue with -32602.
    Bad: cursor_tools: result {"tools": []}
    Good: cursor_tools: error -32602
    Source: MCP 2025-11-25, Pagination, Error Handling (SHOULD)
    """
    return _expect_cursor_refused(evidence, TOOLS)


@rule("LOW")
def pagination_resources_invalid_cursor(evidence: Evidence) -> Iterator[Hit]:
    """A made-up cursor on `resources/list` draws error -32602.

    Why: A client with a stale cursor gets the first page again, and takes it for the next.
    Fix: Answer a cursor that the server did not issue with -32602.
    Bad: cursor_resources: error -32603
    Good: cursor_resources: error -32602
    Source: MCP 2025-11-25, Pagination, Error Handling (SHOULD)
    """
    return _expect_cursor_refused(evidence, RESOURCES)


@rule("LOW")
def pagination_resource_templates_invalid_cursor(evidence: Evidence) -> Iterator[Hit]:
    """A made-up cursor on `resources/templates/list` draws error -32602.

    Why: A client with a stale cursor gets the first page again, and takes it for the next.
    Fix: Answer a cursor that the server did not issue with -32602.
    Bad: cursor_resource_templates: no answer
    Good: cursor_resource_templates: error -32602
    Source: MCP 2025-11-25, Pagination, Error Handling (SHOULD)
    """
    return _expect_cursor_refused(evidence, TEMPLATES)


@rule("LOW")
def pagination_prompts_invalid_cursor(evidence: Evidence) -> Iterator[Hit]:
    """A made-up cursor on `prompts/list` draws error -32602.

    Why: A client with a stale cursor gets the first page again, and takes it for the next.
    Fix: Answer a cursor that the server did not issue with -32602.
    Bad: cursor_prompts: result {"prompts": []}
    Good: cursor_prompts: error -32602
    Source: MCP 2025-11-25, Pagination, Error Handling (SHOULD)
    """
    return _expect_cursor_refused(evidence, PROMPTS)


@rule("HIGH")
def pagination_terminates(evidence: Evidence) -> Iterator[Hit]:
    """Following `nextCursor` leads to the end of each list.

    Why: Clients loop for ever, or fill the model's context with repeats.
    Fix: Advance the cursor with each page, and leave `nextCursor` out of the last.
    Bad: tools/list: [{"name": "get_tide"}] for ever
    Good: tools/list: [{"name": "get_tide"}] then [{"name": "get_wind"}]
    Source: MCP 2025-11-25, Pagination
    """
    walked = [
        *evidence.listings.values(),
        *(listing for walk in evidence.modern_walks[:1] for listing in walk.values()),
    ]
    for listing in some([listing for listing in walked if len(listing.pages) > 1]):
        if listing.stop in ("loop", "pages"):
            yield Hit(f"{listing.problem}.", key=listing.kind.name)


@audit_rule("tools", "MEDIUM")
def tools_list_size_bounded(evidence: Evidence) -> Iterator[Hit]:
    """The tool list is small enough for clients to use.

    Why: Clients refuse or cut a list of more than 128 tools, and a very long one crowds out the conversation.
    Fix: Offer fewer tools with shorter definitions, or let users choose sets of tools.
    Bad: tools/list: [{"name": "get_tide"}] 200 times
    Good: tools/list: [{"name": "get_tide"}] 20 times
    Source: The tool limits of the OpenAI API and VS Code
    """
    listing = evidence.judged_listings.get(TOOLS.name)
    failure = listing.pages[-1].failure if listing else None
    if listing and (listing.stop == "size" or (failure and failure.kind == "too_large")):
        yield Hit(f"{listing.problem}.")
        return
    if (count := len(evidence.entries(TOOLS))) > _MOST_TOOLS:
        yield Hit(f"The server lists {count:,} tools; some clients take at most {_MOST_TOOLS}.")
    if listing and (size := sum(page.size for page in listing.pages)) > _MOST_TOOL_BYTES:
        yield Hit(f"The tool list is {size / MIB:.1f} MiB in size, more than most models can hold.", key="bytes")
    evidence.require_whole(TOOLS)


@rule("HIGH", on="modern", since=MODERN)
def pagination_cache_scope_consistent(evidence: Evidence) -> Iterator[Hit]:
    """All pages of a list have one `cacheScope`.

    Why: A shared cache can hand one user's private page to another.
    Fix: Choose the scope for the list as a whole.
    Bad: stateless tools/list: [{"name": "get_tide"}] then private [{"name": "get_wind"}]
    Good: stateless tools/list: [{"name": "get_tide"}] then [{"name": "get_wind"}]
    Source: MCP 2026-07-28, Caching, Interaction with Pagination
    """
    for listing in some([listing for listing in evidence.modern_walks[0].values() if len(listing.pages) > 1]):
        scopes = {excerpt(page.result.get("cacheScope")) for page in listing.pages if page.result is not None}
        if len(scopes) > 1:
            yield Hit(f"The pages of `{listing.kind.method}` have the `cacheScope` {' and '.join(sorted(scopes))}.")


def _by_identity(listing: Listing) -> dict[str, str]:
    return {excerpt(dig(item, listing.kind.identity)): json.dumps(item, sort_keys=True) for item in listing.items}


def _expect_same_lists(evidence: Evidence, kind: ListKind) -> Iterator[Hit]:
    first, *others = (walk.get(kind.name) for walk in evidence.modern_walks)
    if first is None:
        raise Skipped
    if first.stop:
        raise missing_part(first)
    for other, when in zip(others, ("after other requests", "on another connection"), strict=True):
        if other and other.stop:
            cause = missing_part(other)
            raise Lost(f"{when}, {cause}") if isinstance(cause, Lost) else cause
        if other and other.items != first.items:
            differing = sorted({name for name, _ in _by_identity(first).items() ^ _by_identity(other).items()})
            if differing:
                yield Hit(f"`{kind.method}` differs {when}, in {', '.join(differing[:3])}.", key=when)


@rule("HIGH", on="modern", since=MODERN)
def tools_catalog_connection_independent(evidence: Evidence) -> Iterator[Hit]:
    """The tool list does not vary by connection, or through other requests.

    Why: Clients cache the list and use it on other connections, where its tools are then missing.
    Fix: Let the list depend on the credential alone.
    Bad: elsewhere tools/list: []
    Good: era: modern
    Source: MCP 2026-07-28, Tools, Capabilities
    """
    return _expect_same_lists(evidence, TOOLS)


@rule("HIGH", on="modern", since=MODERN)
def resources_catalog_connection_independent(evidence: Evidence) -> Iterator[Hit]:
    """The resource list does not vary by connection, or through other requests.

    Why: Clients cache the list and use it on other connections, where its resources are then missing.
    Fix: Let the list depend on the credential alone.
    Bad: elsewhere resources/list: error -32600
    Good: era: modern
    Source: MCP 2026-07-28, Resources, Capabilities
    """
    return _expect_same_lists(evidence, RESOURCES)


@rule("HIGH", on="modern", since=MODERN)
def prompts_catalog_connection_independent(evidence: Evidence) -> Iterator[Hit]:
    """The prompt list does not vary by connection, or through other requests.

    Why: Clients cache the list and use it on other connections, where its prompts are then missing.
    Fix: Let the list depend on the credential alone.
    Bad: elsewhere prompts/list: [{"name": "another"}]
    Good: era: modern
    Source: MCP 2026-07-28, Prompts, Capabilities
    """
    return _expect_same_lists(evidence, PROMPTS)
