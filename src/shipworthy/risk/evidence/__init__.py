"""Coverage reports: reading each format, fitting its paths to the project, and giving its lines to functions."""
