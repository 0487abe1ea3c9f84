"""The audit of a running server."""
