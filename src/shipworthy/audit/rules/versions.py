"""Which revisions of the protocol a server speaks."""

from collections.abc import Iterator
from functools import partial

from shipworthy.audit.checks import audit_rule
from shipworthy.audit.evidence import Evidence, Skipped
from shipworthy.audit.gather.prober import MADE_UP_VERSION
from shipworthy.core.json_values import as_list
from shipworthy.core.rules import Hit
from shipworthy.wire.protocol import LATEST_LEGACY, MODERN, REVISIONS, dig
from shipworthy.wire.transcript import excerpt

rule = partial(audit_rule, "protocol_version")


@rule("CRITICAL")
def protocol_version_allowed(evidence: Evidence) -> Iterator[Hit]:
    """The server speaks a published revision.

    Why: A client disconnects from a server whose revision it does not know.
    Fix: Answer `initialize` with a published revision, such as 2025-11-25.
    Bad: initialize: {"protocolVersion": "1.0"}
    Good: initialize: {"protocolVersion": "2025-06-18"}
    Source: MCP 2025-11-25, Lifecycle, Version Negotiation
    """
    if evidence.version not in REVISIONS:
        yield Hit(f"The server's `protocolVersion` is {excerpt(evidence.version)}, which is no published revision.")


@rule("HIGH")
def protocol_version_not_deprecated(evidence: Evidence) -> Iterator[Hit]:
    """The server's revision is not deprecated, nor a draft from before the first release.

    Why: Clients drop support for withdrawn revisions.
    Fix: Upgrade the server's SDK.
    Bad: initialize: {"protocolVersion": "2024-10-07"}
    Good: initialize: {"protocolVersion": "2024-11-05"}
    Source: MCP 2026-07-28, Versioning and Compatibility
    """
    if (version := evidence.version or "").startswith("2024-") and version < REVISIONS[0]:
        yield Hit(f"Revision {excerpt(version)} is a draft that {REVISIONS[0]} replaced.")


@rule("MEDIUM")
def protocol_version_latest(evidence: Evidence) -> Iterator[Hit]:
    """The server speaks the latest revision.

    Why: Clients that speak only the stateless revision cannot use the server.
    Fix: Upgrade to an SDK that serves 2026-07-28 beside the older revisions.
    Bad: era: legacy
    Good: era: dual-era
    Source: MCP 2026-07-28, Versioning and Compatibility
    """
    if not evidence.is_modern:
        evidence.probe("discover")
        yield Hit(f"The server speaks {excerpt(evidence.version)}, but not {MODERN}.")


@rule("LOW", on="modern", since=MODERN)
def protocol_version_supported_versions_include_negotiated(evidence: Evidence) -> Iterator[Hit]:
    """`supportedVersions` includes the revision that the handshake gives.

    Why: A client that reads the list takes the older revision to be unsupported.
    Fix: List every revision that the server serves.
    Bad: discover: result {"supportedVersions": ["2026-07-28"]}
    Good: discover: result {"supportedVersions": ["2026-07-28", "2025-11-25"]}
    Source: MCP 2026-07-28, Discovery
    """
    if evidence.era != "dual-era" or (found := evidence.probe("discover").result) is None:
        raise Skipped
    if evidence.version not in as_list(found.get("supportedVersions")):
        yield Hit(f"The handshake gives {excerpt(evidence.version)}, which `supportedVersions` leaves out.")


@rule("MEDIUM", until=LATEST_LEGACY)
def protocol_version_negotiation(evidence: Evidence) -> Iterator[Hit]:
    """Asked for a revision that it lacks, the server offers one that it has.

    Why: A newer client is told that its revision is spoken, or is turned away when an older one would do.
    Fix: Return the requested revision if it is supported, and otherwise the latest one that is.
    Bad: negotiation: result {"protocolVersion": "2099-01-01"}
    Good: negotiation: result {"protocolVersion": "2025-11-25"}
    Source: MCP 2025-11-25, Lifecycle, Version Negotiation
    """
    got = evidence.probe("negotiation")
    offered = dig(got.result, "protocolVersion")
    asked = f"`initialize` with the made-up protocol version {MADE_UP_VERSION}"
    if got.result is None:
        if not as_list(dig(got.error, "data", "supported")):  # the specification's own example of a refusal
            yield Hit(f"{asked} should draw a supported one, but drew {got.outcome}")
    elif offered not in REVISIONS:
        yield Hit(f"{asked} drew {excerpt(offered)}, which the server cannot support.")
    elif offered == LATEST_LEGACY != evidence.version:
        yield Hit(f"The server supports {offered}, but answers a request for it with {excerpt(evidence.version)}.")
