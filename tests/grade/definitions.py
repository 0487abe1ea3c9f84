"""Definitions for the grade's tests."""

from shipworthy.core.catalog import Catalog, Tool
from shipworthy.grade.estimate.judge import OfflineJudge
from shipworthy.grade.pipeline import grade_catalog


def required(*names, **properties):
    properties = {name: {"type": "string"} for name in names} | properties
    return {"type": "object", "properties": properties, "required": list(properties)}


def described(**descriptions):
    return required(**{name: {"type": "string", "description": text} for name, text in descriptions.items()})


def tool(name, description=None, schema=None, **more):
    return {"name": name, "description": description, "inputSchema": schema or {"type": "object"}, **more}


def catalog_of(*tools, kind="list", **more):
    entries = tuple(each if isinstance(each, Tool) else Tool(each) for each in tools)
    return Catalog(name="shop", kind=kind, tools=entries, **more)


def estimated(*tools, spec="1.2"):
    return grade_catalog(catalog_of(*tools), OfflineJudge(), spec)


def estimate_of(definition, spec="1.2"):
    return estimated(definition, spec=spec).tools[0]


GET_ORDER = tool(
    "get_order",
    "Fetch one order with its line items, totals and delivery status. Use it when a customer quotes an order number; "
    "to browse by date, use list_orders instead. Fails for orders older than 7 years.",
    described(order_id="The number on the receipt, such as A-1042."),
    annotations={"readOnlyHint": True},
)
LIST_ORDERS = tool("list_orders", "List recent orders, newest first.", described(since="An ISO 8601 date."))
CANCEL_ORDER = tool("cancel_order", "Cancel an order.", required("order_id", "reason"))
SHOP = [GET_ORDER, LIST_ORDERS, CANCEL_ORDER]
