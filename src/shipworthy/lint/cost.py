"""What a catalog takes from an agent's context before the first call."""

from shipworthy.core.catalog import Catalog, Tool
from shipworthy.text.tokens import estimate_json_tokens, estimate_tokens

_SENT_TO_THE_MODEL = ("name", "description", "inputSchema")


def tool_tokens(tool: Tool) -> int:
    return estimate_json_tokens({field: tool.get(field) for field in _SENT_TO_THE_MODEL if tool.get(field) is not None})


def catalog_tokens(catalog: Catalog) -> int:
    """Every tool and the instructions. Of alternatives that share a name only one is registered: the dearest counts."""
    alternatives: dict[str, int] = {}
    total = 0
    for tool in catalog.tools:
        if tool.conditional and tool.name and tool.knows("/name"):
            alternatives[tool.name] = max(alternatives.get(tool.name, 0), tool_tokens(tool))
        else:
            total += tool_tokens(tool)
    instructions = catalog.about.get("instructions")
    return total + sum(alternatives.values()) + (estimate_tokens(instructions) if isinstance(instructions, str) else 0)


def is_lower_bound(catalog: Catalog) -> bool:
    """Whether something that the model is sent could not be worked out."""
    known = all(tool.knows_all_of(f"/{field}") for tool in catalog.tools for field in _SENT_TO_THE_MODEL)
    return bool(catalog.gaps) or not known or not catalog.about.knows("/instructions")
