"""Logged sessions as labels: to score another agent on, to train one with, or as contest cases."""
