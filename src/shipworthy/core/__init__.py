"""What every analyser shares: findings, rules, catalogs, the project, config and errors."""
