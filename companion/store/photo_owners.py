"""Which games a photo belongs to.

A photo's name begins with the number that its game had at that moment. If the game had none yet, or has been given
another since, the photo is a *stray*, and the game's summary lists it under `strays`. The number in its name may then
be another game's. A photo can even belong to two games, if one game has gone two ways during a restore.
"""

import sqlite3

from companion.store.codec import Json
from companion.store.photos import game_of
from companion.store.rows import read_row


class PhotoOwners:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._claims: dict[str, set[int]] = {}  # for each stray, all the games that have it
        for summary in _summaries_with_strays(connection):
            for name in summary.get("strays", ()):
                self._claims.setdefault(name, set()).add(summary["game"])
        query = "SELECT 1 FROM steps WHERE game = ? AND instr(step, ?)"
        for name, games in self._claims.items():
            if (number := game_of(name)) and connection.execute(query, (number, name)).fetchone():
                games.add(number)

    def of(self, name: str) -> set[int]:
        return self._claims.get(name) or {game_of(name) or 0}


def _summaries_with_strays(connection: sqlite3.Connection) -> list[Json]:
    rows = connection.execute("SELECT id, summary, checksum FROM games WHERE instr(summary, ?)", ('"strays":["',))
    return [row for number, *sealed in rows.fetchall() if (row := read_row(*sealed, game=number))]
