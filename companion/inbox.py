"""What other threads put in the referee's queue. For presses of the buttons, see `oled/buttons.py`."""

from collections.abc import Callable
from dataclasses import dataclass

from companion.game.actions import Action
from companion.game.reports import Report
from companion.rules.phrase import Phrase
from companion.status import StatusReport
from companion.status.faults import CloseNotices, Notice
from companion.status.network import ShowCodeOnTv, WifiChange

Tapped = Action | WifiChange | ShowCodeOnTv | CloseNotices


@dataclass(frozen=True)
class Tap:
    """An action from a phone."""

    action: Tapped
    revision: int  # of the view that the phone was showing; a tap on an outdated view is refused
    reply: Callable[[Phrase | None], None]  # it is called with None or the reason for a refusal, and must not block


Post = Callable[[Tap | Report | StatusReport | Notice], None]  # puts an input in the queue, from any thread
