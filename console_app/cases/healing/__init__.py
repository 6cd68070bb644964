"""Finds a step's target again after the app has changed, or says why it will not."""
