"""Colours, type and the small widgets that everything else is made of."""
