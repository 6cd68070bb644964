"""The user's own list of tasks, in YAML or CSV."""
