"""A list on the OLED, and what the buttons do in one."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from companion.flow.state import State
from companion.messages.screens import ListScreen, Row, Words
from companion.rules.phrase import Phrase, say

Change = Callable[[State], State]
ON, OFF = say("on"), say("off")


@dataclass(frozen=True)
class Item:
    label: Words
    value: Words = ""
    on_next: Change | None = None
    on_face: Change | None = None  # Next does the same where there is no `on_next`
    hint: Phrase | None = None


def following(choices: Sequence[str], current: str) -> str:
    return choices[(choices.index(current) + 1) % len(choices)]


def list_screen(title: Words, items: Sequence[Item], cursor: int) -> ListScreen:
    item = items[cursor % len(items)]
    hint = item.hint or (say("Next: choose") if item.on_next else say("Face: change"))
    return ListScreen(title, tuple(Row(each.label, each.value) for each in items), cursor % len(items), hint)
