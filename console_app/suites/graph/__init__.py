"""Screen graphs, in ColorBench's format and by its rules."""
