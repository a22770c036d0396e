"""The record of one game: the one home of its seats, its standing bid and its count.

All that happens in a game is a step (`steps.py`), and the log stores only the set-up and those steps. `begin` makes the
first record from the set-up, and `advance` makes the next record from a record and a step. Records never change, and
each points to the one before it, so the newest holds the whole history and an undo only has to follow that chain back.
A round goes through these steps:

    cups down   BidPlaced, BidDialled, BidsSeen and DiceShown make the bids, until Called.
    cups up     Counted and CountedByHand make the count, and the bid may still be corrected, until Settled.
    verdict     It is shown until Continued, or until the first step of the next round.

Mended replaces the verdict of a finished round. The chain still has that round as it was played, so whatever tells of
results reads them from `Record.rounds`.

`advance` trusts each step and asks the rules for no verdict, so a stored game opens as it was played, whatever the
rules have become. New steps are checked against the rules in `Evening.taking`.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from functools import reduce
from itertools import takewhile

from companion.game.record import steps
from companion.game.record.renamed import Names, labelled, labelled_verdict, with_name
from companion.game.record.steps import Called, Placed, Reseated, Settled, Step
from companion.game.round.tally import NOT_COUNTED, Tally
from companion.rules.events import Move, PlaceBid, SeatId, Setup
from companion.rules.game import Game, Verdict
from companion.rules.play import ended, next_round, with_running_points
from companion.rules.rule_sets import rule_set


class BidSource(Enum):
    """How the standing bid was entered. `round/standing_bid.py` explains the three ways."""

    PLACED = auto()  # whole, as on a phone; also while there is no bid
    DIALLED = auto()  # on the buttons, or read from the board and then confirmed by a player
    SEEN = auto()  # read from the board, and no player has vouched for it


class Reopened(Enum):
    """What players are shown after they have undone a verdict."""

    AT_BID = auto()  # the camera read this round's bids, so the bid is checked first
    AT_COUNT = auto()


@dataclass(frozen=True)
class Round:
    """A finished round: its verdict, and what was counted for it."""

    verdict: Verdict
    tally: Tally


@dataclass(frozen=True)
class Record:
    setup: Setup  # as it was at the start, names included; only its dice set and options may have been corrected
    names: Names
    game: Game  # `game.bid` and `game.bidder` are the standing bid, also while it is being dialled
    left: frozenset[SeatId] = frozenset()  # the players who have left the game
    declined: frozenset[str] = frozenset()  # options that players have turned down, which are not offered again
    bid_source: BidSource = BidSource.PLACED
    bid_doubt: str | None = None  # why the camera is unsure of the bid, until a player sets or confirms it
    # The challenge stays out of `game` until it is settled, because the bid and the bidder may still change.
    call: Called | None = None
    tally: Tally = NOT_COUNTED
    reopened: Reopened | None = None  # set while the cups are up again because their verdict was undone
    last_tally: Tally = NOT_COUNTED  # what was counted for `game.verdict`
    placed: Placed | None = None  # the players' places as they were last given; see `players/places.py`
    waiting: tuple[steps.Rearrangement, ...] = ()  # changes of seat that hold from the end of this round
    mended: Mapping[int, Round] = field(default_factory=dict)  # by number: the rounds that were put right later
    step: Step | None = None  # the step that made this record; None at the start
    previous: Record | None = field(default=None, compare=False, repr=False)  # the record before that step

    @property
    def bid_is_dialled(self) -> bool:
        """True if the dial can still lower the standing bid, which holds for one from the board too."""
        return self.bid_source is not BidSource.PLACED

    @property
    def bid_is_seen(self) -> bool:
        return self.bid_source is BidSource.SEEN

    @property
    def bid_is_open(self) -> bool:
        """True if the bid was dialled with the cups up, and has not been confirmed since."""
        edits = (step for step in self.steps_of_reveal() if isinstance(step, steps.BidDialled | steps.BidConfirmed))
        return isinstance(next(edits, None), steps.BidDialled)

    @property
    def is_from_board(self) -> bool:
        """True if the camera has read any bid of this round."""
        return any(each.bid_is_seen for each in self.this_round())

    @property
    def is_reopened(self) -> bool:
        """True if this reveal's verdict was undone, so that its dice may have been rolled again since."""
        return self.reopened is not None

    @property
    def game_below_dial(self) -> Game:
        """The game without the bid that a turn of the dial would replace.

        With the cups down that is only a bid which is still being dialled. With the cups up, it is the challenged bid.
        """
        is_replaced = self.bid_is_dialled or (self.call and not self.game.must_raise)
        return replace(self.game, moves=self.game.moves[:-1]) if is_replaced else self.game

    @property
    def game_to_bid_on(self) -> Game:
        """The game to which a placed bid is added.

        With the option `strict`, a placed bid replaces a dialled one, which would otherwise have used up that turn.
        """
        return self.game_below_dial if self.game.rules.strict and not self.bid_is_seen else self.game

    @property
    def verdict_showing(self) -> bool:
        """True from a verdict until play goes on. Correcting a name or the dice set is not play."""
        for each in self.backwards():
            is_kept = isinstance(each.step, Reseated) and each.step.is_kept
            if not (is_kept or isinstance(each.step, steps.Renamed | steps.DiceSetChosen)):
                break
        return isinstance(each.step, Settled)

    @property
    def winner_name(self) -> str | None:
        return self.game.name_of(self.game.winner) if self.game.winner else None

    @property
    def last_round(self) -> Round | None:
        """The newest finished round, under today's names."""
        verdict = self.game.verdict
        return Round(labelled_verdict(verdict, self.names), self.last_tally) if verdict else None

    def backwards(self) -> Iterator[Record]:
        """This record and each one before it, back to the start. What was undone is not among them."""
        record: Record | None = self
        while record:
            yield record
            record = record.previous

    def forwards(self) -> list[Record]:
        """The same records as `backwards`, from the start to this one."""
        return list(self.backwards())[::-1]

    def this_round(self) -> Iterator[Record]:
        """The records of the present round, newest first."""
        return takewhile(lambda each: each.game.round == self.game.round, self.backwards())

    def steps_of_reveal(self) -> Iterator[Step | None]:
        """The steps that were taken since the cups went up, newest first. There are none while the cups are down."""
        return (each.step for each in takewhile(lambda each: each.call, self.backwards()))

    def rounds(self) -> list[Round]:
        """The finished rounds, in order, as they stand after any mending, and under today's names."""
        rounds = [
            self.mended.get(each.step.verdict.round) or Round(each.step.verdict, each.last_tally)
            for each in self.forwards()
            if isinstance(each.step, Settled)
        ]
        verdicts = with_running_points(labelled_verdict(each.verdict, self.names) for each in rounds)
        return [Round(verdict, each.tally) for verdict, each in zip(verdicts, rounds, strict=True)]

    def verdicts(self) -> list[Verdict]:
        return [each.verdict for each in self.rounds()]


