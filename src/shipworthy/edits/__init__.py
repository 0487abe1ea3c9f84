"""Applying the edits that findings propose."""
