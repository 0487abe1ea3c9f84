"""The TypeScript SDKs."""
