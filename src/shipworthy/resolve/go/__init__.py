"""Go, for the evaluator."""
