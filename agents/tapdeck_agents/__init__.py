"""Agents: given a screen and an instruction, propose one action.

Only the names in ``__all__`` are public. Every submodule is private and may change in any release.
"""

__all__: list[str] = []
