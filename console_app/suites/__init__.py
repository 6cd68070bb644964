"""Benchmarks. Each is a device and a judge on an ordinary session."""
