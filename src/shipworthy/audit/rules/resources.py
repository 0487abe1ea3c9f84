"""The entries of `resources/list`."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from shipworthy.audit.checks import audit_rule
from shipworthy.audit.evidence import Evidence
from shipworthy.audit.rules._entries import (
    annotation_faults,
    duplicates,
    each,
    icon_faults,
    is_uri,
    lacking,
    media_type_faults,
)
from shipworthy.core.rules import Hit
from shipworthy.wire.protocol import RESOURCES, dig, is_integer
from shipworthy.wire.transcript import excerpt

rule = partial(audit_rule, "resources")


def _uri_faults(resource: Any) -> Iterator[str]:
    if not is_uri(dig(resource, "uri")):
        yield "has no absolute, well-formed `uri`"


def _size_faults(resource: Any) -> Iterator[str]:
    if (size := dig(resource, "size")) is not None and not (is_integer(size) and size >= 0):
        yield f"has the `size` {excerpt(size)}"


@rule("HIGH")
def resources_uris_valid(evidence: Evidence) -> Iterator[Hit]:
    """Every resource has an absolute, well-formed URI.

    Why: Clients reject the list, or cannot read the resource.
    Fix: Give the URI a scheme, and percent-encode spaces and other such characters.
    Bad: resources/list: [{"uri": "file:///tide tables.csv"}]
    Good: resources/list: [{"uri": "file:///tide%20tables.csv"}]
    Source: MCP 2025-11-25, Resources; RFC 3986
    """
    return each(evidence, RESOURCES, _uri_faults)


@rule("HIGH")
def resources_uris_unique(evidence: Evidence) -> Iterator[Hit]:
    """No two resources share a URI.

    Why: Only one of them can ever be read.
    Fix: Give each resource its own URI.
    Bad: resources/list: [{"uri": "tides://a"}, {"uri": "tides://a"}]
    Good: resources/list: [{"uri": "tides://a"}, {"uri": "tides://b"}]
    Source: MCP 2025-11-25, Resources
    """
    return duplicates(evidence, RESOURCES)


@rule("MEDIUM")
def resources_sizes_valid(evidence: Evidence) -> Iterator[Hit]:
    """A resource's size is a whole number of bytes.

    Why: Clients misjudge how much context the resource takes.
    Fix: Give `size` in bytes, or leave it out if it is unknown.
    Bad: resources/list: [{"size": -1}]
    Good: resources/list: [{"size": 0}]
    Source: MCP 2025-11-25, Resources
    """
    return each(evidence, RESOURCES, _size_faults)


@rule("MEDIUM")
def resources_names_present(evidence: Evidence) -> Iterator[Hit]:
    """Every resource has a name.

    Why: SDK clients reject the whole list for one resource without a name.
    Fix: Give the resource a `name`.
    Bad: resources/list: [{"name": ""}]
    Good: resources/list: [{"name": "harbours"}]
    Source: MCP 2025-11-25, Resources
    """
    return each(evidence, RESOURCES, lacking("name"))


@rule("MEDIUM")
def resources_description_present(evidence: Evidence) -> Iterator[Hit]:
    """Every resource has a description.

    Why: Neither the model nor the user can tell when the resource is of use.
    Fix: Say in `description` what the resource gives.
    Bad: resources/list: [{"name": "harbours"}]
    Good: resources/list: [{"name": "harbours", "description": "The harbours that have a gauge."}]
    Source: MCP 2025-11-25, Resources
    """
    return each(evidence, RESOURCES, lacking("description"))


@rule("LOW", since="2025-06-18")
def resources_titles_present(evidence: Evidence) -> Iterator[Hit]:
    """Every resource has a title.

    Why: Clients show the resource's identifier in their menus.
    Fix: Give the resource a `title`.
    Bad: resources/list: [{"name": "harbours"}]
    Good: resources/list: [{"name": "harbours", "title": "Harbours"}]
    Source: MCP 2025-11-25, Resources
    """
    return each(evidence, RESOURCES, lacking("title"))


@rule("LOW", since="2025-11-25")
def resources_icons_valid(evidence: Evidence) -> Iterator[Hit]:
    """The icons of resources are valid.

    Why: Clients cannot load the icon.
    Fix: Give each icon an absolute URI as its `src`, a valid `mimeType`, and sizes such as `48x48`.
    Bad: resources/list: [{"icons": [{"src": "icon.png"}]}]
    Good: resources/list: [{"icons": [{"src": "https://example.com/icon.png", "sizes": ["48x48"]}]}]
    Source: MCP 2025-11-25, Overview, icons
    """
    return each(evidence, RESOURCES, icon_faults)


@rule("MEDIUM")
def resources_mime_types_valid(evidence: Evidence) -> Iterator[Hit]:
    """The MIME types of resources are well formed.

    Why: Clients cannot tell how to show the content.
    Fix: Write the type as `type/subtype`.
    Bad: resources/list: [{"mimeType": "json"}]
    Good: resources/list: [{"mimeType": "text/plain; charset=utf-8"}]
    Source: MCP 2025-11-25, Resources; RFC 9110, section 8.3.1
    """
    return each(evidence, RESOURCES, media_type_faults)


@rule("MEDIUM")
def resources_annotations_valid(evidence: Evidence) -> Iterator[Hit]:
    """The annotations of resources are valid.

    Why: SDK clients reject the whole list for one bad annotation.
    Fix: Use a `priority` from 0 to 1, the roles `user` and `assistant`, and an ISO 8601 `lastModified`.
    Bad: resources/list: [{"annotations": {"priority": 5}}]
    Good: resources/list: [{"annotations": {"priority": 0.5, "lastModified": "2026-01-12T15:00:58Z"}}]
    Source: MCP 2025-11-25, Resources, Annotations
    """
    return each(evidence, RESOURCES, annotation_faults)
