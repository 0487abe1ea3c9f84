"""Change risk: complex code that tests do not run, and what a patch did to it."""
