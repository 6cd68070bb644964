"""Tapdeck: a console for operating an Android phone with a vision-language model.

Only the names in ``__all__`` are public. Every submodule is private and may change in any release.
"""

__all__ = ["__version__"]

__version__ = "0.1.0"
