"""The time of day for the log. A Pi has no battery, so with no internet its clock loses all the time that it is off.

Phones know the time, and tell it when they join. Such a clock is only ever behind, so it is never set back.
"""

import statistics
import time
from datetime import UTC, datetime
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
