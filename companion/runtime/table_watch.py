"""Runs the tracker for the game's camera tasks, and turns what it finds into the game's reports.

It has no camera and no clock, so a live table and a film go through the same code.
"""

import math
from collections.abc import Callable, Iterable
from dataclasses import replace

from companion.game.camera_tasks import Scene, Survey, Watch
from companion.game.inputs import (
    CalledCupsDown,
    CupLifted,
    CupsDown,
    CupUnclear,
    DiceLying,
    Report,
    TableInUse,
    TableSeen,
)
from companion.game.tally import SeenDie
from companion.runtime.board_watch import BoardWatch
from vision.arrays import Image
from vision.board.board import Board
from vision.board.printed import printed_board
from vision.detect.reader import Reader
from vision.reading import Die, Question
from vision.track.reveal import Reveal
from vision.track.roll_call import Lift
from vision.track.tracker import Tracker

FRAMES_A_SECOND = 6  # more would only cost time
VERDICT_SECONDS = 5.0  # a verdict stays for so long, however soon the cups go down
KEEP_AWAKE_SECONDS = 20.0

HoldPhoto = Callable[[int, Image], str]  # takes the game's number and the picture, and gives the photo's name


def question_for(scene: Scene, width: int = 0, height: int = 0) -> Question:
    """What the reader is told about that table. Given a frame's size, it leaves out the marked board."""
    board = tuple((x * width, y * height) for x, y in scene.board)
    ignore = (board,) if board and width else ()
    question = Question("star" if scene.dice == "star" else "pips", bet_die=scene.bet_die, ignore=ignore)
    return replace(question, double_dice=scene.double_dice)


def seen_dice(dice: Iterable[Die]) -> tuple[SeenDie, ...]:
    def seen(die: Die) -> SeenDie:
        place = round(die.x), round(die.y), round(die.size)
        return SeenDie(die.face, *place, round(die.confidence, 3), die.doubt, id=die.id, tint=die.tint)

    return tuple(map(seen, dice))


