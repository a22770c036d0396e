"""How far the first boot's guide has come: a welcome, the button test, aiming, and a last word.

No press can show that another button is dead, since it may be a slip. So a button that is passed over only counts as
unanswered, and the result goes on asking for it.
"""

from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import Self

from companion.oled.buttons import Button

TRIES = 3  # so many presses of one other button pass over the one that is asked for, which may be dead


class GuideStep(Enum):
    WELCOME = auto()
    BUTTONS = auto()
    RESULT = auto()
    READY = auto()  # the pause for aiming lies over this step


@dataclass(frozen=True)
class Guide:
    step: GuideStep = GuideStep.WELCOME
    is_first_boot: bool = True  # from the menu it is the button test alone
    tested: int = 0  # so many buttons, in the order of `Button`
    others: tuple[Button, ...] = ()  # the presses in a row of one button that is not the one asked for
    unanswered: tuple[Button, ...] = ()

    @property
    def asked(self) -> Button | None:
        if self.step is GuideStep.BUTTONS:
            return list(Button)[self.tested]
        # One at a time, or two swapped buttons would answer for each other.
        return self.unanswered[0] if self.step is GuideStep.RESULT and self.unanswered else None

    def testing(self) -> Self:
        return type(self)(GuideStep.BUTTONS, self.is_first_boot)

    def answered(self) -> Self:
        """After a press of the button that is asked for."""
        return (
            self._at_next_button() if self.step is GuideStep.BUTTONS else replace(self, unanswered=self.unanswered[1:])
        )

    def after(self, pressed: Button) -> Self:
        """The button test after one press."""
        assert self.asked
        if pressed is self.asked:
            return self.answered()
        others = (*self.others, pressed) if pressed in self.others else (pressed,)
        if len(others) < TRIES:
            return replace(self, others=others)
        return replace(self, unanswered=(*self.unanswered, self.asked))._at_next_button()

    def _at_next_button(self) -> Self:
        step = GuideStep.BUTTONS if self.tested + 1 < len(Button) else GuideStep.RESULT
        return replace(self, step=step, tested=self.tested + 1, others=())
