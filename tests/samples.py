"""Small servers and lists that the tests of commands, targets and formats share."""

import json
import random
import string

SCHEMA = {
    "type": "object",
    "properties": {"order_id": {"type": "string", "description": "The number on the receipt, such as A-1001."}},
    "required": ["order_id"],
}
SOUND = {
    "name": "find_order",
    "description": "Return one café order's price and delivery status. Use it before changing an order.",
    "inputSchema": SCHEMA,
}
UNDESCRIBED = {"name": "cancel_order", "inputSchema": SCHEMA}
RANDOM_PART = "".join(random.Random(0).choices(string.ascii_letters + string.digits, k=36))
SECRET = f"ghp_{RANDOM_PART}"

SOUND_TOOL = '''
@mcp.tool()
def count_orders() -> int:
    """Return how many orders are waiting to be packed. Use it to plan a shift."""
    return 1
'''
UNDESCRIBED_TOOL = """
@mcp.tool()
def cancel_order() -> int:
    return 1
"""
RUN_TIME_TOOLS = """
import plugins

for plugin in plugins.discover():
    mcp.add_tool(plugin.run, name=plugin.name)
"""


def server(*tools, name="shop"):
    return f'from mcp.server.fastmcp import FastMCP\n\nmcp = FastMCP("{name}")\n' + "".join(tools)


def listing(*tools, **more):
    return json.dumps({"tools": tools, **more}, indent=2, ensure_ascii=False)
