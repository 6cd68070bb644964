"""A real Android phone, reached through adb."""