def begin(setup: Setup) -> Record:
    """The record of a game in which nothing has happened yet."""
    names = {seat.id: seat.name for seat in setup.seats}
    game = Game(labelled(setup.seats, names), setup.opener, rules=rule_set(setup.rules, setup.options, setup.dice))
    return Record(setup, names, game)


def replay(setup: Setup, taken: Iterable[Step]) -> Record:
    """The record of a game with that set-up, after all of those steps."""
    return reduce(advance, taken, begin(setup))


def advance(record: Record, step: Step) -> Record:
    """The record after one more step."""
    if isinstance(step, steps.Undone):
        for _ in range(step.steps):
            record = _step_back(record)
        return record
    if isinstance(step, Placed):  # it stays out of the chain of records, so that no undo takes it back
        return replace(record, placed=step)
    if isinstance(step, steps.Postponed):  # and so does this
        return replace(record, waiting=step.changes)
    after = replace(record, step=step, previous=record)
    match step:
        case steps.BidPlaced(bid):
            is_the_dialled_one = record.bid_is_dialled and bid == record.game.last_bid
            return _with_move(after, record.game_below_dial if is_the_dialled_one else record.game_to_bid_on, bid)
        case steps.BidDialled(bid, after_moves, is_placed):
            below = replace(record.game, moves=record.game.moves[:after_moves])
            return _with_move(after, below, bid, BidSource.PLACED if is_placed else BidSource.DIALLED)
        case steps.BidsSeen(bids, after_moves, doubt):
            game = replace(record.game, moves=record.game.moves[:after_moves] + bids)
            return replace(after, game=game, bid_source=BidSource.SEEN if bids else record.bid_source, bid_doubt=doubt)
        case steps.BidConfirmed():
            return _confirmed(after)
        case steps.DiceShown(show):
            return _with_move(after, record.game, show)
        case steps.Called():
            return replace(after, call=step)
        case steps.OnesNoted():
            return _ones_noted(after, step)
        case steps.Counted(tally):
            return replace(after, tally=tally)
        case steps.CountedByHand(count):
            return replace(after, tally=replace(record.tally, by_hand=count))
        case steps.Settled(verdict):
            return replace(_between_rounds(after, next_round(record.game, verdict)), last_tally=record.tally)
        case steps.Continued():
            return after
        case steps.Ended():
            return _between_rounds(after, ended(record.game))
        case steps.Renamed(player, name):
            return _with_names(after, record.game, with_name(record.names, player, name))
        case steps.Reseated():
            return _reseated(after, step)
        case steps.Mended():
            return _mended(after, step)
        case steps.DiceSetChosen(dice):
            game = replace(record.game, rules=replace(record.game.rules, dice=dice))
            return replace(after, setup=replace(record.setup, dice=dice), game=game, tally=record.tally.for_dice(dice))
        case steps.OfferAnswered(option, is_taken):
            return _with_option(after, option) if is_taken else replace(after, declined=record.declined | {option})


