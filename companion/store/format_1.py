"""Turns a log of format 1 into rows of today's format.

Format 1 knew players by name, and stored no verdicts. So each game is played through once more here, and its verdicts
are stored from then on. tests/store/releases holds what they must come to, whatever becomes of the rules.
"""

import contextlib
import json
import sqlite3
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from typing import Any

from companion.game.record import steps
from companion.game.record.game_record import advance, begin
from companion.game.round.bidding import dialled_step
from companion.game.round.standing_bid import checked_round
from companion.game.round.tally import NOT_COUNTED
from companion.game.round.verdicts import verdict_for
from companion.rules.bid import Bid
from companion.rules.events import PlaceBid, Seat, SeatId, Setup, ShowDice, numbered_seats
from companion.rules.names import tidy_name
from companion.rules.play import check_seats
from companion.store import codec
from companion.store.codec import Json, Started, Withdrawn
from companion.store.database import check_structure, ignoring_damage
from companion.store.rows import Damaged, as_damage
from companion.store.stored_game import Entry, Status, StoredGame, marker

HIGHEST_NUMBER = 10**9  # no real game has a higher one


def check_tables(old: sqlite3.Connection) -> None:
    """Raises if the file's structure is damaged. Such a log is salvaged, which keeps the old file."""
    check_structure(old)
    old.execute("SELECT id, started, setup, withdrawn, game, number, step FROM games, steps LIMIT 0")
    old.execute("SELECT preferences FROM preferences LIMIT 0")


def converted_rows(old: sqlite3.Connection) -> Iterator[Json]:
    """Every row of the new log. Whatever cannot be read costs only the game or the preference that it is in."""
    # The table and its index each say which steps there are, so damage to one of them cannot shorten a game unnoticed.
    in_table, table_is_whole = _select(old, "SELECT game, number, rowid FROM steps NOT INDEXED")
    in_index, index_is_whole = _select(old, "SELECT game, number, rowid FROM steps ORDER BY game, number")
    places: dict[int, dict[int, int]] = defaultdict(dict)  # by game and step: its rowid
    for number, index, rowid in in_index + in_table:
        places[number][index] = rowid
    found = {*places, *(number for (number,) in _select(old, "SELECT id FROM games")[0])}
    numbers = sorted(number for number in found if isinstance(number, int) and 0 < number < HIGHEST_NUMBER)
    for number in numbers:
        yield from _game_rows(old, number, places[number], is_complete=table_is_whole or index_is_whole)
    for (last,) in _select(old, "SELECT seq FROM sqlite_sequence WHERE name = 'games'")[0]:
        if isinstance(last, int) and max(numbers, default=0) < last < HIGHEST_NUMBER:
            yield marker(last, Status.DELETED)
    for (text,) in _select(old, "SELECT preferences FROM preferences")[0]:
        yield from _preference_rows(text)


def _select(old: sqlite3.Connection, query: str, *values: object) -> tuple[list[Any], bool]:
    """The query's rows up to the first damaged place, and whether these are all."""
    rows = []
    with ignoring_damage():
        for row in old.execute(query, values):
            rows.append(row)
        return rows, True
    return rows, False


def _game_rows(old: sqlite3.Connection, number: int, places: dict[int, int], *, is_complete: bool) -> list[Json]:
    heads = _select(old, "SELECT started, setup, withdrawn FROM games WHERE id = ?", number)[0]
    query = "SELECT number, step FROM steps WHERE rowid = ?"
    stored = [row for rowid in places.values() for row in _select(old, query, rowid)[0]]
    rows: list[Json] = []
    with contextlib.suppress(Damaged), as_damage("a game"):
        ((started, setup, withdrawn),) = heads
        replay = _Replay(_setup(json.loads(setup)), started.decode())
        good, texts = 1, dict(stored)
        with contextlib.suppress(Damaged), as_damage("a step"):
            for index in range(len(places)):
                replay.take(json.loads(texts[index]))
                good = len(replay.game.entries)
            if is_complete and len(stored) == len(places):
                if withdrawn and replay.game.record.step is None:  # if a step still stands, the flag is damage
                    replay.game.entries.append(Entry(Withdrawn(), None, None))
                return list(replay.game.rows(number))
        rows = list(islice(replay.game.rows(number), good))
    # After the steps that could be converted, what was stored is kept as it was, for whoever wants to mend it by hand.
    raw = [[cell.decode("latin-1") if isinstance(cell, bytes) else cell for cell in row] for row in heads + stored]
    return [*rows, {"game": number, "step": len(rows), "kind": "format-1", "rows": raw}, marker(number, Status.DAMAGED)]


