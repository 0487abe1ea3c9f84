"""Turns a TARGET into evidence: a project, its settings, its servers' catalogs and what was skipped."""
