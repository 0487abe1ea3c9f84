"""The client for a model that judges text."""
