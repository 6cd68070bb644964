"""What the user has set up: folders, settings and keys."""
