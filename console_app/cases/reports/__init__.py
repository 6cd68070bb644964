"""Reports of a suite, made from the log."""
