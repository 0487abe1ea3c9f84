"""A tool, a resource and a prompt on the official Python SDK, version 1 or 2. With a port, it serves HTTP."""

import sys

try:
    from mcp.server.mcpserver import MCPServer
except ImportError:
    from mcp.server.fastmcp import FastMCP as MCPServer

server = MCPServer("tides", instructions="Look up tide heights by harbour.", log_level="ERROR")


@server.tool(annotations={"readOnlyHint": True})
def get_tide(harbour: str) -> float:
    """Return the present height of the tide in a harbour, in metres."""
    return 1.5


@server.resource("tides://harbours")
def harbours() -> str:
    """The harbours that have a tide gauge."""
    return "Brest, Dover"


@server.prompt()
def plan_crossing() -> str:
    """Plan a crossing around the tides."""
    return "When should I leave?"


if __name__ == "__main__":
    if len(sys.argv) == 1:
        server.run()
    else:
        import uvicorn

        app = server.sse_app() if "sse" in sys.argv else server.streamable_http_app()
        uvicorn.run(app, host="127.0.0.1", port=int(sys.argv[1]), log_level="critical", timeout_graceful_shutdown=0)
