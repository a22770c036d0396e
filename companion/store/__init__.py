"""What the referee keeps on disk: the game log, photos, recordings and the taught board.

The log is one SQLite file (`database.py`) with a row for each step (`rows.py`, `codec.py`). A running referee adds to
it through `game_log.py`, and everything else reads it through `history.py`. `backup/` and `recordings/` are built
on those. docs/reference/storage.md has the formats.
"""
