"""Shipworthy. The public Python API is `shipworthy.api`; every other module is private."""

__version__ = "0.1.0"
