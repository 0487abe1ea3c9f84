"""The Tool Definition Quality Score."""
