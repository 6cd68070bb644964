"""Phones: things that show a screen and take input."""
