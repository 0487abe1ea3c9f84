"""Talking to a live MCP server."""
