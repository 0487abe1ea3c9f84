"""What a server declares, against what it serves."""

from collections.abc import Iterator
from functools import partial

from shipworthy.audit.checks import audit_rule
from shipworthy.audit.evidence import Evidence, Lost, Skipped, missing_part
from shipworthy.audit.rules._replies import expect_error, expect_result, some
from shipworthy.core.rules import Hit
from shipworthy.wire.listing import Listing
from shipworthy.wire.protocol import INVALID_PARAMS, LATEST_LEGACY, PROMPTS, RESOURCES, TEMPLATES, TOOLS, ListKind, dig

rule = partial(audit_rule, "capabilities")


def _expect_served(listing: Listing | None) -> Iterator[Hit]:
    if listing and listing.stop in ("unanswered", "malformed"):
        if not isinstance(cause := missing_part(listing), Lost):
            raise cause
        yield Hit(f"The server declares `{listing.kind.capability}`, but {listing.problem}", key=listing.kind.name)


def _expect_agreement(evidence: Evidence, kind: ListKind) -> Iterator[Hit]:
    listing = evidence.listings.get(kind.name)
    if listing and not evidence.declares(kind.capability):
        yield Hit(f"`{kind.method}` has entries, but the `{kind.capability}` capability is not declared.")
        return
    yield from _expect_served(listing)
    for walk in evidence.modern_walks[:1] if evidence.era == "dual-era" else ():
        yield from _expect_served(walk.get(kind.name))


def _expect_list_changed(evidence: Evidence, capability: str) -> Iterator[Hit]:
    if not evidence.declares(capability):
        raise Skipped
    if dig(evidence.capabilities, capability, "listChanged") is not True:
        yield Hit(f"The `{capability}` capability does not set `listChanged`.")


@rule("CRITICAL")
def capability_tools_present(evidence: Evidence) -> Iterator[Hit]:
    """Tools are declared if and only if they are served.

    Why: Clients never ask for undeclared tools, and many drop a server whose declared list fails.
    Fix: Serve `tools/list` and declare the `tools` capability, or do neither.
    Bad: tools/list: error -32601
    Good: tools/list: [{"name": "get_tide"}]
    Source: MCP 2026-07-28, Tools, Capabilities
    """
    return _expect_agreement(evidence, TOOLS)


@rule("CRITICAL")
def capability_prompts_present(evidence: Evidence) -> Iterator[Hit]:
    """Prompts are declared if and only if they are served.

    Why: Clients never ask for undeclared prompts, and many drop a server whose declared list fails.
    Fix: Serve `prompts/list` and declare the `prompts` capability, or do neither.
    Bad: initialize: {"capabilities": {"tools": {}}}
    Good: prompts/list: []
    Source: MCP 2026-07-28, Prompts, Capabilities
    """
    return _expect_agreement(evidence, PROMPTS)


@rule("CRITICAL")
def capability_resources_present(evidence: Evidence) -> Iterator[Hit]:
    """Resources are declared if and only if they are served.

    Why: Clients never ask for undeclared resources, and many drop a server whose declared list fails.
    Fix: Serve `resources/list` and declare the `resources` capability, or do neither.
    Bad: resources/list: no answer
    Good: resources/list: []
    Source: MCP 2026-07-28, Resources, Capabilities
    """
    return _expect_agreement(evidence, RESOURCES)


@rule("MEDIUM")
def capability_resource_templates_served(evidence: Evidence) -> Iterator[Hit]:
    """A server with resources answers `resources/templates/list`.

    Why: Clients ask for templates whenever resources are declared, and some give up on the error.
    Fix: Return an empty `resourceTemplates` array if there are none.
    Bad: resources/templates/list: error -32601
    Good: resources/templates/list: []
    Source: MCP 2025-11-25, Resources, Resource Templates (no MUST)
    """
    if TEMPLATES.name not in evidence.listings:
        raise Skipped
    return _expect_served(evidence.listings[TEMPLATES.name])


