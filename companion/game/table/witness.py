"""Stands between the tracker and the game, and decides what the game may know.

It takes the tracker's events after each frame. The camera's task tells it where the game is: in which round, and
whether that has been challenged. Before a challenge it reports only what is no secret: moves of the bet die, that the
cups are up or down, and how many lost dice lie about. After one it also gives an account of the hands that were shown.
"""

import math
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import replace

from companion.game.camera_tasks import Scene, Survey, Watch
from companion.game.reports import (
    BetMoved,
    BoardSeen,
    CameraBumped,
    CupsDown,
    CupsHeld,
    CupsUp,
    DiceLying,
    Report,
    TableInUse,
)
from companion.game.table.account import Account, account_of, likely_hands, one_cup
from companion.game.table.chair_swaps import have_swapped
from companion.game.table.look_or_challenge import Lifting, lifting
from companion.game.table.odds import Table
from companion.game.table.roll_call_answers import RollCallAnswers
from companion.game.table.rolls import Challenge, Rolls
from companion.game.table.showing import Showing, showing_for
from vision.track import events
from vision.track.events import BetPlaced, CupState, Event, Hand, TableDie
from vision.track.tuning import TUNING

KEEP_AWAKE_SECONDS = 20.0


class Witness:
    """Give it each frame's events with `take`, and then ask for `reports` and, if a count is wanted, the `account`."""

    def __init__(self, now: float) -> None:
        self._began = self._now = now
        self._scene: Scene | None = None
        self._rolls, self._roll_call = Rolls(), RollCallAnswers()
        self._in_view: tuple[TableDie, ...] = ()
        self._has_board: bool | None = None  # None until one has been looked for
        self._moves: deque[BetPlaced] = deque(maxlen=40)  # of the bet die, that the game has not been told yet
        self._bet: BetPlaced | None = None  # its last move
        self._bet_seen_at: dict[int, float] = {}  # by the id that the die has had since that move
        self._board_seen_at, self._may_have_missed_a_move = now, False
        self._last_bid_at: float | None = None
        self._lifted: tuple[float, float] | None = None  # when the cups began to go up, and when that was a challenge
        self._challenged_at = -math.inf  # cups that went up before this belong to the last challenge
        self._bumps: list[Report] = []
        self._turned_up_at = self._in_use_at = self._lying_since = -math.inf
        self._said: dict[type, object] = {}  # the last report of each kind, so that none is repeated

    def take(self, news: Iterable[Event], now: float) -> None:
        self._bet_seen_at |= {die.seen.id: now for die in self._in_view if die.is_bet_die}
        self._now = now
        # With no frames, or no board in them, there may have been time for a bid that nobody saw.
        self._may_have_missed_a_move |= now - self._board_seen_at > 2 * TUNING.reach
        for event in news:
            match event:
                case events.HandChanged(hand):
                    self._rolls.note(hand)
                case events.HandForgotten(hand_id):
                    del self._rolls.hands[hand_id]
                case events.DiceInView(dice):
                    self._lying_since = self._lying_since if _lying(dice) == _lying(self._in_view) else now
                    self._in_view = dice
                    self._turned_up_at = max([self._turned_up_at, *(die.since for die in dice if not die.is_faint)])
                case events.BoardChanged(is_found):
                    self._has_board = is_found
                case events.BetPlaced():
                    if self._may_have_missed_a_move and not (event.die.was_found or event.die.is_unmoved):
                        hands, self._may_have_missed_a_move = None if event.die.hands == 1 else event.die.hands, False
                        event = replace(event, die=replace(event.die, hands=hands))
                    self._moves.append(event)
                    at = self._bet.at if self._bet and event.die.is_unmoved else event.at
                    self._bet, self._bet_seen_at = replace(event, at=at), {event.die_id: now}
                case events.CameraMoved(turn, offset, size):
                    self._bumps.append(CameraBumped(turn, offset, size))
        if self._has_board:
            self._board_seen_at = now

    def reports(self, task: Survey | Watch, now: float) -> list[Report]:
        """What is new for that task. None of it has a face of a hand."""
        self._now, scene = now, task.scene
        self._follow_game(scene, is_challenged=isinstance(task, Watch) or task.is_challenged)
        reports, self._bumps = [*self._bumps, *self._about_the_board(scene)], []
        if isinstance(task, Survey) and not task.is_challenged:
            reports += self._roll_call.reports(task.cup_wanted, self._rolls.hands_for(scene.round), self._began, now)
            reports += self._about_the_cups(scene)
            reports += self._between_rounds(scene)
        if self._turned_up_at > self._in_use_at + KEEP_AWAKE_SECONDS:
            self._in_use_at = self._turned_up_at
            reports.append(TableInUse())
        return reports

    def account(self, task: Watch) -> Account:
        """The challenged roll, as far as it has been shown."""
        scene, hands = task.scene, self._rolls.hands
        challenge, table = self._rolls.challenges[scene.round], self._table(scene)
        if task.by_cup:
            account = one_cup(self._uncounted_cups(challenge, task), task.expect, task.place, table)
        else:
            account = account_of(self._showing(scene, challenge), table)
        secret = {die.seen.id for hand_id in self.secret_hands(account) for die in hands[hand_id].dice}
        left_out = tuple(die for die in account.left_out if die.id not in secret)
        answers = [hand for hand in self._rolls.hands_for(scene.round) if self._roll_call.is_answer(hand)]
        has_swap = have_swapped(answers or self._rolls.roll_of(scene.round - 1), [hands[each] for each in account.ids])
        return replace(account, left_out=left_out if self.is_live else (), has_swap=has_swap)

    def secret_hands(self, account: Account) -> set[int]:
        """The ids of the hands that are not in that account, and may be a player's peek or the next roll."""
        assert self._scene
        others = (hand for hand in self._rolls.hands_for(self._scene.round) if hand.id not in account.ids)
        return {hand.id for hand in others if not (hand.is_let_go or (hand.has_lain and not hand.is_cupful))}

    @property
    def is_live(self) -> bool:
        """True while the challenged roll still lies on the table, so that the newest frame may be shown."""
        challenge = self._challenge
        if challenge is None or self._scene is None:
            return False
        return not (challenge.is_cleared or self._showing(self._scene, challenge).is_overtaken)

    @property
    def is_reveal_over(self) -> bool:
        """True if the challenged roll has been out of view for a good while, or the next round has begun."""
        challenge = self._challenge
        if challenge is None or self._scene is None:
            return False
        ended_at = challenge.cleared_at if challenge.roll else challenge.at
        has_bid = any(move.at > challenge.cleared_at + TUNING.stand for move in self._moves)
        return has_bid or self._showing(self._scene, challenge).is_overtaken or self._now - ended_at > TUNING.lull

    @property
    def seconds_without_news(self) -> float:
        """The time since the challenge or, if that is shorter, since a die last turned up."""
        return self._now - max(self._turned_up_at, self._challenge.at if self._challenge else self._now)

    @property
    def _challenge(self) -> Challenge | None:
        return self._rolls.challenges.get(self._scene.round) if self._scene else None

    def _follow_game(self, scene: Scene, is_challenged: bool) -> None:
        """Notes when the game enters or leaves a challenge, and keeps that challenge's roll up to date."""
        rolls, now = self._rolls, self._now
        if self._scene is None and scene.follows_verdict:  # after a restart, the open dice are those of that verdict
            rolls.challenges[scene.round - 1] = Challenge(now, -math.inf)
        if self._scene is None or self._scene.round != scene.round:
            self._last_bid_at = None
        self._scene = scene
        rolls.forget_all_but_near(scene.round)
        if is_challenged:
            at = self._lifted[0] if self._lifted and CupsUp in self._said else now
            challenge = rolls.challenges.setdefault(scene.round, Challenge(at, now))
            challenge.open_at = self._challenged_at = now
            self._lifted = None
            self._said.pop(CupsUp, None)
            shown = (hand for hand in self._showing(scene, challenge).hands if hand.is_cupful)
            rolls.note_roll(challenge, shown, now, may_reopen=True)
            return
        rolls.challenges.pop(scene.round, None)
        if last := rolls.challenges.get(scene.round - 1):
            found = (hand for hand in rolls.hands.values() if hand.was_found and last.open_at < self._began)
            rolls.note_roll(last, [*found, *rolls.roll_of(scene.round - 1)], now, may_reopen=False)

    def _showing(self, scene: Scene, challenge: Challenge) -> Showing:
        hands = self._rolls.hands_for(scene.round)
        hands = [hand for hand in hands if hand.until >= challenge.at or not self._roll_call.is_answer(hand)]
        # Loose dice that lay there when the camera began are spare ones, unless it began in the middle of a game.
        is_resumed = challenge.at < self._began + TUNING.look or scene.round > 1
        hands = [hand for hand in hands if not hand.was_found or is_resumed or hand.is_cupful]
        return showing_for(hands, challenge.at, len(scene.hands))

    def _uncounted_cups(self, challenge: Challenge, task: Watch) -> list[Hand]:
        """For counting cup by cup: the hands that have been shown since the challenge, and are not counted yet."""
        shown = [hand for hand in self._rolls.hands_for(task.scene.round) if hand.until >= challenge.at]
        shown = [hand for hand in shown if hand.is_cupful or hand.up > challenge.at - TUNING.look]
        cups = [hand for hand in shown if hand.was_stood_on]
        # A camera that sees only one cup has each brought into view in turn. If it has seen two stand at once, a cup
        # that comes down after the first was lifted holds the next roll.
        if any(hand.down < other.up < hand.up for hand in cups for other in cups):
            began = max(challenge.at, min(hand.up for hand in cups))
            shown = [hand for hand in shown if hand not in cups or hand.down < began]
        # A cup that is still held may be tipped for a peek.
        shown = [hand for hand in shown if hand.is_let_go or (hand.up > challenge.at and not hand.is_cupful)]
        return [hand for hand in shown if not any(die.seen.id in task.counted for die in hand.dice)]

    def _table(self, scene: Scene) -> Table:
        last, last_roll = self._rolls.challenges.get(scene.round - 1), self._rolls.roll_of(scene.round - 1)
        places = scene.places or (tuple(hand.pixel for hand in last_roll) if len(last_roll) >= len(scene.hands) else ())
        given_up = tuple(hand for hand in self._rolls.hands.values() if hand.is_let_go)
        began = min(last.cleared_at, self._now) + TUNING.stand if last else self._began + TUNING.lift
        return Table(scene, self._in_view, given_up, places, began, self._rolls.has_seen_cups, self._now)

    def _about_the_board(self, scene: Scene) -> Iterator[Report]:
        """Moves of the bet die while a reveal lies open are no bids. Those after it are held for the next round."""
        if self._has_board is not None and self._is_news(BoardSeen, self._has_board):
            yield BoardSeen(scene.game, scene.round, self._has_board)
        last, challenge = self._rolls.challenges.get(scene.round - 1), self._challenge
        until = self._showing(scene, challenge).began + TUNING.stand if challenge and self._moves else math.inf
        while self._moves and self._moves[0].at < until:
            move = self._moves.popleft()
            is_tidying = last and last.roll and move.at < last.cleared_at + TUNING.stand
            if self._has_board and not is_tidying:
                self._last_bid_at = self._last_bid_at if move.die.is_unmoved or move.die.was_found else move.at
                is_after_call = challenge is not None and move.at > challenge.at + TUNING.stand
                yield BetMoved(scene.game, scene.round, move.die, is_after_call)

    def _about_the_cups(self, scene: Scene) -> Iterator[Report]:
        """Says once that the cups have challenged, together with the bet die. It waits a little if that is hidden."""
        if not self._has_board:
            return
        hands, now = self._lifted_since_the_bid(scene), self._now
        state = lifting(hands, len(scene.hands), now)
        lay_open = sum(hand.seconds_open(now) >= TUNING.look for hand in hands)
        if self._last_bid_at is None and 2 * lay_open <= len(hands):
            state = Lifting.PEEKS  # before any bid, all the players may look at once, or one may pick up a spilled die
        if self._is_news(CupsHeld, state is not Lifting.PEEKS, usual=False):
            yield CupsHeld(scene.game, scene.round, state is not Lifting.PEEKS)
        if state is not Lifting.CHALLENGE:
            self._lifted = None
            self._said.pop(CupsUp, None)
            return
        shown = (
            hand for hand in hands if hand.until >= now - TUNING.lift or hand.is_let_go or hand.cup is CupState.EMPTY
        )
        first_up, bet = min(hand.up for hand in shown), self._bet
        self._lifted = self._lifted or (first_up, now)
        # The die confirms the bid only if it has been seen since the cups went up, and was not moved long after that.
        is_seen = (
            bet and bet.at < first_up + TUNING.stand and self._bet_seen_at[bet.die_id] >= first_up + TUNING.lift / 2
        )
        if (is_seen or now - self._lifted[1] >= TUNING.look) and self._is_news(CupsUp, True):
            yield CupsUp(scene.game, scene.round, bet.die if bet and is_seen else None)

    def _lifted_since_the_bid(self, scene: Scene) -> list[Hand]:
        """The likely hands of players that have come up since the last bid. One hand alone is left out."""
        since = max(self._challenged_at, (self._last_bid_at or -math.inf) - TUNING.lift)
        hands = [hand for hand in self._rolls.hands_for(scene.round) if not self._roll_call.is_answer(hand)]
        # A long peek may run on into the challenge. Where dice may be laid out, though, open dice say nothing.
        may_run_on = not scene.may_show and any(hand.up > since for hand in hands)

        def is_lifted(hand: Hand) -> bool:
            runs_on = may_run_on and hand.up > self._challenged_at and hand.is_open and hand.is_cupful
            return (hand.up > since or runs_on) and not (hand.was_found and scene.round == 1)

        lifted = [hand for hand in hands if is_lifted(hand)]
        are_several = sum(hand.until > self._now - TUNING.lull for hand in lifted) > 1
        return likely_hands(lifted, self._table(scene)) if are_several else []

    def _between_rounds(self, scene: Scene) -> Iterator[Report]:
        """Says when the last reveal has been cleared away, and how many dice then lie open while the cups are down."""
        last, now = self._rolls.challenges.get(scene.round - 1), self._now
        if last and last.is_cleared and now - last.open_at >= TUNING.verdict and self._is_news(CupsDown, last.at):
            yield CupsDown(scene.game, scene.round - 1)
        hands = self._rolls.hands_for(scene.round)
        has_cups_up = any(hand.is_open and hand.is_cupful and hand.was_stood_on for hand in hands)
        if has_cups_up or (last and last.roll and not last.is_cleared):
            self._lying_since = now
        lying = DiceLying(scene.game, scene.round, _lying(self._in_view))
        if now - max(self._lying_since, self._began) >= TUNING.look and self._is_news(DiceLying, lying):
            yield lying

    def _is_news(self, kind: type, content: object, usual: object = None) -> bool:
        """True if the last report of that kind said something else. It then counts as said."""
        is_news, self._said[kind] = self._said.get(kind, usual) != content, content
        return is_news


def _lying(dice: Iterable[TableDie]) -> int:
    return sum(not (die.is_faint or die.is_bet_die) for die in dice)
