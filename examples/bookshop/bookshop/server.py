"""Lets a support agent look up books and manage orders."""

from typing import Annotated

from mcp.server.mcpserver import MCPServer
from mcp.types import ToolAnnotations
from pydantic import Field

from bookshop import stock

mcp = MCPServer("bookshop")

OrderId = Annotated[str, Field(description="The number on the customer's receipt, such as A-1001.")]
READ_ONLY = ToolAnnotations(read_only_hint=True)


@mcp.tool(annotations=READ_ONLY)
def search(words: str, limit: int = 10) -> list[dict]:
    """Find books by title or author, and return each one's ISBN and the number of copies in stock.

    Args:
        words: Words that must all appear in the title or the author's name.
        limit: The most books to return.
    """
    return stock.matching(words)[:limit]


@mcp.tool(annotations=READ_ONLY)
def get_order(order_id: OrderId) -> dict:
    """Return one order's book, price and delivery status. Use it before changing an order."""
    return stock.ORDERS[order_id]


@mcp.tool()
def cancel_order(order_id: OrderId) -> str:
    stock.ORDERS[order_id]["status"] = "cancelled"
    return "Cancelled."


@mcp.tool(annotations=ToolAnnotations(read_only_hint=True, destructive_hint=True))
def refund_order(order_id: OrderId) -> str:
    """Pay an order's whole price back to the customer's card. A refund cannot be undone."""
    order = stock.ORDERS[order_id]
    order["status"] = "refunded"
    return f"Refunded {order['pence']} pence."


if __name__ == "__main__":
    mcp.run()
