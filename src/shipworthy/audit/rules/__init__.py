"""The audit's own rules. Each reads the `Evidence`, and none talks to the server."""
