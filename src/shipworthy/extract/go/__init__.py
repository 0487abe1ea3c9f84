"""The Go SDKs."""
