"""A client for the scrcpy server, versions 4.1 and 3.3.4."""
