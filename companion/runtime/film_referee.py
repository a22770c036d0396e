"""Referees a film. It drives the game and the tracker as the loop and the camera's thread do, by the film's clock."""

import itertools
from collections import deque
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace

from companion.game import actions
from companion.game.advice import BID_DOUBTS, NO_BID_SEEN
from companion.game.camera_choice import camera_task
from companion.game.camera_tasks import CameraTask, Survey, Watch
from companion.game.evening import Evening, Games, OpenGame, Phase, Stage, TableState
from companion.game.players.place_changes import with_places
from companion.game.players.roll_call import roll_call_player
from companion.game.preferences import Outline, Preferences
from companion.game.record.game_record import Record
from companion.game.record.steps import Reseated
from companion.game.report_handlers import take_in
from companion.game.reports import CupsUp, Report
from companion.game.round.questions import may_note_ones, open_question
from companion.game.round.reveal import current_reveal
from companion.game.transitions import perform
from companion.rules.bid import Bid
from companion.rules.events import PlaceBid, Reseat, Seat, SeatId
from companion.rules.names import name_key
from companion.rules.phrase import Phrase, Refused, say
from companion.rules.play import apply
from companion.runtime.table_watch import InView, TableWatch
from vision.arrays import Image
from vision.board.board import Board
from vision.detect.tops import TopReader
from vision.geometry.carrying import Carrying


@dataclass(frozen=True)
class Call:
    """One round's last bid, dialled and challenged at second `at`. At `until` the players stop waiting."""

    at: float
    until: float
    bidder: str
    bid: Bid
    exact_by: str | None = None
    line: int = 0  # of the file that it came from
    count: int | None = None  # as it stood at the table; it overrules the camera's
    seats: tuple[tuple[str, int], ...] = ()  # names and dice from the opener on, if they changed before this round
    dice: str | None = None  # another dice set
    by_cup: bool | None = None  # for this round only
    places: tuple[tuple[str, complex], ...] | None = None  # of the cups, if they were given before this round
    challenger: str | None = None
    ones_bid: bool | None = None  # earlier in the round, where that ends their being wild


class RefusedCall(ValueError):
    def __init__(self, call: Call, why: Phrase) -> None:
        super().__init__(f"line {call.line}: {why}")


@dataclass(frozen=True)
class Shown:
    """What the table is shown at the end of a round."""

    at: float
    record: Record  # with the verdict, or else with the open challenge
    question: Phrase | None
    before: Record  # as it was before the round's bids
    unchallenged: Record  # as it is if the players say that no round has ended
    accepted: Record | None  # as it is if the players say yes; None if there is no count to say yes to
    is_overruled: bool = False  # the call's own count is shown next, so this needs no answer
    by_call: bool = False  # this is the verdict on that count


Answer = Callable[[Shown], Record]  # gives the game as it goes on


