"""Checks on prose that a model will read."""
