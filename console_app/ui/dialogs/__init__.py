"""Dialogs. None is shown with `exec`, which inside a coroutine would stall every other task."""
