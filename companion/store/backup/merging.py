"""Decides what becomes of each game of a backup, given the games that are already there.

Neither a number nor a time tells two games apart, so they are compared by their steps. A game that is already there
never changes its number, which is why a referee can play on through a restore.
"""

import json
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from hashlib import blake2b

from companion.store.backup.log_rows import GameRows, as_line, is_remains, without_numbers
from companion.store.rows import Damaged, as_damage
from companion.store.stored_game import Status, StoredGame

HASH_BYTES = 8
_UNREADABLE = bytes(HASH_BYTES)


@dataclass(frozen=True)
class Fingerprint:
    """A game's fingerprint, which is small enough to hold those of all games in memory."""

    number: int
    status: str | None
    steps: bytes  # a hash of each step, or `_UNREADABLE`
    remains: bytes  # a hash of the steps that cannot be read
    size: int
    is_unfinished: bool
    last_timed: tuple[int, bytes] | None  # the index and hash of the last readable step that has a time
    started: str | None  # as its summary has it

    @classmethod
    def of(cls, game: GameRows) -> "Fingerprint":
        hashes, remains = [], blake2b(digest_size=HASH_BYTES)
        # A damaged index may be any number, so gaps are followed only for as many steps as there are.
        for index in range(min(max(game.steps, default=-1) + 1, 2 * len(game.steps))):
            line = game.steps.get(index)
            if line and is_remains(line):
                remains.update(without_numbers(line))
                line = None
            hashes.append(_hash(without_numbers(line)) if line else _UNREADABLE)
        summary = json.loads(game.summary or b"{}")
        is_unfinished = summary.get("winner") is None
        size = sum(map(len, game.lines()))
        timed = ((at, _hash(without_numbers(line))) for at, line in reversed(game.steps.items()) if _is_timed(line))
        found = b"".join(hashes), remains.digest(), size, is_unfinished, next(timed, None), summary.get("started")
        return cls(game.number, summary.get("status"), *found)

    def has_step(self, index: int, hashed: bytes) -> bool:
        return self.steps[index * HASH_BYTES : (index + 1) * HASH_BYTES] == hashed

    @property
    def is_vacant(self) -> bool:
        """True for the mark that a game leaves when it is deleted for good."""
        return self.status == Status.DELETED

    def hashes(self) -> list[bytes]:
        return [self.steps[at : at + HASH_BYTES] for at in range(0, len(self.steps), HASH_BYTES)]

    def beginnings(self) -> list[bytes]:
        """A hash of the first step, of the first two, and so on, as far as they can be read."""
        found = [b""]
        for step in self.hashes():
            if step == _UNREADABLE:
                break
            found.append(_hash(found[-1] + step))
        return found[1:]

    def agrees_with(self, other: "Fingerprint") -> bool:
        return all(a == b or _UNREADABLE in (a, b) for a, b in zip(self.hashes(), other.hashes(), strict=False))

    def has_more_than(self, other: "Fingerprint") -> bool:
        """True if this has a step that the other lacks. They must agree."""
        theirs = other.hashes() + [_UNREADABLE] * (len(self.steps) // HASH_BYTES)
        return any(a != _UNREADABLE == b for a, b in zip(self.hashes(), theirs, strict=False))


def _is_timed(line: bytes) -> bool:
    return b'"at":"' in line and not is_remains(line)


def _hash(data: bytes) -> bytes:
    return blake2b(data, digest_size=HASH_BYTES).digest()


@dataclass
class Plan:
    """All but `numbers` are by the numbers that the games have afterwards."""

    is_first: bool  # the folder has no games, so it becomes what the backup was
    highest: int  # the highest number that was there
    numbers: dict[int, int] = field(default_factory=dict)  # from the backup's to this folder's
    added: dict[int, Fingerprint] = field(default_factory=dict)
    completed: dict[int, Fingerprint] = field(default_factory=dict)  # here, but shorter, damaged or in the bin
    replaced: dict[int, Fingerprint] = field(default_factory=dict)  # what stands under those numbers now
    same: int = 0  # how many are there already
    foreign: set[int] = field(default_factory=set)  # these are neither to be offered nor to count for tonight


def plan_for(ours: list[Fingerprint], theirs: list[Fingerprint]) -> Plan:
    here = {game.number: game for game in ours}
    plan = Plan(all(game.is_vacant for game in ours), max(here, default=0))
    pairs = _pairs([game for game in ours if not game.is_vacant], [game for game in theirs if not game.is_vacant])
    is_same_table = any(number == game.number for number, game in pairs.items())
    last = plan.highest
    for game in theirs:
        number, match = game.number, pairs.get(game.number)
        if match:
            number = match.number
            if game.has_more_than(match) or _comes_back(match, game):
                plan.completed[number] = game
            else:
                plan.same += game.status == Status.KEPT
        elif game.is_vacant and not plan.is_first:
            continue
        else:
            if not (plan.is_first or (number in here and here[number].is_vacant)):
                number = last = max(last + 1, number)
            if not plan.is_first and (number > plan.highest or not is_same_table):
                plan.foreign.add(number)
            plan.added[number] = game
        plan.numbers[game.number] = number
    plan.replaced = {number: here[number] for number in (plan.added.keys() | plan.completed.keys()) & here.keys()}
    return plan


def _comes_back(ours: Fingerprint, theirs: Fingerprint) -> bool:
    """True if the backup brings back a game that is in the bin or damaged here. An undone start stays undone."""
    is_withdrawn = ours.status == Status.WITHDRAWN
    return theirs.status == Status.KEPT and ours.status != Status.KEPT and not is_withdrawn


def _pairs(ours: list[Fingerprint], theirs: list[Fingerprint]) -> dict[int, Fingerprint]:
    """By its number in the backup, the game here that is the same. Each game is in one pair at most."""
    pairs: dict[int, Fingerprint] = {}
    paired: set[int] = set()

    def pair(our: Fingerprint, their: Fingerprint) -> None:
        pairs[their.number] = our
        paired.add(our.number)

    for with_number in (True, False):  # first the games that are equal, and of those the ones with equal numbers
        equals = defaultdict(list)
        for our in reversed(ours):
            if our.number not in paired:
                equals[our.steps, our.remains, with_number and our.number].append(our)
        for their in theirs:
            found = equals.get((their.steps, their.remains, with_number and their.number))
            if found and their.number not in pairs:
                pair(found.pop(), their)

    def left() -> tuple[list[Fingerprint], list[Fingerprint]]:
        return [our for our in ours if our.number not in paired], [each for each in theirs if each.number not in pairs]

    for our, their in _continued(*left()):
        pair(our, their)
    for their, our in _continued(*reversed(left())):
        pair(our, their)
    is_same_table = any(number == game.number for number, game in pairs.items())
    for our, their in _with_lost_beginning(is_same_table, *left()):
        pair(our, their)
    for their, our in _with_lost_beginning(is_same_table, *reversed(left())):
        pair(our, their)
    return pairs


def _with_lost_beginning(
    is_same_table: bool, damaged: list[Fingerprint], others: list[Fingerprint]
) -> Iterator[tuple[Fingerprint, Fingerprint]]:
    """Pairs each game whose first step is lost: by a later step or, if no step has a time, by its number and date."""
    free = {game.number: game for game in others}
    for game in (each for each in damaged if not each.beginnings()):
        if game.last_timed:
            found = next((other for other in free.values() if other.has_step(*game.last_timed)), None)
        elif (found := free.get(game.number)) and not (
            found.started == game.started if game.started else is_same_table
        ):
            found = None
        if found and game.agrees_with(found):
            yield game, free.pop(found.number)


def _continued(shorter: list[Fingerprint], longer: list[Fingerprint]) -> Iterator[tuple[Fingerprint, Fingerprint]]:
    """Pairs each game with one that begins with all that can be read of it. The longest common beginning goes first."""
    by_end = defaultdict(list)
    for game in shorter:
        if beginnings := game.beginnings():
            by_end[beginnings[-1]].append(game)
    for game in longer if by_end else ():
        candidates = (by_end[end] for end in reversed(game.beginnings()) if by_end.get(end))
        if found := next((games for games in candidates if games[-1].agrees_with(game)), None):
            yield found.pop(), game


def completed(ours: GameRows, theirs: GameRows) -> GameRows:
    """One game with every step that either has. If either of them is kept, so is this."""
    steps = theirs.steps | {index: line for index, line in ours.steps.items() if not is_remains(line)}
    steps |= {index: line for index, line in ours.steps.items() if index not in steps}
    game = GameRows(ours.number, dict(sorted(steps.items())), theirs.summary)
    is_theirs = len(steps) == len(theirs.steps) and not any(map(is_remains, theirs.steps.values()))
    if not (is_theirs and (theirs.status == Status.KEPT or ours.status != Status.KEPT)):
        try:
            with as_damage("a step"):
                stored = StoredGame.from_rows([json.loads(game.steps[index]) for index in range(len(steps))])
                game.summary = as_line(stored.summary(game.number))
        except Damaged:
            game.summary = ours.summary if len(ours.steps) >= len(theirs.steps) else theirs.summary
    if game.status and (moves := json.loads(ours.summary or b"{}").get("moves")):
        # A repair tells the newest summary by this count, and a referee sees by it that a game has left the bin.
        game.summary = as_line(json.loads(game.summary or b"") | {"moves": moves + (game.status != ours.status)})
    return game
