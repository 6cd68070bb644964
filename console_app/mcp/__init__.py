"""The MCP server, and its link to the window. Only server.py imports the SDK."""
