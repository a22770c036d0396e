"""What is left of a damaged game, put together so that it can be shown, exported and played on.

A step makes sense only after those before it, but a verdict holds its round's bids, the count and everybody's dice.
So the game is taken round by round. A round with all of its steps is taken as it is. Of any other, the verdict is
taken alone, if it has survived and was not undone. The summary says which verdicts stand. That of a
mended round is in the step that mended it, which may come many rounds later.
"""

import itertools
import sqlite3
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from companion.game.record.game_record import Record, advance, begin
from companion.game.record.steps import Counted, Mended, Placed, Postponed, Reseated, Settled, Undone
from companion.rules.events import Seat, Setup
from companion.rules.game import Verdict
from companion.store.codec import Dated, Json, Started, Withdrawn
from companion.store.folders import write_whole
from companion.store.rows import Damaged, as_damage
from companion.store.stored_game import Entry, StoredGame

Entries = Mapping[int, Entry]  # those that can be read, by their number in the game


@dataclass(frozen=True)
class Remains:
    game: StoredGame
    bare_rounds: frozenset[int]  # of these, only the verdict is left
    unconfirmed_rounds: frozenset[int]  # a lost step may have undone these verdicts, and no summary says if it did
    may_go_on: bool  # its rules are known, and nothing says that it has ended


def remains_of(rows: Iterable[Json], summary: Json) -> Remains | None:
    """From a game's intact rows, and its summary or {}. None if there is neither a start nor a verdict."""
    entries: dict[int, Entry] = {}
    for row in rows:
        with suppress(Damaged), as_damage("a step"):
            entries[row["step"]] = Entry.from_row(row)
    is_certain = "verdicts" in summary and summary["steps"] > max(entries, default=0)
    standing = summary["verdicts"] if is_certain else _standing_without_summary(entries)
    readable = ((at, entries[at].step) for at in standing if at in entries)
    verdicts = {at: step.verdict for at, step in readable if isinstance(step, Settled | Mended)}
    start = entries.get(0) or _start_from(summary, verdicts.values())
    if not (start and isinstance(start.step, Started)):
        return None
    game = StoredGame([start], begin(start.step.setup))
    bare, done = _take_rounds(game, entries, verdicts)
    last_steps = _unbroken(entries, done + 1) if done in entries else []
    # Before a gap, or if the summary does not name it, any further verdict may have been undone by a step that is lost.
    is_bound = is_certain or done + len(last_steps) < max(entries)
    while last_steps and not _take(game, last_steps, verdicts.values() if is_bound else None):
        last_steps.pop()
    _take_mendings(game, (entries[at] for at in sorted(verdicts) if at > done + len(last_steps)))
    dates = [entry for _, entry in sorted(entries.items()) if isinstance(entry.step, Dated)]
    _take(game, [entry for entry in dates[-1:] if entry not in game.entries])
    has_ended = game.record.game.is_over or summary.get("winner")
    first_gap = len(_unbroken(entries, 0))
    unconfirmed = frozenset(verdict.round for at, verdict in verdicts.items() if at < first_gap and not is_certain)
    return Remains(game, frozenset(bare), unconfirmed, may_go_on=0 in entries and not has_ended)


def _take_rounds(game: StoredGame, entries: Entries, verdicts: Mapping[int, Verdict]) -> tuple[set[int], int]:
    """Adds the rounds of these verdicts, which are in the order of play, each by the step that has it.

    Gives the rounds of which only the verdict is left, and the step at which the last round ended.
    """
    bare, done = set(), 0
    for at, verdict in verdicts.items():
        end, settled = _end_of_round(entries, done, at, verdict)
        is_next = done in entries and verdict.round == game.record.game.round
        steps = _unbroken(entries, done + 1)[: end - done] if is_next else []
        if not (len(steps) == end - done and _take(game, steps)):
            _take_mendings(game, (entries[each] for each in sorted(verdicts) if done < each < end))
            _take(game, _verdict_alone(game.record, entries.get(end - 1) if end in entries else None, settled))
            bare.add(verdict.round)
        done = end
    return bare, done


def _end_of_round(entries: Entries, after: int, at: int, verdict: Verdict) -> tuple[int, Entry]:
    """The step that ended the round whose verdict stands in step `at`, and its number.

    For a mended round, that is the verdict as it was first given. If it is lost, the mended one takes its place.
    """
    for number in sorted((each for each in entries if after < each <= at), reverse=True):
        if isinstance(step := entries[number].step, Settled) and step.verdict.round == verdict.round:
            return number, entries[number]
    return after + 1 + len(_unbroken(entries, after + 1)), replace(entries[at], step=Settled(verdict))


