"""A partial evaluator: what names and calls in a project's source stand for."""
