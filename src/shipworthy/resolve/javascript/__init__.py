"""JavaScript and TypeScript, for the evaluator."""