def _confirmed(record: Record) -> Record:
    """The record once players have vouched for the challenged bid."""
    return replace(
        record,
        bid_source=BidSource.DIALLED if record.bid_is_seen else record.bid_source,
        bid_doubt=None,
        tally=record.tally.for_bid(record.game.bid),
        reopened=Reopened.AT_COUNT if record.is_reopened else None,
    )


def _with_option(record: Record, option: str) -> Record:
    game = replace(record.game, rules=replace(record.game.rules, chosen=record.game.rules.chosen | {option}))
    return replace(record, setup=replace(record.setup, options=record.setup.options | {option}), game=game)


def _ones_noted(record: Record, step: steps.OnesNoted) -> Record:
    """Notes whether ones were bid. Correcting that drops a count by hand, which had the ones in it wrongly."""
    game = _with_ones(record.game, step.were_bid)
    is_corrected = game.ones_were_bid != record.game.ones_were_bid and not step.is_answer
    tally = replace(record.tally, by_hand=None) if is_corrected else record.tally
    return replace(record, game=game, tally=tally)


def _with_ones(game: Game, were_bid: bool) -> Game:
    """The game in which ones were bid or not. If not, bids on ones before the standing bid are struck out."""
    if were_bid:
        return replace(game, has_unentered_ones=not game.has_entered_ones)
    earlier = (move for move in game.moves[:-1] if not (isinstance(move, PlaceBid) and move.bid.face == "1"))
    return replace(game, moves=(*earlier, *game.moves[-1:]), has_unentered_ones=False)


def _step_back(record: Record) -> Record:
    """The record before the last step. It keeps what is outside the chain, and notes if a verdict was taken back."""
    earlier = record.previous
    if earlier is None:
        raise ValueError("more steps are undone than were taken")
    earlier = replace(earlier, placed=record.placed, waiting=record.waiting)
    if isinstance(record.step, Settled):
        return replace(earlier, reopened=Reopened.AT_BID if earlier.is_from_board else Reopened.AT_COUNT)
    if record.is_reopened and earlier.call and not earlier.is_reopened:
        return replace(earlier, reopened=Reopened.AT_COUNT)
    return earlier


def _with_move(record: Record, game: Game, move: Move, source: BidSource = BidSource.PLACED) -> Record:
    moved = replace(game, moves=(*game.moves, move))
    return replace(record, game=moved, bid_source=source, bid_doubt=None)


def _with_names(record: Record, game: Game, names: Names) -> Record:
    return replace(record, names=names, game=replace(game, seats=labelled(game.seats, names)))


def _between_rounds(record: Record, game: Game) -> Record:
    """The record with that game, and with nothing left of the round that has ended."""
    return replace(
        record,
        game=game,
        bid_source=BidSource.PLACED,
        bid_doubt=None,
        call=None,
        tally=NOT_COUNTED,
        reopened=None,
    )


def _mended(record: Record, step: steps.Mended) -> Record:
    number = step.verdict.round
    record = _reseated(record, replace(step.seats, is_correction=True))
    record = replace(record, mended={**record.mended, number: Round(step.verdict, step.tally)})
    last = record.rounds()[-1]
    game = replace(record.game, verdict=last.verdict, points=last.verdict.points)
    return replace(record, game=game, last_tally=last.tally)


def _reseated(record: Record, step: Reseated) -> Record:
    names, before = record.names, record.game
    for seat in step.seats:
        if names.get(seat.id) != seat.name:
            names = with_name(names, seat.id, seat.name)
    moves = tuple(move for move in before.moves if move.player not in step.void)
    game = replace(before, seats=step.seats, moves=moves)
    if step.is_correction:
        game = replace(game, memory=game.rules.remember_correction(before, game))
    # If the bid on ones has left with its bidder, ones still are not wild for the bids that remain.
    if game.rules.ones_are_wild_until_bid and before.ones_were_bid and moves:
        game = _with_ones(game, were_bid=True)
    return replace(
        _with_names(record, replace(game, opener=game.first_in_from(step.opener)), names),
        left=step.left,
        bid_source=BidSource.PLACED if before.bidder in step.void else record.bid_source,
    )
