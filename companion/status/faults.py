"""What any part of the referee posts when something goes wrong.

The words are a `Phrase`, so the screens show them in the players' language and the journal prints them in English.
"""

from dataclasses import dataclass

from companion.rules.phrase import Phrase, say

# The title under which each part's fault is shown. The gravest comes first.
FAULT_TITLES = {
    "log": say("Not saving games"),
    "camera": say("No camera"),
    "pace": say("Camera lags"),
    "view": say("Camera moved"),
    "display": say("No display"),
    "buttons": say("No buttons"),
    "buzzer": say("No buzzer"),
    "history": say("Log was damaged"),
    "photos": say("Not saving photos"),
    "photo-limit": say("Photo limit reached"),
    "settings": say("Bad settings"),
    "board": say("Bad board file"),
    "page": say("No phone page"),
    "code": say("Code not saved"),
    "recording": say("Recording stopped"),
    "power": say("Cannot power off"),
}


@dataclass(frozen=True)
class Fault:
    """A part does not work. That is shown until `FaultCleared` comes."""

    part: str  # a key of `FAULT_TITLES`
    detail: Phrase  # the cause and the remedy


@dataclass(frozen=True)
class FaultCleared:
    part: str


@dataclass(frozen=True)
class Notice:
    """Something went wrong once. That is shown until a player closes it."""

    part: str
    detail: Phrase


@dataclass(frozen=True)
class CloseNotices:
    """A player has read the notices on the page."""


def mistake_in(place: str, mistake: str) -> Phrase:
    """The words for a mistake in a file. It must be mended at a keyboard, so a translation only names the place."""
    return say("{place}: {mistake}", place=place, mistake=mistake)
