"""The Suites view: suite runs as they happen, and afterwards."""
