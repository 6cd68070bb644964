"""The phone on the screen: its picture, the marks drawn on it, and the operator's input."""
