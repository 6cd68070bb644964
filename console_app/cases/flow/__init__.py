"""Maestro flows as files: reading, checking and editing them. Nothing here touches a phone."""
