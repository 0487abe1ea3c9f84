"""Rules on tool definitions, and the 0-100 score."""