class FilmReferee:
    def __init__(
        self,
        record: Record,
        answer: Answer,
        places: Mapping[SeatId, complex],
        by_cup: bool = False,
        board: Board | None = None,
    ) -> None:
        games = Games(Stage.PLAY, OpenGame(1, record), next_key=2, numbered_from=0)
        preferences = Preferences(record.setup, "en", by_cup=by_cup)
        self._evening = Evening(preferences, {}, games, table=TableState(places, knows_opener=True))
        self._answer, self._table = answer, TableWatch(TopReader())
        self._table.taught = board
        self._before, self._unchallenged, self._until = record, record, float("inf")
        self._by_cup = by_cup
        self._was_pressed = True  # the challenge of the last round
        self._call: Call | None = None
        self.has_found_board = self.has_ended_a_round = False
        self._viewed: tuple[Evening | None, CameraTask | None] = None, None
        self.unused_calls: deque[Call] = deque()

    @property
    def record(self) -> Record:
        return self._evening.record

    @property
    def evening(self) -> Evening:
        return self._evening

    @property
    def in_view(self) -> InView:
        return self._table.in_view

    def frame_rate(self) -> float:
        return self._table.frame_rate

    def play(self, frames: Iterable[tuple[float, Image]], calls: Iterable[Call], board: Outline = ()) -> None:
        """`board` is the marked one, in pixels. Raises `RefusedCall`, and whatever the frames and the answers raise."""
        waiting, now = self.unused_calls, 0.0
        waiting.extend(calls)
        self._do(actions.ReadBoard(bool(self._table.taught) or not waiting))
        start, has_begun, carrying = self._evening, False, Carrying()
        for now, frame in frames:
            has_begun |= self.has_ended_a_round or self.record.game.moves != start.game.moves
            if not has_begun and carrying.has_new_view(frame):  # the phone is still being put in its place
                self._table.forget()
                self._evening, self.has_found_board = start, False
            if board and not self._evening.preferences.board:
                self._do(actions.MarkBoard(tuple((x / frame.shape[1], y / frame.shape[0]) for x, y in board)))
            self._catch_up(waiting, now)
            if task := self._task():
                self._take_in(self._table.see(task, frame, now), now)
            if self._is_stuck():
                self._show(now)
        if self._evening.phase is Phase.REVEAL:
            self._show(now)

    def _is_stuck(self) -> bool:
        """True if the cups have challenged, and the round cannot be settled without the players."""
        if self._call or self._evening.phase is not Phase.REVEAL:
            return False
        reveal = current_reveal(self._evening)
        has_offer = reveal.offer is not None and reveal.seen == reveal.expected
        return reveal.due is None or reveal.by_hand or has_offer or self._table.is_reveal_over

    def _catch_up(self, waiting: deque[Call], now: float) -> None:
        """Whatever the players do before the frame of that time."""
        while True:
            next_at = waiting[0].at if waiting else float("inf")
            if self._call and (self._until < now or next_at <= now):
                self._show(min(self._until, next_at))
            elif next_at <= now:
                self._press(waiting.popleft())
            else:
                return

    def _press(self, call: Call) -> None:
        try:
            if self._is_late(call):
                return
            self._until, self._call = call.until, call
            self._go_on_from(self._before)  # a press wins over whatever the camera has read
            self._set_table(call)
            self._before = self._unchallenged = self.record
            self._do(PlaceBid(self._seat(call.bidder), call.bid))
            caller = call.exact_by or call.challenger
            self._do(actions.CallBluff(self._seat(caller) if caller else None, exact=bool(call.exact_by)))
            if call.ones_bid is not None and may_note_ones(self.record.game):
                self._do(actions.NoteOnes(call.ones_bid))
        except Refused as refusal:
            raise RefusedCall(call, refusal.why) from None
        if task := self._task():
            self._take_in(self._table.reports(task, call.at), call.at)

    def _is_late(self, call: Call) -> bool:
        """True if the cups have already settled the round that is meant, on that very bid."""
        verdict = self.record.game.verdict
        is_showing = self.record.verdict_showing and not self._was_pressed
        return bool(verdict and is_showing and verdict.bids[-1] == PlaceBid(self._seat(call.bidder), call.bid))

    def _go_on_from(self, record: Record) -> None:
        self._evening = self._evening.with_games(replace(self._evening.games, current=OpenGame(1, record)))

    def _set_table(self, call: Call) -> None:
        self._do(actions.CountByCup(self._by_cup if call.by_cup is None else call.by_cup))
        if call.dice:
            self._do(actions.ChooseDiceSet(call.dice))
        if call.seats:
            self._evening = replace(self._evening.taking(_reseated(self.record, call.seats)), effects=())
        if call.places is not None:
            places = {self._seat(name): place for name, place in call.places}
            self._evening = replace(with_places(self._evening, places), effects=())

    def _seat(self, name: str) -> SeatId:
        for seat in self.record.game.seats:
            if name_key(seat.name) == name_key(name):
                return seat.id
        players = tuple(seat.name for seat in self.record.game.seats)
        raise Refused(
            Phrase("{name} is not at the table; the players are {all}", (("name", name[:30]), ("all", players)))
        )

    def _task(self) -> Survey | Watch | None:
        if self._viewed[0] is not self._evening:
            self._viewed = self._evening, camera_task(self._evening)
        task = self._viewed[1]
        return task if isinstance(task, Survey | Watch) else None

    def _do(self, action: actions.Action) -> None:
        self._evening = replace(perform(self._evening, action), effects=())

    def _take_in(self, reports: Iterable[Report], now: float) -> None:
        for report in reports:
            before, was_open = self.record, self._evening.phase is Phase.REVEAL
            self._evening = replace(take_in(self._evening, report), effects=())
            if roll_call_player(self._evening):  # nobody in a film can see who is named
                self._do(actions.SkipRollCall())
            self.has_found_board |= bool(self._evening.board.is_found)
            if isinstance(report, CupsUp) and self.record.bid_doubt == NO_BID_SEEN:
                self._do(actions.CallBluff())  # the OLED's question is for the same answer as any other
            if self.record.call and not was_open:
                self._unchallenged = before
            if was_open and self._evening.phase is Phase.VERDICT:
                self._show(now)
            elif isinstance(report, CupsUp) and self.record.call and (task := self._task()):
                self._take_in(self._table.reports(task, now), now)  # as the camera's thread does on a new task

    def _show(self, now: float) -> None:
        evening, question = self._evening, None
        if evening.phase is Phase.REVEAL:
            doubt = BID_DOUBTS.get(evening.record.bid_doubt or "")
            asked = open_question(evening.record)
            question = current_reveal(evening).advice or doubt or (asked and asked.title) or say("Count the dice")
        shown = Shown(now, evening.record, question, self._before, self._unchallenged, _accepted(evening))
        if self._call and (counted := _on_own_count(evening, shown, self._call)):
            self._answer(replace(shown, is_overruled=True))
            shown = replace(shown, record=counted, question=None, accepted=counted, by_call=True)
        self.has_ended_a_round = True
        record = self._answer(shown)
        self._go_on_from(record)
        self._before = self._before if record is shown.unchallenged else record
        self._until, self._call, self._was_pressed = float("inf"), None, self._call is not None
        if task := self._task():  # so that the tracker knows that this round is over before the next is challenged
            self._take_in(self._table.reports(task, now), now)


