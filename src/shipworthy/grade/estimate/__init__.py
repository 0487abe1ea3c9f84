"""The offline estimate of what a model judge would score."""
