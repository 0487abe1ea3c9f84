"""The rules on artifacts. In an example, a line such as `==> CLAUDE.md <==` starts a file."""
