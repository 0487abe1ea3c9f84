"""The findings that a grade gives rise to."""