class TableWatch:
    def __init__(self, reader: Reader, hold_photo: HoldPhoto | None = None) -> None:
        self.taught: Board | None = None
        self._reader, self._hold_photo = reader, hold_photo
        self._tracker: Tracker | None = None
        self._board: BoardWatch
        self._set_up_for: object = None
        self._challenged_at = self._in_use_at = -math.inf
        self._has_called_cups = False
        self._said: dict[type, object] = {}

    def forget(self) -> None:
        """Starts afresh with the next frame, because the table has not been followed for a while."""
        self._set_up_for = None

    def see(self, task: Survey | Watch, frame: Image, now: float) -> list[Report]:
        question = question_for(task.scene, frame.shape[1], frame.shape[0])
        boards = self._boards(task.scene)
        set_up = task.scene.game_key, frame.shape, replace(question, dice="star", double_dice=0)
        if self._tracker is None or set_up != self._set_up_for:
            self._tracker, self._set_up_for = Tracker(self._reader, question), set_up
            self._board = BoardWatch(self._tracker)
        self._tracker.look_for(boards)
        self._tracker.ask(question, task.scene.may_show)
        self._tell(self._tracker, task, now)
        self._tracker.see(frame, now)
        return [*self._roll_call(self._tracker, task), *self.reports(task, now)]

    def reports(self, task: Survey | Watch, now: float) -> list[Report]:
        """What is new for that task, by the frames so far."""
        tracker, scene = self._tracker, task.scene
        if tracker is None:
            return []
        self._tell(tracker, task, now)
        reports = self._board.reports(scene, isinstance(task, Watch) or task.is_challenged, now)
        if tracker.last_activity > self._in_use_at + KEEP_AWAKE_SECONDS:
            self._in_use_at = tracker.last_activity
            reports.append(TableInUse())
        if isinstance(task, Watch):
            if task.by_cup:
                reveal = tracker.next_hand(task.counted, task.expect)
            else:
                reveal = tracker.reveal(task.expect, scene.may_show)
            reveal = reveal.with_tints(task.double_dice)
            if self._is_news(TableSeen, (task.request, _gist(reveal))):
                reports.append(self._table_seen(task, reveal))
        elif not task.is_challenged:
            is_read = now - self._challenged_at >= VERDICT_SECONDS
            if tracker.is_cleared and is_read and self._is_news(CupsDown, self._challenged_at):
                reports.append(CupsDown(scene.game, scene.round - 1))
            dice = tracker.lying_dice()
            if dice is not None and self._is_news(DiceLying, lying := DiceLying(scene.game, scene.round, dice)):
                reports.append(lying)
        return reports

    def _roll_call(self, tracker: Tracker, task: Survey | Watch) -> list[Report]:
        if isinstance(task, Watch) or task.is_challenged:
            return []
        if (wanted := task.cup_wanted) is None:
            tracker.roll_call.end()
            is_news = self._has_called_cups and tracker.roll_call.are_cups_down
            self._has_called_cups &= not is_news
            return [CalledCupsDown()] if is_news else []
        answer = tracker.roll_call.answer(wanted, wanted.dice)
        if isinstance(answer, Lift):
            self._has_called_cups = True
            return [CupLifted(wanted.player, round(answer.place.real), round(answer.place.imag), round(answer.reach))]
        return [CupUnclear(wanted.player, answer)] if self._is_news(CupUnclear, answer) and answer else []

    @property
    def is_reveal_over(self) -> bool:
        """True once the table has gone on from the challenged roll, so that no more of it will be seen."""
        return self._tracker is not None and self._tracker.is_reveal_over

    def _boards(self, scene: Scene) -> tuple[Board, ...]:
        if scene.boards_of is None:
            return ()
        return (*filter(None, [self.taught]), printed_board(scene.boards_of))

    def _tell(self, tracker: Tracker, task: Survey | Watch, now: float) -> None:
        if isinstance(task, Watch) or task.is_challenged:
            tracker.challenge(task.scene.round, now)
            self._challenged_at = now
        else:
            tracker.bid_in(task.scene.round)

    def _is_news(self, kind: type, gist: object) -> bool:
        is_news, self._said[kind] = self._said.get(kind) != gist, gist
        return is_news

    def _table_seen(self, task: Watch, reveal: Reveal) -> TableSeen:
        picture = reveal.picture() if self._hold_photo else None
        return TableSeen(
            request=task.request,
            width=reveal.width,
            height=reveal.height,
            hands=tuple(map(seen_dice, reveal.hands)),
            put_down=tuple(map(seen_dice, reveal.put_down)),
            laid_out=seen_dice(reveal.laid_out),
            was_rerolled=reveal.was_rerolled,
            lying=seen_dice(reveal.lying),
            bet_die=seen_dice([reveal.bet_die] if reveal.bet_die else []),
            is_old=reveal.is_old,
            is_overtaken=reveal.is_overtaken,
            has_seen_cups=reveal.has_seen_cups,
            has_early_hand=reveal.has_early_hand,
            conditions=reveal.conditions,
            photo=self._hold_photo(task.scene.game, picture) if self._hold_photo and picture is not None else None,
        )


def _gist(reveal: Reveal) -> object:
    """Equal for two reveals that would be judged alike, so that the page holds still while somebody corrects it."""
    dice = (*reveal.hands, *reveal.put_down, reveal.laid_out)
    groups = [sorted((die.id, die.face, bool(die.doubt), die.tint) for die in each) for each in dice]
    lying = len(reveal.lying) if reveal.put_down or reveal.laid_out or not reveal.hands else None
    return (
        groups,
        len(reveal.hands),
        lying,
        reveal.was_rerolled,
        reveal.is_old,
        reveal.is_overtaken,
        reveal.has_early_hand,
        reveal.conditions,
    )
