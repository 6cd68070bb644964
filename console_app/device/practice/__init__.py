"""The built-in simulated phone: a small engine that runs apps described in YAML."""
