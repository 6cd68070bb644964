"""A model that repeats itself until its tokens run out does not hold up the reader."""

import pytest

from tests.agents.replies import read
from tests.support.faults import FULL


class Counted(str):
    """Counts the characters that are copied out of it."""

    copied = 0

    def __getitem__(self, index):
        piece = super().__getitem__(index)
        self.copied += len(piece)
        return piece


RUNAWAYS = [
    '{"a":', '{"', "[", "CLICK:[", "</think>", "<think>", "<think></think>", "click(", "\nclick(", " ",
    "\n", "\\", "type(content='", "type(content='a') b ", 'do(action="Type", text="a" ', "\nleft_click ",
    "Thought: ", '{"action":"click","coordinate":[1,\n\n', "<function=click><parameter=a>", "action:",
    "explain:a</think>", "action:TYPE\tvalue:</think>\n", "1", "a", '{"a" "b\n\n', "// ",
    "action:A  value:action:A  value:b", "<conclusion>",
]  # fmt: skip


@pytest.mark.parametrize("name", ["mai-ui", "ui-tars", "ui-venus", "contest", "step-gui"])
def test_runaway_replies_take_linear_time(name):
    """Copying the rest for each repeat is counted. Searching it meets the timeout only in the full form."""
    length = (900_000 if name == "step-gui" else 150_000) if FULL else 10_000
    for piece in RUNAWAYS:
        reply = Counted(piece * (length // len(piece)))
        read(name, reply)
        assert reply.copied <= 10 * len(reply), piece
