"""Python, for the evaluator."""
