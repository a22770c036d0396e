"""The time of day for the log. A Pi has no battery, so with no internet its clock loses all the time that it is off.

Phones know the time, and tell it when they join. Such a clock is only ever behind, so it is never set back.
"""

import statistics
import time
from collections.abc import Collection
from datetime import UTC, datetime, timedelta
from pathlib import Path

SYNCHRONISED = Path("/run/systemd/timesync/synchronized")  # systemd makes this once the network has told it the time
CLOSE_ENOUGH_SECONDS = 120
MOST_PHONES = 50


class Clock:
    def __init__(self) -> None:
        # For each phone, its time when `time.monotonic` was 0. That still holds if somebody sets the system's clock.
        self._origins: dict[str, float] = {}

    def hear(self, phone: str, seconds_since_1970: float) -> None:
        heard = self._origins | {phone: seconds_since_1970 - time.monotonic()}
        self._origins = dict(list(heard.items())[-MOST_PHONES:])

    def behind(self) -> float:
        """By how many seconds the system's clock is behind. The median keeps one wrong phone from deciding that."""
        if not self._origins or SYNCHRONISED.exists():
            return 0
        seconds = statistics.median_low(self._origins.values()) + time.monotonic() - time.time()
        return seconds if seconds > CLOSE_ENOUGH_SECONDS else 0

    def now(self) -> datetime:
        return datetime.fromtimestamp(time.time() + self.behind(), UTC)


class StartDates:
    """When the games of this run began, by their keys, and for which of them the log still has a wrong time."""

    def __init__(self) -> None:
        self.begun: dict[int, datetime] = {}
        self._misdated: set[int] = set()
        self._missed: set[int] = set()

    def shift(self, late_by: timedelta) -> None:
        """The clock has been found to be behind by so much."""
        self.begun = {key: at + late_by for key, at in self.begun.items()}
        self._misdated = set(self.begun)

    def due(self) -> list[tuple[int, str]]:
        """Each misdated game's key and its true start, until `done` is called for it."""
        return [(key, self.begun[key].isoformat()) for key in sorted(self._misdated)]

    def done(self, key: int, *, was_found: bool) -> None:
        self._misdated.remove(key)
        (self._missed.discard if was_found else self._missed.add)(key)

    def try_again(self) -> None:
        """A game that was not found may have come back from the recycle bin."""
        self._misdated |= self._missed & self.begun.keys()

    def keep_only(self, keys: Collection[int]) -> None:
        self.begun = {key: at for key, at in self.begun.items() if key in keys}
        self._misdated &= self.begun.keys()
