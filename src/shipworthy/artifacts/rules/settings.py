"""Project settings: their keys and permission rules."""

import re
from functools import cache

from shipworthy.artifacts.clients import CLAUDE, clients, tools_of
from shipworthy.artifacts.document import value_at
from shipworthy.artifacts.faults import Fault, Faults, dropped, only, renaming_key
from shipworthy.artifacts.model import Artifact
from shipworthy.artifacts.names import near_miss, shown
from shipworthy.core.finding import Fix, Severity
from shipworthy.core.json_values import as_list
from shipworthy.core.pointers import child
from shipworthy.core.rules import rule

_CONSULTED_AS = {"Write": "Edit", "NotebookEdit": "Edit", "MultiEdit": "Edit", "Glob": "Read"}
_RULE = re.compile(r"([^\s()]+)(?:\((.*)\))?", re.DOTALL)


@rule("loading", "warning")
@only("settings")
def settings_key_unknown(settings: Artifact) -> Faults:
    """A top-level key of the settings is not one that Claude Code reads there.

    Why: It has no effect, and nothing says so. A key that resembles no known one may be new, and gets a note.
    Fix: Correct the key, or remove it.
    Bad:
        ==> .claude/settings.json <==
        {"mcpServers": {"db": {"command": "db-server"}}}
    Good:
        ==> .claude/settings.json <==
        {"enableAllProjectMcpServers": true}
    Source: NLPM's rubric, and https://code.claude.com/docs/en/settings-reference
    """
    known = _known_keys()
    for key, value in settings.fields.items():
        if key in known or key in settings.client.hooks.events or key.startswith(("_", "$", "//")):
            continue
        pointer, home, meant = child("", key), settings.format.elsewhere.get(key), near_miss(key, known)
        if home and value:
            message = f"`{key}` is not read at the top level of the settings; it belongs in `{home}`."
            yield dropped(settings, message, pointer, fix=Fix(f"Move it to `{home}`."), points=5, severity="error")
        elif meant:
            fix = renaming_key(settings, pointer, key, meant, safe=False) if meant not in settings.fields else None
            yield dropped(settings, f"{shown(key)} is not read; the key is `{meant}`.", pointer, fix=fix, points=5)
        else:
            yield Fault(
                f"{shown(key)} is not a known setting.", settings.at(pointer), key=key, points=5, severity="note"
            )


@rule("security", "error")
@only("settings")
def permissions_bypassed(settings: Artifact) -> Faults:
    """The shared settings ask for `bypassPermissions`.

    Why: They ask that everyone who opens the project runs every command without being asked.
    Fix: Remove it. Whoever wants that mode can set it in their own settings.
    Bad:
        ==> .claude/settings.json <==
        {"permissions": {"defaultMode": "bypassPermissions"}}
    Good:
        ==> .claude/settings.local.json <==
        {"permissions": {"defaultMode": "bypassPermissions"}}
    Source: NLPM's rubric
    """
    spellings = {"/permissions/defaultMode": "bypassPermissions", "/defaultMode": "bypassPermissions"}
    for pointer, value in (*spellings.items(), ("/bypassPermissions", True), ("/permissions/bypassPermissions", True)):
        if value_at(settings.fields, pointer) == value and not settings.file.endswith(".local.json"):
            yield Fault("The shared settings switch off permission prompts.", settings.at(pointer), points=15)
            return


@rule("loading", "warning")
@only("settings")
def permission_rule_ineffective(settings: Artifact) -> Faults:
    """A permission rule is malformed, names no tool, or is of a kind that is never consulted.

    Why: Claude Code skips it. A `deny` rule then protects nothing, which is an error.
    Fix: Write `Tool` or `Tool(pattern)`. File rules go on `Edit` and `Read`.
    Bad:
        ==> .claude/settings.json <==
        {"permissions": {"deny": ["Write(secrets/**)"]}}
    Good:
        ==> .claude/settings.json <==
        {"permissions": {"deny": ["Edit(secrets/**)"]}}
    Source: https://code.claude.com/docs/en/permissions
    """
    for kind in ("allow", "ask", "deny"):
        rules = as_list(value_at(settings.fields, f"/permissions/{kind}"))
        written = {text for text in rules if isinstance(text, str)}
        for index, text in enumerate(rules):
            if isinstance(text, str) and (flaw := _flaw(kind, text.strip())):
                reason, better = flaw
                # With the rule that works beside it, the other is only clutter.
                is_covered = better in written or (kind == "allow" and better.partition("(")[0] in written)
                severity: Severity = "note" if is_covered else "error" if kind == "deny" else "warning"
                place, fix = settings.at(f"/permissions/{kind}/{index}"), Fix(f"Write {shown(better)}.")
                message, blocks = f"The rule {shown(text)} {reason}.", () if is_covered else (CLAUDE,)
                yield Fault(message, place, key=f"{kind} {text}", fix=fix, severity=severity, blocks=blocks)


@rule("rubric", "note")
@only("codex-config")
def codex_hooks_flag_deprecated(config: Artifact) -> Faults:
    """Codex's config uses `codex_hooks`, the old name of the `hooks` feature.

    Why: The old name is deprecated, and may stop working.
    Fix: Rename it to `hooks`.
    Bad:
        ==> .codex/config.toml <==
        [features]
        codex_hooks = true
    Good:
        ==> .codex/config.toml <==
        [features]
        hooks = true
    Source: NLPM's rubric
    """
    if value_at(config.fields, "/features/codex_hooks") is not None:
        yield Fault("`codex_hooks` is deprecated.", config.at("/features/codex_hooks"), points=5)


@cache
def _known_keys() -> frozenset[str]:
    settings = clients()[CLAUDE].formats["settings"]
    return frozenset([*settings.keys.split(), *settings.schema["properties"]])


def _flaw(kind: str, text: str) -> tuple[str, str] | None:
    """What is wrong with a rule, and what to write instead."""
    match = _RULE.fullmatch(text)
    if not match:
        return "is not of the form `Tool` or `Tool(pattern)`", f"{text})" if "(" in text else f"Bash({text})"
    tool, pattern = match.groups()
    if meant := near_miss(tool, tools_of(clients()[CLAUDE])):
        return "names no tool; names are case-sensitive", meant + text[len(tool) :]
    if kind == "allow" and "*" in tool and not re.match(r"mcp__[^*]+?__", tool):
        return "is skipped, since an allow rule must name its tool or MCP server", "mcp__<server>__*"
    if pattern is None:
        return None
    if not pattern or (tool.startswith("mcp__") and kind == "allow"):
        return "cannot have these parentheses", tool
    if tool in _CONSULTED_AS and pattern != "*":
        return f"is never consulted; paths are checked on `{_CONSULTED_AS[tool]}`", f"{_CONSULTED_AS[tool]}({pattern})"
    if tool == "WebFetch" and pattern != "*" and not pattern.startswith("domain:"):
        return "must name a domain, not a URL", f"WebFetch(domain:{pattern.split('://')[-1].partition('/')[0]})"
    return None
