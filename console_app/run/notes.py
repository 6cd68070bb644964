"""A step's note on how it went, which says in any language whether that was badly."""


class Trouble(str):
    """The note of an action that was performed, but did not do all that it should have."""


def extended(note: str, more: str) -> str:
    """The note with another sentence. Trouble stays trouble."""
    return type(note)(f"{note} {more}".strip())
