"""Test cases: flow files, saving and replaying them, healing, and reports."""
