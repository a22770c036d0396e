"""The tracker: frames go in, and dice come out only for a round that has been challenged.

docs/tracking.md describes the method. A round is named by any value that can be compared.
"""

import math
from collections import deque
from collections.abc import Collection, Hashable, Sequence
from dataclasses import replace

from vision.arrays import Image
from vision.board.board import Board
from vision.detect.conditions import poor_conditions
from vision.detect.reader import Reader
from vision.reading import Die, Problem, Question
from vision.track.bet_die import Placing
from vision.track.board import BoardFollower
from vision.track.challenge import Challenge
from vision.track.cups_up import first_lift
from vision.track.dice import TrackedDie, cupfuls
from vision.track.follower import Follower
from vision.track.hands import Hand
from vision.track.limits import COVER_SECONDS, LIFT_SECONDS, LULL_SECONDS, LYING_SECONDS
from vision.track.reveal import Group, Reveal, put_together
from vision.track.roll_call import RollCall

ROUNDS_KEPT = 3  # an undo can return to an earlier one
READ_AGAIN_SECONDS = 2.0  # while a count is wanted and no die turns up; each third time, at every size


class Tracker:
    """Call `see` with each frame, and say with `bid_in` and `challenge` where the game is. Frames keep one size."""

    def __init__(self, reader: Reader, question: Question) -> None:
        self._follower = Follower(reader, question)
        self.roll_call = RollCall(self._follower)
        self._challenges: dict[Hashable, Challenge] = {}
        self._open: Hashable | None = None  # the round that is challenged now
        self._settled: Hashable | None = None  # the round that ended last
        # Until the first challenge: the dice that lie open may be a reveal from before the camera began.
        self._found: Challenge | None = Challenge(-math.inf)
        self._read_at, self._readings = 0.0, 0
        self._bid_times: deque[float] = deque(maxlen=40)
        self._conditions: tuple[Problem, ...] = ()
        self._lying, self._lying_since = 0, math.inf

    def see(self, frame: Image, now: float) -> None:
        self._follower.see(frame, now)
        if self._open is not None:
            self.roll_call.give_back()
        for name in (self._open, self._settled):
            if challenge := self._challenges.get(name):
                self._follow(challenge, is_open=name == self._open)
        if self._found:
            self._found.note(sum(die.in_view and die.is_sure and not die.is_on_board for die in self._loose()), now)
        self._count_lying_dice(now)

    def ask(self, question: Question, may_show: bool = False) -> None:
        """Says which kind of dice are played with, and whether players may lay some out during the bidding."""
        self._follower.hands.may_show = may_show
        self._follower.spotter.ask(question)

    def look_for(self, boards: tuple[Board, ...]) -> None:
        """Says which boards may lie on the table."""
        if boards != self._follower.board.finder.boards:
            self._follower.board = BoardFollower(boards, self._follower.spotter)

    def challenge(self, name: Hashable, now: float) -> None:
        """That round is challenged. Saying so again changes nothing."""
        if name == self._open:
            return
        self._end_round()
        self.roll_call.give_back()
        for hand in self._follower.hands.all:
            hand.spent_on = None if hand.spent_on == name else hand.spent_on
        challenge = self._challenges.pop(name, None) or Challenge(now)
        self._challenges = dict([*self._challenges.items(), (name, challenge)][-ROUNDS_KEPT:])
        self._open, self._settled, self._found, self._conditions = name, None, None, ()
        self._read_at, self._readings = now, 0
        self._follow(challenge, is_open=True)

    def bid_in(self, name: Hashable) -> None:
        """That round is not challenged: either the one before it is over, or its challenge was taken back."""
        if name != self._open:
            self._end_round()
        self._open = None
        self._challenges.pop(name, None)

    @property
    def last_activity(self) -> float:
        """When a die last turned up."""
        return self._follower.last_activity

    @property
    def is_cleared(self) -> bool:
        """True once the dice of the round that ended last have been gathered or covered."""
        challenge = self._challenges.get(self._settled, self._found)
        return challenge is not None and challenge.is_cleared(self._follower.now)

    @property
    def is_reveal_over(self) -> bool:
        """True if the challenged roll has been out of view for a lull, or the bet die has opened the next round."""
        challenge, follower = self._challenges.get(self._open), self._follower
        if challenge is None:
            return False
        has_bid = any(each.at > challenge.ended_at + COVER_SECONDS for each in follower.board.bet_die.placings)
        return has_bid or challenge.is_overtaken or follower.now - max(challenge.at, challenge.last_full) > LULL_SECONDS

    @property
    def board(self) -> Board | None:
        pose = self._follower.board.finder.pose
        return pose.board if pose else None

    @property
    def has_looked_for_board(self) -> bool:
        return self._follower.board.finder.has_searched

    def take_placings(self) -> list[Placing]:
        """The bet die's moves in this round, each given once. Those made while a reveal lay open are no bids."""
        waiting, taken = self._follower.board.bet_die.placings, []
        settled, challenge = self._challenges.get(self._settled), self._challenges.get(self._open)
        until = min((hand.up for hand in challenge.roll), default=math.inf) + COVER_SECONDS if challenge else math.inf
        while waiting and waiting[0].at < until:
            taken.append(waiting.popleft())
            self._bid_times.append(taken[-1].at)
        return [each for each in taken if settled is None or each.at > settled.ended_at + COVER_SECONDS]

    def cups_up(self, enough: int, players: int, last_bid_at: float | None) -> float | None:
        """When the cups began to go up, if they have. See `first_lift`."""
        follower, settled = self._follower, self._challenges.get(self._settled)
        ended_at = settled.ended_at if settled else -math.inf
        hands = [hand for hand in follower.hands.all if hand.up > ended_at and not hand.spent_on]
        if follower.hands.may_show and hands:  # what lay open before the last bid was laid out
            rolled_at, bid_at = min(hand.down for hand in hands), (last_bid_at or 0) - COVER_SECONDS
            enough -= sum(die.in_view and die.arrival.up > rolled_at and not die.is_on_board for die in self._loose())
            enough -= sum(len(hand.in_view) for hand in hands if hand.up < bid_at)
            hands = [hand for hand in hands if hand.up >= bid_at]
        return first_lift(hands, max(2, enough), players, last_bid_at, follower.now)

    def bet_die_at(self, lifted_at: float) -> Placing | None:
        """How the bet die lay when the cups went up, if it has surely been seen there since."""
        bet_die = self._follower.board.bet_die
        is_in_time = bet_die.last and bet_die.last.at < lifted_at + COVER_SECONDS
        return bet_die.last if is_in_time and bet_die.lay_since(lifted_at + LIFT_SECONDS / 2) else None

    def lying_dice(self) -> int | None:
        """How many dice have lain open for a while with the cups down, or None if that cannot be said just now."""
        return self._lying if self._follower.now - self._lying_since >= LYING_SECONDS else None

    def reveal(self, expect: int, may_show: bool) -> Reveal:
        """The challenged roll. Call it only while a count is wanted: it also has the table read more thoroughly.

        With `may_show`, players can have laid dice out during the bidding.
        """
        challenge = self._look_harder()
        if challenge.expect != expect:
            challenge.expect = expect
            challenge.choose_roll(self._follower.hands.all)
        roll, early = challenge.roll, challenge.lone_early_hand()
        # A die that has left its hand may turn up anywhere, with any face.
        is_whole = all(len(hand.in_view) == len(hand.dice) or hand.is_vague for hand in roll)
        is_live = is_whole and not (challenge.is_overtaken or challenge.is_cleared(self._follower.now))
        in_view = [die for die in self._loose() if die.in_view and is_live and not die.is_on_board]
        lifted_at = min((hand.up for hand in roll), default=-math.inf) if may_show else -math.inf
        laid_out = [die for die in in_view if challenge.rolled_at < die.arrival.up < lifted_at]
        put_down = [die for die in self._put_down(challenge) if die in in_view and die not in laid_out]
        unknown = [die for die in in_view if die not in put_down + laid_out and self._has_no_past(die, challenge)]
        doubted = (replace(die.as_die(), doubt=die.as_die().doubt or Problem.MAYBE_OUT_OF_PLAY) for die in unknown)
        early_hands = [early.as_dice()] if early else []
        return replace(
            self._reveal_of(roll, put_down + laid_out + unknown, is_live),
            hands=tuple(hand.as_dice() for hand in roll if hand is not early),
            put_down=(*early_hands, *self._groups(put_down, challenge), *map(tuple, cupfuls(doubted))),
            laid_out=tuple(die.as_die() for die in laid_out),
            was_rerolled=bool(roll) and all(self._was_rerolled(die, challenge) for die in laid_out),
            is_old=challenge.is_old,
            is_overtaken=challenge.is_overtaken,
            has_early_hand=any(hand.last_in_view < challenge.at for hand in roll) and not _overlap(roll),
        )

    def next_hand(self, counted: Collection[int], expect: int) -> Reveal:
        """Cup by cup: a hand with none of the counted ids; best one of so many dice, in view, and shown first."""
        challenge, hands = self._look_harder(), self._follower.hands
        shown = [
            hand for hand in hands.all if not (hand.spent_on or hand.is_vague) and hand.last_in_view >= challenge.at
        ]
        if any(hand.down < other.up < hand.up for hand in shown for other in shown):
            # The camera sees several cups, so one that comes down later is not being brought into view.
            shown = [hand for hand in shown if hand.down < max(challenge.at, min(each.up for each in shown))]
        fresh = [hand for hand in shown if not any(die.id in counted for die in hand.members)]
        fresh.sort(key=lambda hand: (len(hand.dice) != expect, not hand.in_view, hand.up))
        if fresh and (len(fresh[0].dice) == expect or fresh[0].in_view):
            return replace(self._reveal_of(fresh[:1], [], is_live=False), hands=(fresh[0].as_dice(),))
        since = max(challenge.at - LYING_SECONDS, self._follower.began)
        loose = [die for die in self._loose() if die.in_view and die.arrival.up > since and die.id not in counted]
        loose += [die for hand in hands.all for die in hand.stand_ins.values() if die.id not in counted]
        groups = (tuple(group) for group in cupfuls(die.as_die() for die in loose) if len(group) == expect)
        return replace(self._reveal_of([], loose, is_live=True), put_down=tuple(groups))

    def _was_rerolled(self, die: TrackedDie, challenge: Challenge) -> bool:
        hand = min(challenge.roll, key=lambda hand: min(abs(each.place - die.place) for each in hand.dice))
        has_bid = any(challenge.rolled_at < at < die.arrival.up for at in self._bid_times)
        return has_bid and hand.down > die.arrival.up - COVER_SECONDS

    def _has_no_past(self, die: TrackedDie, challenge: Challenge) -> bool:
        """True if it may be in play though it lay open: the camera began during the reveal, or has never seen a cup."""
        began = self._follower.began
        return not self._has_seen_cups or (die.arrival.up <= began and challenge.at < began + LYING_SECONDS)

    @property
    def _has_seen_cups(self) -> bool:
        return not all(hand.is_vague for hand in self._follower.hands.all)

    def _end_round(self) -> None:
        if challenge := self._challenges.get(self._open):
            for hand in challenge.roll:
                hand.spent_on = self._open
            self._settled = self._open

    def _follow(self, challenge: Challenge, is_open: bool) -> None:
        if is_open:
            challenge.choose_roll(self._follower.hands.all)
        in_hands = sum(len(hand.in_view) for hand in challenge.roll)
        challenge.note(in_hands if challenge.roll else len(self._put_down(challenge)), self._follower.now)

    def _count_lying_dice(self, now: float) -> None:
        follower = self._follower
        are_cups_down = self._open is None and (self._settled is None or self.is_cleared)
        are_cups_down &= not any(hand.in_view for hand in follower.hands.all if not hand.spent_on)
        are_cups_down &= not self.roll_call.has_cups_up
        count = sum(die.in_view and die.is_sure and not die.is_bet_die for die in follower.dice)
        if not are_cups_down or count != self._lying or self._lying_since == math.inf:
            self._lying, self._lying_since = count, now if are_cups_down else math.inf

    def _look_harder(self) -> Challenge:
        challenge, follower = self._challenges[self._open], self._follower
        assert follower.frame
        last_news = max(self._read_at, follower.last_activity)
        if follower.now - last_news >= READ_AGAIN_SECONDS:
            self._read_at, self._readings = follower.now, self._readings + 1
            follower.spotter.read_everything_again(follower.frame.width, follower.frame.height, self._readings % 3 == 0)
            self._conditions = poor_conditions(follower.frame, [die.as_die() for die in follower.dice if die.in_view])
        return challenge

    def _loose(self) -> list[TrackedDie]:
        follower = self._follower
        return [die for die in follower.hands.loose(follower.dice) if not die.is_bet_die]

    def _put_down(self, challenge: Challenge) -> list[TrackedDie]:
        """The dice in view that have turned up in this reveal, and are in no hand."""
        since = max(challenge.since, self._follower.began)
        return [die for die in self._loose() if die.in_view and die.arrival.up > since and not die.is_on_board]

    def _groups(self, put_down: Sequence[TrackedDie], challenge: Challenge) -> list[Group]:
        """The dice in cupfuls. One that turned up after another had gone may be that one, paid and turned over."""
        first = min((die.arrival.up for die in put_down), default=math.inf)
        taken = [die for die in self._follower.vanished if die.arrival.up >= challenge.since]
        taken = [die for die in taken if die.last_in_view > first + LIFT_SECONDS]

        def checked(die: TrackedDie) -> Die:
            faces = {other.seen.face for other in taken if other.last_in_view < die.arrival.up + COVER_SECONDS}
            may_be_turned = faces and die.seen.face not in faces and die.arrival.up > first + LIFT_SECONDS
            return replace(die.as_die(), doubt=Problem.MAYBE_OUT_OF_PLAY) if may_be_turned else die.as_die()

        return list(map(tuple, cupfuls(map(checked, put_down))))

    def _reveal_of(self, hands: Sequence[Hand], put_down: Sequence[TrackedDie], is_live: bool) -> Reveal:
        """All but the dice that may count. `is_live` says that the newest frame shows this roll and no other."""
        follower = self._follower
        assert follower.frame
        size, frame = (follower.frame.width, follower.frame.height), follower.frame.scaled(1)
        snapshots = [hand.snapshot for hand in hands if hand.snapshot]
        table = frame if is_live and (put_down or not hands) else None
        lying = [die for die in self._loose() if die.in_view and die not in put_down and (is_live or _has_lain(die))]
        bet_die = next((die.as_die() for die in follower.dice if die.in_view and die.is_bet_die), None)
        return Reveal(
            *size,
            picture=lambda: put_together(snapshots, size, table) if snapshots or table is not None else None,
            lying=tuple(die.as_die() for die in lying if is_live or (hands and die.arrival.up < hands[0].up)),
            bet_die=bet_die,
            has_seen_cups=self._has_seen_cups,
            conditions=self._conditions,
        )


def _has_lain(die: TrackedDie) -> bool:
    return die.seconds_in_view >= LYING_SECONDS


def _overlap(hands: Sequence[Hand]) -> bool:
    """True if all of them were in view at one time."""
    return max(hand.up for hand in hands) <= min(hand.last_in_view for hand in hands)
