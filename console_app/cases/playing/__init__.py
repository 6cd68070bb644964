"""Runs a flow on a phone, as the driver of a session."""
