"""The rules that need a model's judgement. They run only under `lint --llm`."""

from collections.abc import Iterator

from shipworthy.core.rules import Hit, rule
from shipworthy.lint.evidence import Server
from shipworthy.lint.opinions import faults_in


@rule("description", "warning", aliases=["MP026"], confidence="medium")
def ambiguous_description(server: Server) -> Iterator[Hit]:
    """A model can tell from the description what the tool does and when to call it. Needs `--llm`.

    Why: An agent that has to guess calls the tool at the wrong time, or never.
    Fix: Name the action, what it acts on, and the situation that calls for it.
    Bad:
        {"name": "find_order", "description": "Takes care of whatever is needed on the order side of things."}
    Good:
        {"name": "find_order", "description": "Find one order by its number. Use it when a customer quotes a number."}
    Source: mcpolish.
    """
    for tool in server.described:
        for fault in faults_in("ambiguous_description", tool)[:1]:
            yield tool.hit(f"The model finds the description of {tool.label} unclear: {fault.reason}", "/description")


@rule("consistency", "warning", aliases=["MP031"], confidence="medium")
def param_meaning_mismatch(server: Server) -> Iterator[Hit]:
    """A model finds that a parameter's name, type and description agree. Needs `--llm`.

    Why: The agent follows one of them and sends a value that the tool does not expect.
    Fix: Correct the description, or rename the parameter.
    Bad:
        {"inputSchema": {"type": "object", "properties": {"city": {"type": "string", "description": "A postcode."}}}}
    Good:
        {"inputSchema": {"type": "object", "properties": {"city": {"type": "string", "description": "A city's name."}}}}
    Source: mcpolish.
    """
    for tool in server.named:
        reasons = {fault.about: fault.reason for fault in faults_in("param_meaning_mismatch", tool)}
        for node in tool.input.parameters if reasons else ():
            if node.step in reasons and node.description:
                message = f"The model finds that {tool.naming(node)} is at odds with its description"
                yield tool.hit_at(node, f"{message}: {reasons[str(node.step)]}", ["description"])


@rule("consistency", "error", aliases=["MP032"], confidence="medium")
def undocumented_side_effect(server: Server) -> Iterator[Hit]:
    """A tool whose name says that it changes something is not described as only reading. Needs `--llm`.

    Why: An agent that believes the description changes or destroys data while it means to look.
    Fix: Say in the first sentence what the tool changes.
    Bad:
        {"name": "delete_order", "description": "Look up an order by its number and return its details."}
    Good:
        {"name": "delete_order", "description": "Delete an order by its number and return what it held."}
    Source: mcpolish.
    """
    for tool in server.described:
        for fault in faults_in("undocumented_side_effect", tool)[:1]:
            message = f"The model finds that the description of {tool.label} hides what it changes: {fault.reason}"
            yield tool.hit(message, "/description")
