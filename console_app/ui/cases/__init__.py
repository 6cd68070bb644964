"""The Cases view: a folder of flows, their steps, and their history."""
