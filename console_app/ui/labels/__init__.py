"""Putting logged sessions to use: trying other models on them, and exporting them."""
