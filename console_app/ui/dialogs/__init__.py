"""Dialogs. Each is shown with `open`: `exec` inside a coroutine would stall every other task."""
