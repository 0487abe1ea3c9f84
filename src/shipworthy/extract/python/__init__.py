"""The Python SDKs."""
