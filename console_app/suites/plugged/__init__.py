"""Users' own agents, each a Python file that runs in a subprocess."""
