"""The Benchmarks view: runs, their charts, and the dialog that starts one."""
