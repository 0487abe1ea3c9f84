"""The rules of change risk."""
