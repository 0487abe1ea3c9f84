"""Definition rules. Every module here is loaded."""
