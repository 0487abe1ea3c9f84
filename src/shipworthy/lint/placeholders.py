"""Text that stands in for a description that was never written."""

from shipworthy.text.patterns import Pattern

_WHOLE = Pattern(
    r"(?i)\W{0,3}(?:todo|tbd|tba|fixme|wip|xxx+|n/?a|none|null|undefined"
    r"|string|test|foo|bar|asdf|placeholder|coming soon"
    r"|(?:an? |the |my )?(?:(?:tool|parameter|function|short|brief) )?(?:description|desc|summary|docstring|tool)"
    r"|no (?:description|docs?|documentation)(?: (?:provided|available|yet|given))?|待补充|暂无描述|描述|)\W{0,3}"
)
_OPENING = Pattern(
    r"\W{0,3}(?:(?:TODO|FIXME|TBD|XXX|WIP)(?:\(\w+\))?\s?[:\u2013\u2014-]\s(?!.{0,40}\bDONE\b)"
    r"|(?:TODO|FIXME) (?:add|write|describe|fill|document)\b"
    r"|(?i:(?:todo|fixme|tbd): ?(?:add|write|describe|fill|document)|lorem ipsum(?: dolor|\W*$)"
    r"|(?:(?:add|insert|write|put|enter) )?(?:an? |the |your )?(?:tool )?description (?:goes )?here\b"
    r"|describe (?:what (?:this|the|your) tool does|(?:this|the|your) tool) here"
    r"|(?:this is an? )?placeholder (?:description|text for this)"
    r"|description (?:to be (?:added|written)|coming soon|pending)|to be (?:written|documented|filled in)\b))"
)
# A template that was never filled in, or a value that turned into text by accident.
_ANYWHERE = Pattern(
    r"(?:^|[.\n] ?)(?:TODO|FIXME): ?(?i:add|write|describe|fill|document|explain|improve|finish)\b"
    r"|^\[object Object\]|^_summary_|^_description_|^\{\{? ?\w*description\w* ?\}\}?$"
)


def is_placeholder(text: str) -> bool:
    if len(text) < 40 and _WHOLE.fullmatch(text):
        return True
    return bool(
        _OPENING.match(text) or ((text[:1] in "[_{" or "TODO" in text or "FIXME" in text) and _ANYWHERE.search(text))
    )
