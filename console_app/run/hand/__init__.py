"""The operator's own input through the mirror, and how it becomes steps."""
