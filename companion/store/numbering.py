"""From the keys by which a running referee knows its games to their numbers in the log.

Play does not wait for the disk, so a game gets a key at once: 1, 2, 3… in each run, and 0 or less if it is older. Its
number is its key plus `offset`. A restore adds games at the end of the log, and so raises the offset for later games.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field


@dataclass
class Numbering:
    offset: int = 0
    highest: int = 0  # the highest number in the log, as far as this referee knows
    kept: dict[int, int] = field(default_factory=dict)  # by key: the numbers that were given before the offset changed

    @property
    def last_saved_key(self) -> int:
        """Games with higher keys are not in the log yet, so their numbers can still change."""
        return self.highest - self.offset

    def number(self, key: int) -> int:
        return self.kept.get(key, self.offset + key)

    def key(self, number: int) -> int | None:
        """None if no key leads to that number, as with most games from before a restore."""
        key = next((key for key, kept in self.kept.items() if kept == number), number - self.offset)
        return key if self.number(key) == number else None

    def after_restore(self, highest: int, staying: Iterable[int], moving: Sequence[int]) -> "Numbering":
        """For a log that now ends at `highest`. The games `moving` come next, and then those that are not yet saved."""
        kept = {key: self.number(key) for key in staying} | {key: n for n, key in enumerate(moving, highest + 1)}
        highest += len(moving)
        return Numbering(highest - self.last_saved_key, highest, kept)