def _take_mendings(game: StoredGame, entries: Iterable[Entry]) -> None:
    """Adds those of these steps that mend a round. They hold although the steps around them are lost."""
    for entry in entries:
        if isinstance(entry.step, Mended):
            _take(game, [entry])


def _unbroken(entries: Entries, first: int) -> list[Entry]:
    return [entries[at] for at in itertools.takewhile(entries.__contains__, itertools.count(first))]


def _take(game: StoredGame, entries: list[Entry], only: Collection[Verdict] | None = None) -> bool:
    """Adds all of these steps to the game, or none if they do not fit it or give a verdict that is not in `only`."""
    with suppress(Damaged), as_damage("a step"):
        record = game.record
        for entry in entries:
            if isinstance(entry.step, Started | Withdrawn):
                return False
            record = record if isinstance(entry.step, Dated) else advance(record, entry.step)
        mendings = (each.verdict for number, each in record.mended.items() if each != game.record.mended.get(number))
        if only is None or (record.game.round == game.record.game.round and all(each in only for each in mendings)):
            game.entries, game.record = game.entries + entries, record
            return True
    return False


def _standing_without_summary(entries: Entries) -> list[int]:
    """The numbers of the steps whose verdicts stand, as far as the steps before and after all the gaps tell."""
    first, early = _unbroken(entries, 0), []
    with suppress(Damaged), as_damage("a step"):
        early = StoredGame.from_entries(first).summary(0)["verdicts"]
    late: dict[int, int] = {}  # by round
    next_round, undone = None, 0  # it goes backwards, so an undo comes before the steps that it takes back
    for at in itertools.takewhile(lambda at: at in entries and at >= len(first), range(max(entries, default=0), 0, -1)):
        step = entries[at].step
        if isinstance(step, Undone):
            undone += step.steps
        elif undone and not isinstance(step, Placed | Postponed | Dated):  # no undo takes those back
            undone -= 1
        elif isinstance(step, Settled | Mended):
            late.setdefault(step.verdict.round, at)
            next_round = step.verdict.round if isinstance(step, Settled) else next_round
    standing = dict(enumerate(early[: next_round - 1 if next_round else None], 1)) | late
    return [standing[number] for number in sorted(standing)]


def _seats_before(verdict: Verdict) -> tuple[Seat, ...]:
    lost = dict(verdict.lost)
    return tuple(replace(seat, dice=seat.dice + lost.get(seat.id, 0)) for seat in verdict.seats)


def _start_from(summary: Json, verdicts: Iterable[Verdict]) -> Entry | None:
    """A stand-in for a start that is lost. The rules' options are lost with it."""
    first = next(iter(verdicts), None)
    if not (first and "rules" in summary):
        return None
    seats = _seats_before(first)
    return Entry(Started(Setup(seats, summary["rules"], opener=first.moves[0].player)), summary["started"], None)


def _verdict_alone(record: Record, before: Entry | None, settled: Entry) -> list[Entry]:
    """The steps that lead from the record straight to that verdict. Its photo is in the step before it."""
    assert isinstance(settled.step, Settled)
    verdict = settled.step.verdict
    seats, opener = _seats_before(verdict), verdict.moves[0].player
    is_seated = (seats, opener) == (record.game.seats, record.game.opener)
    seating = [] if is_seated else [Entry(Reseated(seats, opener, record.left, frozenset()), None, None)]
    return [*seating, *([before] if before and isinstance(before.step, Counted) else []), settled]


def set_aside_files(folder: Path, number: int) -> list[Path]:
    return sorted(folder.glob(f"damaged-game-{number}-*.txt"))


def set_aside(folder: Path, connection: sqlite3.Connection, number: int) -> None:
    """Moves a damaged game's steps from the log to a file, byte for byte, so that it can be played on."""
    content = b""
    for table, column, key in (("steps", "step", "game"), ("games", "summary", "id")):
        query = f"SELECT CAST(checksum AS BLOB), CAST({column} AS BLOB) FROM {table} WHERE {key} = ?"
        content += b"".join(b" ".join(filter(None, row)) + b"\n" for row in connection.execute(query, (number,)))
    paths = (folder / f"damaged-game-{number}-{copy}.txt" for copy in itertools.count(1))
    write_whole(next(path for path in paths if not path.exists() or path.read_bytes() == content), content)
    connection.execute("DELETE FROM steps WHERE game = ?", (number,))
