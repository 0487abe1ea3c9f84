"""Skills, agents, hooks and manifests."""
