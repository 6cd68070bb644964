"""Finds what keeps Tapdeck from working, and names the fix."""