def _reseated(record: Record, players: Iterable[tuple[str, int]]) -> Reseated:
    """Raises `Refused`. Whoever is not named has left, and their dice may still lie on the table."""
    ids = {name_key(name): player for player, name in record.names.items()}
    newcomers = itertools.count(max(record.names) + 1)
    seats = tuple(Seat(ids.get(name_key(name)) or next(newcomers), name, dice) for name, dice in players)
    apply(record.game, Reseat(seats, seats[0].id, is_correction=True))  # a mended round may have taken a win back
    return Reseated(seats, seats[0].id, frozenset(record.names.keys() - {seat.id for seat in seats}))


def _on_own_count(evening: Evening, shown: Shown, call: Call) -> Record | None:
    """The game after the verdict on the call's own count, unless it has none or the camera has given that verdict."""
    if call.count is None:
        return None
    if shown.accepted and shown.accepted.game.verdict and shown.accepted.game.verdict.count == call.count:
        return shown.accepted if shown.question else None
    try:
        reopened = evening if shown.question else perform(evening, actions.Undo())
        return _accepted(perform(reopened, actions.SetCount(call.count)))
    except Refused as refusal:
        raise RefusedCall(call, refusal.why) from None


def _accepted(evening: Evening) -> Record | None:
    """The game after the players have pressed Next until the verdict is given, if that leads to one."""
    try:
        if evening.record.bid_doubt and (last := evening.game.last_bid):
            evening = perform(evening, actions.ConfirmBid(last.player, last.bid))
        while evening.phase is Phase.REVEAL:
            evening = perform(evening, actions.Answer(0) if open_question(evening.record) else actions.Proceed())
    except Refused:
        return None
    return evening.record
