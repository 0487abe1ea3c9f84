"""Change risk: complex code that tests do not run."""
