"""The camera's part in teaching a board, and the taught board's file. For the camera's thread only."""

from contextlib import suppress
from pathlib import Path

from companion.game.camera_tasks import Teach
from companion.game.effects import BoardEffect, BoardJob, KeepBoard
from companion.game.reports import BoardPictured, BoardStored, DiceResting, FieldsCounted, RestingDie
from companion.inbox import Post
from companion.status.faults import Notice, mistake_in
from companion.store.board_file import FILE_NAME, BadBoard, forget_board, load_board, save_board
from vision.arrays import Image
from vision.board.board import Board
from vision.board.count_fields import count_fields
from vision.board.cut_out import cut_out
from vision.board.empty_picture import EmptyPicture, is_still
from vision.detect.reader import Reader
from vision.photo import encode_jpeg
from vision.reading import Question

UNFINISHED = "teaching"  # this file exists during a lesson, so that the next start can tell that one was broken off
PATIENCE_SECONDS = 5.0  # after this long the board's picture is taken even if something still moves
PHONE_SIDE = 2000


class BoardTeacher:
    def __init__(self, reader: Reader, folder: Path, post: Post) -> None:
        self.board: Board | None = None
        self._reader, self._folder, self._post = reader, folder, post
        self._lesson, self._began = 0, 0.0
        self._last_frame: Image | None = None
        self._empty: EmptyPicture | None = None
        self._for_phones: tuple[int, bytes] | None = None
        self._dice: tuple[RestingDie, ...] = ()
        self._counted_for: Teach | None = None
        self._has_file = self._may_hide_a_roll = False
        self._load()
        if self._clear_unfinished():
            self._post(BoardStored("interrupted", self._fields))

    def see(self, task: Teach, frame: Image, now: float) -> None:
        if task.lesson != self._lesson:
            self._drop_pictures()
            self._lesson, self._began, self._may_hide_a_roll = task.lesson, now, task.may_hide_a_roll
        if self._empty is None:
            self._take_picture(task, frame, now)
            return
        if task.corners and task is not self._counted_for:
            self._counted_for = task
            self._post(FieldsCounted(task, count_fields(self._empty.picture, task.corners, task.steps)))
        if frame.shape == self._empty.picture.shape:
            found = self._empty.resting_dice(frame, now, task.fields)
            dice = tuple(RestingDie(die.face, die.foot, die.size, die.colour) for die in found)
            if dice != self._dice:
                self._dice = dice
                self._post(DiceResting(task.lesson, dice))

    def picture(self, task: Teach) -> bytes | None:
        """The empty board as a JPEG, if phones may see it in that lesson. Any thread may call this."""
        held = self._for_phones
        return held[1] if held and held[0] == task.lesson else None

    def do(self, effect: BoardEffect) -> None:
        if effect is BoardJob.BEGIN:
            with suppress(OSError):
                (self._folder / UNFINISHED).touch()
            return
        if effect is BoardJob.LOAD:
            if not self._has_file:  # a restore never replaces a board
                self._load()
            return
        try:
            if isinstance(effect, KeepBoard):
                self._keep(effect)
            elif effect is BoardJob.FORGET:
                forget_board(self._folder)
                self.board, self._has_file = None, False
                self._post(BoardStored("forgotten", None))
        except OSError as error:
            self._post(BoardStored("failed", self._fields, error.strerror or str(error)))
        finally:
            self._drop_pictures()
            self._clear_unfinished()

    @property
    def _fields(self) -> int | None:
        return len(self.board.fields) if self.board else 0 if self._has_file else None

    def _load(self) -> None:
        try:
            (self._folder / FILE_NAME).lstat()
            self._has_file = True
            self.board = load_board(self._folder / FILE_NAME)
            self._post(BoardStored("found", self._fields))
        except OSError:
            pass  # none has been taught
        except BadBoard as error:
            self._post(BoardStored("unusable", 0, str(error)))
            self._post(Notice("board", mistake_in(FILE_NAME, str(error))))

    def _clear_unfinished(self) -> bool:
        """Removes the file that marks a lesson as unfinished. True if it was there."""
        try:
            (self._folder / UNFINISHED).unlink()
        except OSError:
            return False
        return True

    def _take_picture(self, task: Teach, frame: Image, now: float) -> None:
        earlier, self._last_frame = self._last_frame, frame
        if earlier is None or not (is_still(frame, earlier) or now - self._began > PATIENCE_SECONDS):
            return
        self._last_frame = None
        self._empty = EmptyPicture(self._reader, frame, Question("star" if task.dice == "star" else "pips"))
        self._for_phones = (task.lesson, encode_jpeg(frame, PHONE_SIDE)) if task.by_phone else None
        self._post(BoardPictured(task.lesson, frame.shape[1], frame.shape[0]))

    def _keep(self, keep: KeepBoard) -> None:
        assert self._empty  # a board can be kept only after its picture has been taken
        board = cut_out(self._empty.picture, dict(keep.fields), keep.bet_die, self._empty.dice, self._may_hide_a_roll)
        save_board(self._folder, board)
        self.board, self._has_file = board, True
        self._post(BoardStored("saved", self._fields))

    def _drop_pictures(self) -> None:
        self._empty = self._last_frame = self._for_phones = None
        self._dice = ()
