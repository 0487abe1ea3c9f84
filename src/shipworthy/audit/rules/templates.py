"""The entries of `resources/templates/list`."""

import re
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
    lacking,
    media_type_faults,
)
from shipworthy.core.rules import Hit
from shipworthy.wire.protocol import TEMPLATES, as_text, dig

rule = partial(audit_rule, "resource_templates")

_ESCAPE = r"%[0-9A-Fa-f]{2}"
_VARIABLE = rf"(?:[A-Za-z0-9_]|{_ESCAPE})(?:\.?(?:[A-Za-z0-9_]|{_ESCAPE}))*+(?:\*|:[1-9][0-9]{{0,3}})?"
_TEMPLATE = re.compile(
    rf"""(?:[^\x00-\x20\x7f"%<>\\^`{{|}}]|{_ESCAPE}|\{{[+#./;?&]?{_VARIABLE}(?:,{_VARIABLE})*+\}})++"""
)


def _syntax_faults(template: Any) -> Iterator[str]:
    if not _TEMPLATE.fullmatch(as_text(dig(template, "uriTemplate"))):
        yield "has no `uriTemplate` in RFC 6570 syntax"


@rule("HIGH")
def resource_templates_uri_templates_valid(evidence: Evidence) -> Iterator[Hit]:
    """Every template follows RFC 6570.

    Why: Clients cannot fill the template in.
    Fix: Close every brace, and name variables with letters, digits and `_`.
    Bad: resources/templates/list: [{"uriTemplate": "tides://{harbour-name}"}]
    Good: resources/templates/list: [{"uriTemplate": "tides://{harbour}/{+path}{?from,to}"}]
    Source: MCP 2025-11-25, Resources; RFC 6570
    """
    return each(evidence, TEMPLATES, _syntax_faults)


@rule("HIGH")
def resource_templates_unique(evidence: Evidence) -> Iterator[Hit]:
    """No template is listed twice.

    Why: Only one of them can ever be matched.
    Fix: Give each template its own pattern.
    Bad: resources/templates/list: [{"uriTemplate": "tides://{a}"}, {"uriTemplate": "tides://{a}"}]
    Good: resources/templates/list: [{"uriTemplate": "tides://{a}"}, {"uriTemplate": "winds://{a}"}]
    Source: MCP 2025-11-25, Resources, Resource Templates
    """
    return duplicates(evidence, TEMPLATES)


@rule("MEDIUM")
def resource_templates_names_present(evidence: Evidence) -> Iterator[Hit]:
    """Every template has a name.

    Why: SDK clients reject the whole list for one template without a name.
    Fix: Give the template a `name`.
    Bad: resources/templates/list: [{"name": ""}]
    Good: resources/templates/list: [{"name": "harbours"}]
    Source: MCP 2025-11-25, Resources, Resource Templates
    """
    return each(evidence, TEMPLATES, lacking("name"))


@rule("MEDIUM")
def resource_templates_description_present(evidence: Evidence) -> Iterator[Hit]:
    """Every template has a description.

    Why: Neither the model nor the user can tell when the template is of use.
    Fix: Say in `description` what the template gives.
    Bad: resources/templates/list: [{"name": "harbours"}]
    Good: resources/templates/list: [{"name": "harbours", "description": "The harbours that have a gauge."}]
    Source: MCP 2025-11-25, Resources, Resource Templates
    """
    return each(evidence, TEMPLATES, lacking("description"))


@rule("LOW", since="2025-06-18")
def resource_templates_titles_present(evidence: Evidence) -> Iterator[Hit]:
    """Every template has a title.

    Why: Clients show the template's identifier in their menus.
    Fix: Give the template a `title`.
    Bad: resources/templates/list: [{"name": "harbours"}]
    Good: resources/templates/list: [{"name": "harbours", "title": "Harbours"}]
    Source: MCP 2025-11-25, Resources, Resource Templates
    """
    return each(evidence, TEMPLATES, lacking("title"))


@rule("LOW", since="2025-11-25")
def resource_templates_icons_valid(evidence: Evidence) -> Iterator[Hit]:
    """The icons of templates are valid.

    Why: Clients cannot load the icon.
    Fix: Give each icon an absolute URI as its `src`, a valid `mimeType`, and sizes such as `48x48`.
    Bad: resources/templates/list: [{"icons": [{"src": "icon.png"}]}]
    Good: resources/templates/list: [{"icons": [{"src": "https://example.com/icon.png", "sizes": ["48x48"]}]}]
    Source: MCP 2025-11-25, Overview, icons
    """
    return each(evidence, TEMPLATES, icon_faults)


@rule("MEDIUM")
def resource_templates_mime_types_valid(evidence: Evidence) -> Iterator[Hit]:
    """The MIME types of templates are well formed.

    Why: Clients cannot tell how to show the content.
    Fix: Write the type as `type/subtype`.
    Bad: resources/templates/list: [{"mimeType": "json"}]
    Good: resources/templates/list: [{"mimeType": "text/plain; charset=utf-8"}]
    Source: MCP 2025-11-25, Resources, Resource Templates; RFC 9110, section 8.3.1
    """
    return each(evidence, TEMPLATES, media_type_faults)


@rule("MEDIUM")
def resource_templates_annotations_valid(evidence: Evidence) -> Iterator[Hit]:
    """The annotations of templates are valid.

    Why: SDK clients reject the whole list for one bad annotation.
    Fix: Use a `priority` from 0 to 1, the roles `user` and `assistant`, and an ISO 8601 `lastModified`.
    Bad: resources/templates/list: [{"annotations": {"priority": 5}}]
    Good: resources/templates/list: [{"annotations": {"priority": 0.5, "lastModified": "2026-01-12T15:00:58Z"}}]
    Source: MCP 2025-11-25, Resources, Annotations
    """
    return each(evidence, TEMPLATES, annotation_faults)
