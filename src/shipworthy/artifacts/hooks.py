"""A file's hooks as events, groups and handlers, and where they are not in the shape that the client reads."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from shipworthy.artifacts.clients import Hooks
from shipworthy.artifacts.document import value_at
from shipworthy.artifacts.model import Artifact
from shipworthy.artifacts.names import near_miss, shown
from shipworthy.artifacts.shapes import kind_of
from shipworthy.core.json_values import as_object
from shipworthy.core.pointers import child

_HANDLER_KEYS = ("type", "command", "prompt", "url", "bash")


class Node(NamedTuple):
    """A group or a handler."""

    event: str
    pointer: str
    fields: dict[str, Any]


class Flaw(NamedTuple):
    pointer: str
    message: str
    fix: str


@dataclass
class HookTree:
    events: dict[str, str] = field(default_factory=dict)  # name to pointer
    groups: list[Node] = field(default_factory=list)
    handlers: list[Node] = field(default_factory=list)
    flaws: list[Flaw] = field(default_factory=list)


def hooks_of(artifact: Artifact) -> HookTree:
    return artifact.derived(_read)


def hook_points(artifact: Artifact, points: int) -> int:
    """The rubric's table of hooks is for hook files. The same fault in settings or frontmatter costs nothing."""
    return points if artifact.type == "hook-config" else 0


def _read(artifact: Artifact) -> HookTree:
    tree, pointer, spec = HookTree(), artifact.format.hooks, artifact.client.hooks
    if pointer is None:
        return tree
    hooks = value_at(artifact.fields, pointer)
    if not artifact.is_markdown:
        tree.flaws += _outside_wrapper(artifact, hooks)
    if artifact.type.endswith("manifest"):
        if not isinstance(hooks, dict):
            return tree  # a path to a file of hooks
        if "hooks" in hooks:
            hooks, pointer = hooks["hooks"], child(pointer, "hooks")
    if isinstance(hooks, dict):
        for event, entries in hooks.items():
            if event not in spec.other_keys and not event.startswith(("_", "$", "//")):
                _add_event(tree, spec, event, child(pointer, event), entries)
    elif hooks is not None:
        message = f"`hooks` must map each event to a list, but it is {kind_of(hooks)}."
        tree.flaws.append(Flaw(pointer, message, 'Write it as {"<Event>": [...]}.'))
    return tree


def _outside_wrapper(artifact: Artifact, hooks: Any) -> list[Flaw]:
    fix = "Put the events inside a top-level `hooks` object."
    events = artifact.client.hooks.events
    stray = [key for key in artifact.fields if key in events]
    if stray:
        return [Flaw(child("", stray[0]), f"The event `{stray[0]}` stands at the top level, outside `hooks`.", fix)]
    if hooks is None and artifact.type == "hook-config" and artifact.fields and "modules" not in artifact.fields:
        fields = artifact.fields
        key = next((key for key in fields if near_miss(key, ["hooks"]) or as_object(fields[key]).keys() & events), None)
        return [Flaw(child("", key) if key else "", "The file has no `hooks` object.", fix)]
    return []


def _add_event(tree: HookTree, spec: Hooks, event: str, pointer: str, entries: Any) -> None:
    tree.events[event] = pointer
    if not isinstance(entries, list):
        if event in spec.events:
            tree.flaws.append(Flaw(pointer, f"`{event}` must be a list, not {kind_of(entries)}.", _wrapping(spec)))
        return
    for index, entry in enumerate(entries):
        place = child(pointer, index)
        if not isinstance(entry, dict):
            tree.flaws.append(Flaw(place, f"An entry of {shown(event)} is {kind_of(entry)}.", _wrapping(spec)))
        elif spec.grouped or (isinstance(entry.get("hooks"), list) and event[:1].isupper()):
            _add_group(tree, spec, Node(event, place, entry))
        elif "hooks" in entry and entry.keys().isdisjoint(_HANDLER_KEYS):
            message = f"Handlers stand directly under {shown(event)} here, not in a group."
            tree.flaws.append(Flaw(child(place, "hooks"), message, _wrapping(spec)))
        else:
            tree.handlers.append(Node(event, place, entry))


def _add_group(tree: HookTree, spec: Hooks, group: Node) -> None:
    handlers, pointer = group.fields.get("hooks"), child(group.pointer, "hooks")
    tree.groups.append(group)
    if handlers is None and any(key in group.fields for key in _HANDLER_KEYS):
        message = f"A handler stands directly under {shown(group.event)}, outside any group."
        tree.flaws.append(Flaw(group.pointer, message, 'Wrap it in a group with a `hooks` list: {"hooks": [...]}.'))
    elif handlers is None:
        key = next((key for key in group.fields if near_miss(key, ["hooks"])), None)
        place = child(group.pointer, key) if key else group.pointer
        tree.flaws.append(Flaw(place, "The group has no `hooks` list.", _wrapping(spec)))
    elif not isinstance(handlers, list):
        tree.flaws.append(Flaw(pointer, f"A group's `hooks` must be a list, not {kind_of(handlers)}.", _wrapping(spec)))
    for index, handler in enumerate(handlers if isinstance(handlers, list) else ()):
        if isinstance(handler, dict):
            tree.handlers.append(Node(group.event, child(pointer, index), handler))
        else:
            message = f"A handler must be a mapping, not {kind_of(handler)}."
            tree.flaws.append(Flaw(child(pointer, index), message, 'Write {"type": "command", "command": "..."}.'))


def _wrapping(spec: Hooks) -> str:
    handler = '{"type": "command", "command": "..."}'
    return f'Write the event as [{{"hooks": [{handler}]}}].' if spec.grouped else f"Write the event as [{handler}]."
