"""Source code to catalogs, without running it."""
