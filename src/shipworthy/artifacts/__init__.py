"""Skills, agents, commands, hooks and manifests: whether each will load, and its score on NLPM's rubric."""
