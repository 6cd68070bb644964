"""What the window is connected to and what it is running, as Qt signals. No widgets."""
