"""Which dice are out of play in one round, learnt from those that lay open while the cups were down.

Only positions are kept, never a picture. The picture with the fewest dice is taken as the one with every cup down.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from vision.detect.conclusion import conclude
from vision.reading import Die, Problem, Question, Reading

EARLY_LIFT_SECONDS = 5  # so long before the challenge, several dice that appear together come from under a cup
MOST_ARRIVALS = 200
SOLID = 0.7


@dataclass(frozen=True)
class Round:
    in_play: int
    lost: int  # in the whole game so far; they may lie in view or not
    may_show: bool = False
    has_bet_die: bool = True
    has_board: bool = False  # lost dice have a marked place, which the reader ignores


@dataclass(frozen=True)
class _Arrival:
    die: Die
    at: float
    together: int


def _among(die: Die, others: Iterable[Die]) -> bool:
    return any(die.is_unmoved(other) for other in others)


def _number(dice: Iterable[Die]) -> int:
    """Without the weak ones, which come and go from frame to frame."""
    return sum(die.confidence > SOLID for die in dice)


class OpenDice:
    def __init__(self, facts: Round, before: "OpenDice | None" = None) -> None:
        self.facts = facts
        self.background: tuple[Die, ...] = before.background if before else ()
        self._has_history = before is not None
        self._lost_before: tuple[Die, ...] = before._left_out if before else ()
        self._revealed_before: tuple[Die, ...] = before._revealed if before else ()
        self._newly_lost: int = max(0, facts.lost - before.facts.lost) if before else facts.lost
        # Lost dice that last round's reveal had to take for dice in play.
        self._surplus: int = max(0, len(self._revealed_before) - before.facts.in_play) if before else 0
        self._spare: int = max(0, _number(self._lost_before) - before.facts.lost) if before else 0
        self._cups_down: tuple[Die, ...] | None = None
        self._learnt_late = False
        self._arrivals: list[_Arrival] = []
        self._challenged_at: float | None = None
        self._left_out: tuple[Die, ...] = self._lost_before
        self._revealed: tuple[Die, ...] = ()

    def note(self, reading: Reading, now: float) -> None:
        """A picture from before the challenge."""
        dice, down = self._without_bet_die(reading), self._cups_down
        self._challenged_at = None
        if not self._is_last_reveal(dice) and (down is None or _number(dice) <= _number(down)):
            self._cups_down, self._learnt_late, self.background = dice, False, reading.weak_candidates
        elif down:  # some may have been tidied away, and are then among the arrivals
            self._cups_down = tuple(
                die if any(map(die.lies_at, dice)) else replace(die, doubt=Problem.UNCLEAR) for die in down
            )
        known = [arrival.die for arrival in self._arrivals] + list(self._revealed_before)
        new = [die for die in dice if not _among(die, known)]
        if down is None or _number(dice) < _number(down) + self.facts.in_play:  # otherwise all the cups are up
            self._arrivals = [*self._arrivals, *(_Arrival(die, now, _number(new)) for die in new)][-MOST_ARRIVALS:]

    def out_of_play(self) -> tuple[Die, ...]:
        down = self._cups_down or ()
        if self.facts.may_show and _number(down) > self.facts.lost + self._spare:  # some of them may be shown dice
            return tuple(die for die in down if any(map(die.lies_at, self._lost_before)))
        return down

    def check(self, reading: Reading, question: Question, now: float) -> Reading:
        """A reading from after the challenge, made with `out_of_play`."""
        self._challenged_at = self._challenged_at or now
        as_read, dice = reading, self._without_bet_die(reading)
        # Among many lost dice, the last reading may have missed one or two.
        most_lost = len(self._lost_before) + self._surplus + self._newly_lost + len(self._lost_before) // 8
        if self._cups_down is None and _number(dice) <= most_lost and not self._is_last_reveal(dice):
            self._cups_down, self._learnt_late, self.background = dice, True, reading.weak_candidates
            reading = _leaving_out(reading, reading.dice)
        reading = self._with_suspects(self._with_doubtful_returns(reading))
        if reading.dice != as_read.dice:
            reading = conclude(reading, question)
        is_blind = self._cups_down is None and not self._has_history and self.facts.lost and not self.facts.has_board
        if reading.sure and is_blind:
            reading = replace(reading, problem=Problem.MAYBE_OUT_OF_PLAY)
        if len(reading.dice) >= len(self._revealed) or reading.sure:
            self._revealed, self._left_out = reading.dice, self._lost_in(reading)
        return reading

    def _without_bet_die(self, reading: Reading) -> tuple[Die, ...]:
        """Alone on the table, the bet die has no other colour to be told from, and is among the reading's dice."""
        dice = reading.all_seen
        has_it = self.facts.has_bet_die and sum(die.red for die in dice) == 1
        return tuple(die for die in dice if not (has_it and die.red))

    def _lost_in(self, reading: Reading) -> tuple[Die, ...]:
        return self._without_bet_die(replace(reading, dice=(), faint=()))

    def _is_last_reveal(self, dice: Sequence[Die]) -> bool:
        return sum(_among(die, self._revealed_before) for die in dice) > self._newly_lost + self._surplus

    def _with_doubtful_returns(self, reading: Reading) -> Reading:
        """Dice that were taken for lost may have been shown, or revealed before the camera saw the cups down."""
        fresh = [die for die in self._lost_in(reading) if not any(map(die.lies_at, self._lost_before))]
        fresh = [die for die in fresh if die.confidence > SOLID]
        could_be_the_reveal = not reading.dice and (len(fresh) > self._newly_lost or self._learnt_late)
        if len(reading.dice) + len(fresh) != self.facts.in_play or not (self.facts.may_show or could_be_the_reveal):
            return reading
        doubted = tuple(replace(die, doubt=Problem.MAYBE_OUT_OF_PLAY) for die in fresh)
        return replace(
            reading, dice=reading.dice + doubted, left_out=tuple(d for d in reading.left_out if d not in fresh)
        )

    def _with_suspects(self, reading: Reading) -> Reading:
        """A die that lay open at some time is left out if the rest are all there, and is doubtful otherwise."""
        earlier = [*self._lost_before, *(self._revealed_before if self._cups_down is None else self._cups_down)]
        lay_open = [die for die in reading.dice if _among(die, earlier)]
        arrived = [(die, each) for die in reading.dice for each in self._arrivals if die.is_unmoved(each.die)]
        could_be_lost = lay_open + [die for die, each in arrived if self._could_be_lost(each, reading)]
        for extra in (lay_open, could_be_lost, lay_open + [die for die, _ in arrived]):
            if extra and len(set(reading.dice).difference(extra)) == self.facts.in_play:
                reading = _leaving_out(reading, extra)
                break
        dice = tuple(replace(d, doubt=Problem.MAYBE_OUT_OF_PLAY) if d in could_be_lost else d for d in reading.dice)
        return replace(reading, dice=dice)

    def _could_be_lost(self, arrival: _Arrival, reading: Reading) -> bool:
        unaccounted = self.facts.lost + self._spare - _number(self._lost_in(reading))
        is_early_lift = arrival.together > 1 and (self._challenged_at or 0) - arrival.at < EARLY_LIFT_SECONDS
        return arrival.together <= unaccounted and not is_early_lift


def _leaving_out(reading: Reading, extra: Sequence[Die]) -> Reading:
    left_out = tuple(die for die in reading.dice if die in extra)
    return replace(
        reading, dice=tuple(die for die in reading.dice if die not in extra), left_out=reading.left_out + left_out
    )
