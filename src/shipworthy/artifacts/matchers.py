"""Whether a hook's matcher can ever match. The target's patterns only run in an engine that takes linear time."""

import re
import warnings
from collections.abc import Collection
from typing import NamedTuple

from shipworthy.artifacts.clients import Client, Event, tools_of
from shipworthy.artifacts.names import near_miss, shown
from shipworthy.artifacts.shapes import either

_PLAIN = re.compile(r"[\w\- ,|]*", re.ASCII)
_LONGEST = 2_000
_TOKEN = re.compile(r"\\.|\[(?:\\.|[^\]\\])*+\]?|.", re.DOTALL)
_NOT_IN_JAVASCRIPT = re.compile(r"\(\?(?:[a-zA-Z]+\)|P|#|>)|[*+?}]\+")
# Characters that a matcher asks for literally, and that no tool name holds.
_NOT_IN_A_NAME = re.compile(r"""\\[.(/s]|[ "'=/&]|[^\x00-\x7f]""")
# A tool's name with its arguments after it: `Bash(git *)`, `Edit:*.py`, `Bash.*git`.
_CALL = re.compile(r"\^?([A-Za-z_]\w*)(?:\\?\(|:|\.[*+]\w)")


class Dead(NamedTuple):
    """One alternative of a matcher that matches nothing."""

    reason: str
    fix: str
    certain: bool = True  # otherwise it may be a name that is newer than our data
    lacks_mcp_shape: bool = False


def is_pattern(matcher: str, client: Client) -> bool:
    return matcher.strip() != "*" and not (client.hooks.exact_matchers and _PLAIN.fullmatch(matcher))


def syntax_error(matcher: str) -> str | None:
    """Why the matcher is no JavaScript regular expression. Compiling one runs nothing."""
    # What is escaped or in a class cannot be wrong, and is where the two dialects differ most.
    tokens = _TOKEN.findall(matcher[:_LONGEST])
    skeleton = "".join("x" if len(token) > 1 and (token[0] == "\\" or token[-1] == "]") else token for token in tokens)
    if foreign := _NOT_IN_JAVASCRIPT.search(skeleton):
        return f"JavaScript has no `{foreign[0]}`"
    try:
        with warnings.catch_warnings(action="ignore"):
            re.compile(re.sub(r"\(\?<(?:[=!]|\w+>)", "(?:", skeleton))
    except re.error as error:
        return error.msg if len(matcher) <= _LONGEST else None
    except (RecursionError, OverflowError):
        return None
    return None


def alternatives(matcher: str, client: Client, event: Event) -> list[str]:
    if event.one_value:
        return [matcher.strip()]
    if not is_pattern(matcher, client):
        return [name.strip() for name in re.split("[|,]", matcher) if name.strip()]
    parts, depth = [""], 0
    for token in _TOKEN.findall(matcher):
        depth += (token == "(") - (token == ")")
        if token == "|" and not depth:
            parts.append("")
        else:
            parts[-1] += token
    return parts


def why_dead(part: str, client: Client, event: Event, *, as_pattern: bool) -> Dead | None:
    names = tools_of(client) if event.matches == "tool" else event.values
    if not names or part in names or (as_pattern and not event.one_value and _finds(part, names) is not False):
        return None
    if event.matches != "tool":
        meant = near_miss(part, names)
        fix = f"Write `{meant}`." if meant else f"Use {either([f'`{name}`' for name in names])}, or no matcher."
        is_new_value = not meant and re.fullmatch(r"[a-z]+(?:_[a-z]+)+", part) is not None
        return Dead(f"{shown(part)} is not a value of this event", fix, certain=not is_new_value)
    return _dead_tool_pattern(part, client, names) if as_pattern else _dead_tool_name(part, names)


def _dead_tool_name(name: str, tools: Collection[str]) -> Dead | None:
    if name.lower().startswith("mcp"):
        if re.fullmatch(r"mcp__.+__.+", name):
            return None
        server = re.sub(r"(?i)^mcp[-_]*|_+$", "", name) or "<server>"
        fix = f"Write `mcp__{server}__.*` for every tool of a server, or name one tool in full."
        return Dead(f"{shown(name)} is compared with whole tool names", fix, lacks_mcp_shape=True)
    if meant := near_miss(name, tools):
        return Dead(f"no tool is called {shown(name)}; names are exact and case-sensitive", f"Write `{meant}`.")
    could_be_new = re.fullmatch(r"(?:[A-Z][a-z]+)+", name) is not None
    return Dead(f"no tool is called {shown(name)}", "Name a tool, such as `Bash` or `Edit`.", certain=not could_be_new)


def _dead_tool_pattern(pattern: str, client: Client, tools: Collection[str]) -> Dead | None:
    call = _CALL.match(pattern)
    if (call and (call[1] in tools or near_miss(call[1], tools))) or _NOT_IN_A_NAME.search(_without_classes(pattern)):
        name = f"`{call[1]}`" if call else "a tool's name"
        where = "the handler's `if`" if client.hooks.exact_matchers else "the script"
        fix = f"Use {name} as the matcher, and put the condition in {where}."
        return Dead(f"{shown(pattern)} is tested against the tool's name alone, never its arguments", fix)
    if client.hooks.exact_matchers and re.match(r"\^?mcp(?:[-:]|_[a-zA-Z])", pattern):
        fix = "Write `mcp__<server>__.*`, with two underscores each time."
        return Dead(f"{shown(pattern)} is not shaped like the name of an MCP tool", fix, lacks_mcp_shape=True)
    if pattern.startswith("mcp__*_"):
        return Dead(f"{shown(pattern)} is read as a regular expression, not a glob", "Write `.*` in place of `*`.")
    words = re.findall(r"[A-Za-z_]+", pattern)
    if re.fullmatch(r"\^?\(?[\w|]+\)?(?:\.\*?)?\$?", pattern) and not pattern.lstrip("^(").startswith("mcp"):
        meant = next(filter(None, (near_miss(word, tools) for word in words)), None)
        if meant:
            return Dead(f"{shown(pattern)} matches no tool; names are case-sensitive", f"Write `{meant}`.")
        if not client.hooks.open_tool_list and (pattern[0] == "^" or words[0][0].isupper() if words else False):
            fix = f"Use {client.title}'s own tool names."
            return Dead(
                f"{shown(pattern)} matches none of {client.title}'s tools", fix, not client.hooks.exact_matchers
            )
    return None


def _without_classes(pattern: str) -> str:
    return "".join(token for token in _TOKEN.findall(pattern) if token[0] != "[")


def _finds(pattern: str, names: Collection[str]) -> bool | None:
    """None when the pattern needs a backtracking engine, so that it cannot be told."""
    import jsonschema_rs

    try:
        validator = jsonschema_rs.validator_for({"pattern": pattern}, pattern_options=jsonschema_rs.RegexOptions())
    except ValueError:
        return False if _CALL.match(pattern) and "(" in pattern and "(?" not in pattern else None
    return any(validator.is_valid(name) for name in names)