def _setup(data: Any) -> Setup:
    seats = numbered_seats(data["players"])
    setup = Setup(seats, data["rules"], frozenset(data["options"]), data["dice"], seats[data["opener"]].id)
    check_seats(seats, setup.opener)
    return setup


def _preference_rows(text: bytes) -> Iterator[Json]:
    """A row for each preference. They are checked when they are read, so a bad set-up is stored as null."""
    data: Json = {}
    setup = None
    with contextlib.suppress(Damaged), as_damage("the preferences"):
        data = dict(json.loads(text))
        data["setup"]["players"] = [(tidy_name(name), dice) for name, dice in data["setup"]["players"]]
        setup = codec.write_setup(_setup(data["setup"]))
    yield {"preference": "setup", "value": setup}
    yield from ({"preference": name, "value": data[name]} for name in ("board", "by_cup", "language") if data.get(name))


class _Replay:
    """Converts one game step by step. An old step may become several new ones, which its undo takes back together."""

    def __init__(self, setup: Setup, started: str) -> None:
        self.game = StoredGame([Entry(Started(setup), started, None)], begin(setup))
        self._standing: list[int] = []  # for each old step that stands, how many new ones it became

    def take(self, old: list[Any]) -> None:
        if old == ["undo"]:
            self._undo()
            return
        new = self._converted(old)
        for step in new:
            self._add(step)
        checked_round(self.game.record)
        self._standing.append(len(new))

    def _add(self, step: steps.Step) -> None:
        self.game.record = advance(self.game.record, step)
        self.game.entries.append(Entry(step, None, None))

    def _undo(self) -> None:
        """Converts an undo. In format 1, undoing a count went on to before the challenge, so this does too."""
        record = self.game.record
        count = self._standing.pop()
        while record.tally != NOT_COUNTED:
            earlier = advance(record, steps.Undone(count))
            if earlier.call is None or earlier.tally != NOT_COUNTED:
                break
            count += self._standing.pop()
        self._add(steps.Undone(count))

    def _converted(self, old: list[Any]) -> list[steps.Step]:
        record = self.game.record
        ids = {name: player for player, name in record.names.items()}

        def bid_of(name: str, count: int, mark: str) -> PlaceBid:
            return PlaceBid(ids[name], Bid(count, record.game.rules.bid_face(mark)))

        match old:
            case ["bid", name, count, mark]:
                return [steps.BidPlaced(bid_of(name, count, mark))]
            case ["show", name, marks]:
                return [steps.DiceShown(ShowDice(ids[name], record.game.rules.die_faces(marks)))]
            case ["seats", players, opener]:
                return [self._reseated(players, opener, ids)]
            case ["call", name, count, mark, exact_by, guessed]:
                dialled = [] if guessed else self._dialled(bid_of(name, count, mark))
                call = steps.Called(exact_by and ids[exact_by], exact=bool(exact_by))
                return [*dialled, steps.BidConfirmed() if record.call else call]
            case ["count", tally] if record.call:
                return [steps.Counted(codec.read_tally(tally) if tally else NOT_COUNTED)]
            case ["settle"]:
                return [steps.Settled(verdict_for(record))]
            case ["continue"]:
                return [steps.Continued()]
            case ["rename", before, str(after)]:
                return [steps.Renamed(ids[before], after)]
        raise ValueError("there is no such step")

    def _dialled(self, bid: PlaceBid) -> list[steps.Step]:
        """The steps that make this the standing bid. They also restore a placed bid whose bidder a call had changed."""
        record = self.game.record
        before = next(each for each in record.backwards() if not (each.call or isinstance(each.step, steps.BidDialled)))
        below, step = before.game, dialled_step(before.game, bid)
        if record.game.moves == (*below.moves[: step.after_moves], bid):
            return []
        if below.last_bid and record.game.moves[: len(below.moves)] != below.moves:
            return [dialled_step(below, below.last_bid), step]
        return [step]

    def _reseated(self, players: list[Any], opener: int, ids: dict[str, SeatId]) -> steps.Reseated:
        """Converts a change of seats. In format 1 it voided the round, and taking all dice away meant leaving."""
        record = self.game.record
        seats = tuple(Seat(ids.setdefault(name, len(ids) + 1), name, dice) for name, dice in players)
        check_seats(seats, seats[opener].id, fewest_dice=0)
        left = (record.left | {seat.id for seat in record.game.active}) - {seat.id for seat in seats if seat.dice}
        return steps.Reseated(seats, seats[opener].id, left, frozenset(move.player for move in record.game.moves))
