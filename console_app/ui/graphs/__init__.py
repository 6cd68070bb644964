"""The Graphs view."""
