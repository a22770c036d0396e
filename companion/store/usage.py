"""What takes the room in the state folder."""

from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from companion.store import database, room
from companion.store.photos import PhotoStore


@dataclass(frozen=True)
class Usage:
    """All in bytes. Only `bin` counts the photos and recordings of the games in the recycle bin."""

    free: int
    log: int
    photos: Mapping[int, int]  # by game, the oldest first
    recordings: Mapping[int, int]  # likewise
    bin: int

    def old_photos(self, in_play: int | None) -> list[tuple[int, int]]:
        """Offers to delete photos: those of the older half of the games, and those of all but the game in play.

        Each is the number of the first game that keeps its photos, and the bytes that become free.
        """
        games = [number for number in self.photos if number != in_play]
        limits = sorted({games[(len(games) - 1) // 2] + 1, games[-1] + 1}) if games else []
        return [(limit, sum(self.photos[number] for number in games if number < limit)) for limit in limits]


def usage_of(folder: Path, store: PhotoStore, binned: Collection[int]) -> Usage:
    photos = dict(sorted(store.sizes().items()))
    recordings = {number: store.recordings.size(number) for number in store.recordings.games()}
    in_bin = sum(sizes.pop(number, 0) for sizes in (photos, recordings) for number in binned)
    log = 0
    with suppress(FileNotFoundError):
        log = (folder / database.FILE).stat().st_size
    return Usage(room.free_bytes(folder), log, photos, recordings, in_bin)