@rule("LOW")
def capability_tools_list_changed(evidence: Evidence) -> Iterator[Hit]:
    """The server says that it announces changes to its tools.

    Why: Clients keep an outdated tool list until they reconnect.
    Fix: Set `tools.listChanged`, and send the notification when the list changes.
    Bad: initialize: {"capabilities": {"tools": {}}}
    Good: initialize: {"capabilities": {"tools": {"listChanged": true}}}
    Source: MCP 2025-11-25, Tools, Capabilities
    """
    return _expect_list_changed(evidence, "tools")


@rule("LOW")
def capability_prompts_list_changed(evidence: Evidence) -> Iterator[Hit]:
    """The server says that it announces changes to its prompts.

    Why: Clients keep an outdated prompt list until they reconnect.
    Fix: Set `prompts.listChanged`, and send the notification when the list changes.
    Bad: initialize: {"capabilities": {"prompts": {"listChanged": false}}}
    Good: initialize: {"capabilities": {"prompts": {"listChanged": true}}}
    Source: MCP 2025-11-25, Prompts, Capabilities
    """
    return _expect_list_changed(evidence, "prompts")


@rule("LOW")
def capability_resources_list_changed(evidence: Evidence) -> Iterator[Hit]:
    """The server says that it announces changes to its resources.

    Why: Clients keep an outdated resource list until they reconnect.
    Fix: Set `resources.listChanged`, and send the notification when the list changes.
    Bad: initialize: {"capabilities": {"resources": {"subscribe": true}}}
    Good: initialize: {"capabilities": {"resources": {"listChanged": true}}}
    Source: MCP 2025-11-25, Resources, Capabilities
    """
    return _expect_list_changed(evidence, "resources")


@rule("MEDIUM")
def capability_utilities_declared(evidence: Evidence) -> Iterator[Hit]:
    """Logging and completions are declared if they are offered.

    Why: Clients never ask for undeclared completions, and cannot set the level of undeclared logs.
    Fix: Declare the `logging` or `completions` capability.
    Bad:
        initialize: {"capabilities": {}}
        received: {"jsonrpc": "2.0", "method": "notifications/message", "params": {"level": "info", "data": "up"}}
    Good:
        initialize: {"capabilities": {"logging": {}}}
        received: {"jsonrpc": "2.0", "method": "notifications/message", "params": {"level": "info", "data": "up"}}
    Source: MCP 2025-11-25, Logging and Completion, Capabilities
    """
    completion = evidence.probes.get("undeclared_completions")
    offers = {
        "logging": evidence.notifications("notifications/message", modern=evidence.era == "modern"),
        # The first revision had completions, but no capability for them.
        "completions": completion
        and evidence.version != "2024-11-05"
        and dig(completion.result, "completion", "values"),
    }
    for capability in some([capability for capability, is_offered in offers.items() if is_offered]):
        if not evidence.declares(capability):
            yield Hit(f"The server offers {capability}, but does not declare that capability.", key=capability)


@rule("LOW", since=LATEST_LEGACY, until=LATEST_LEGACY)
def capability_tasks_valid(evidence: Evidence) -> Iterator[Hit]:
    """Task metadata is ignored where tasks are not declared, and an unknown task or cursor is refused.

    Why: A client cannot tell a lost task from a broken server.
    Fix: Ignore `params.task` on other requests, and answer an unknown task id or cursor with -32602.
    Bad: task_unknown: error -32603
    Good: task_unknown: error -32602
    Source: MCP 2025-11-25, Tasks, Behavior Requirements and Error Handling
    """
    for name, got in some(list(evidence.probes_named("task_").items())):
        if name == "metadata":
            yield from expect_result(got, f"`{got.method}` with `task` metadata, which it must ignore,")
        else:
            yield from expect_error(
                got, f"`{got.method}` with a made-up {'id' if name == 'unknown' else name}", INVALID_PARAMS
            )
