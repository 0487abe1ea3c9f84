"""Asks the server things and keeps what it answers. Nothing here judges."""
