"""Every offline analyser over one project, and the verdict."""
