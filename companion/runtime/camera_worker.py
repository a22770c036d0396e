"""Does one camera task at a time, and turns the reader's answers into the game's messages."""

import os
import threading
from dataclasses import replace
from statistics import median

import cv2

from companion.game.camera_tasks import Aiming, CameraTask, Rest, Scene, Survey, Watch
from companion.game.inputs import AimingAdvice, DiceSeen, Post, Source
from companion.game.tally import SeenDie, Sighting
from companion.store.photos import PhotoStore
from hardware.frames import Camera
from vision.arrays import Image
from vision.detect.conditions import poor_conditions
from vision.detect.pyramid import Pyramid
from vision.detect.reader import Reader
from vision.photo import decode_photo, encode_jpeg
from vision.reading import Die, Problem, Question, Reading
from vision.watching.open_dice import OpenDice, Round
from vision.watching.watcher import Watcher

WATCH_PAUSE, SURVEY_PAUSE, AIMING_PAUSE = 0.03, 0.1, 0.3
LONGEST_UPLOAD_SIDE, AIMING_SIDE = 2600, 960
ROUNDS_KEPT = 3  # Back can return to an earlier one


def _question(dice: str, expect: int | None = None, bet_die: bool = True) -> Question:
    return Question("star" if dice == "star" else "pips", expect, bet_die)


class CameraWorker:
    def __init__(self, post: Post, photos: PhotoStore) -> None:
        cv2.setNumThreads(max(1, (os.cpu_count() or 1) - 1))  # one core stays free for the buttons
        self._post, self._photos = post, photos
        self._reader, self._reader_in_use = Reader(), threading.Lock()
        self._rounds: dict[Scene, OpenDice] = {}
        self._watcher: Watcher | None = None
        self._current: tuple[CameraTask, Camera, bool] | None = None
        self._focused_for: object = None
        self._last_posted: object = None
        self._aiming: tuple[CameraTask, bytes] | None = None

    def work(self, task: CameraTask, camera: Camera, is_photo: bool, now: float) -> float | None:
        """One small piece of the task. Gives the seconds until the next, or None if there is no more to do."""
        if (task, camera, is_photo) != self._current:
            self._begin(task, camera, is_photo)
        if isinstance(task, Rest):
            return None
        if isinstance(task, Aiming):
            self._aim(task, camera.capture())
            return AIMING_PAUSE
        assert self._watcher
        preview = camera.preview()
        with self._reader_in_use:
            if isinstance(task, Survey):
                self._watcher.survey(preview, camera.capture, now)
                return SURVEY_PAUSE
            seen = self._watcher.watch(preview, camera.capture, now)
        if seen:
            self._post_if_new(task, *seen)
            if seen[0].problem == Problem.BLURRED:
                self._focus(camera, task)
        return WATCH_PAUSE

    def try_reading(self, camera: Camera) -> None:
        """Raises whatever is still wrong with the camera or the reader."""
        frame = camera.capture()
        with self._reader_in_use:
            self._reader.read(frame, Question())

    def aiming_picture(self, task: CameraTask) -> bytes | None:
        aiming = self._aiming
        return aiming[1] if aiming and aiming[0] is task else None

    def read_upload(self, task: Watch, data: bytes) -> None:
        frame = decode_photo(data, LONGEST_UPLOAD_SIDE)
        question = _question(task.scene.dice, task.expect, task.scene.bet_die)
        with self._reader_in_use:
            reading = self._reader.read(frame, question)
        self._post(DiceSeen(task.request, self._sighting(task, reading, frame), Source.PHONE))

    def _begin(self, task: CameraTask, camera: Camera, is_photo: bool) -> None:
        self._last_posted = self._aiming = None
        if isinstance(task, Survey | Watch):
            scene, expect = task.scene, task.expect if isinstance(task, Watch) else None
            size = self._watcher.size_hint if self._watcher else None
            question = replace(_question(scene.dice, expect, scene.bet_die), size_hint=size)
            sees_no_cups = is_photo or (isinstance(task, Watch) and task.by_cup)
            self._watcher = Watcher(
                self._reader, question, scene.board, None if sees_no_cups else self._open_dice(scene, question)
            )
            if isinstance(task, Survey):
                self._focus(camera, scene.game)
        elif isinstance(task, Aiming):
            camera.settle()
            self._focused_for = None
        elif not task.soon_needed:
            camera.rest()
        self._current = task, camera, is_photo

    def _focus(self, camera: Camera, occasion: object) -> None:
        """Finds exposure and focus, but only once for each occasion, since it takes a second or two."""
        if occasion != self._focused_for:
            camera.settle()
            self._focused_for = occasion

    def _open_dice(self, scene: Scene, question: Question) -> OpenDice:
        """What is known of the dice that lay open in this round."""
        facts = Round(scene.in_play, scene.lost, scene.may_show, question.has_bet_die, bool(scene.board))
        kept = {(each.game, each.round): each for each in self._rounds}
        same, before = (kept.get((scene.game, scene.round - back)) for back in (0, 1))
        if same and same.board == scene.board:
            dice = self._rounds.pop(same)
            dice.facts = facts
        else:
            dice = OpenDice(facts, self._rounds[before] if before else None)
        self._rounds = dict([*self._rounds.items(), (scene, dice)][-ROUNDS_KEPT:])
        return dice

    def _post_if_new(self, task: Watch, reading: Reading, frame: Image) -> None:
        """Skips a doubtful reading that is like the last, so that the page holds still while somebody corrects it."""
        gist = reading.problem, sorted(reading.faces), sum(bool(die.doubt) for die in reading.dice)
        if reading.sure or gist != self._last_posted:
            self._last_posted = gist
            self._post(DiceSeen(task.request, self._sighting(task, reading, frame)))

    def _sighting(self, task: Watch, reading: Reading, frame: Image) -> Sighting:
        def seen(die: Die) -> SeenDie:
            return SeenDie(die.face, round(die.x), round(die.y), round(die.size), round(die.confidence, 3), die.doubt)

        dice, left_out = tuple(map(seen, reading.dice)), tuple(map(seen, reading.left_out + reading.faint))
        photo = self._photos.hold(task.scene.game, encode_jpeg(frame, quality=82))
        return Sighting(dice, reading.width, reading.height, left_out, photo, reading.problem, reading.where)

    def _aim(self, task: Aiming, frame: Image) -> None:
        with self._reader_in_use:
            reading = self._reader.read(frame, _question(task.dice))
        self._aiming = task, encode_jpeg(frame, AIMING_SIDE, 70)
        dice = reading.dice + reading.left_out
        size = round(median(die.size for die in dice)) if dice else None
        advice = AimingAdvice(poor_conditions(Pyramid(frame), dice), len(dice), size)
        if advice != self._last_posted:
            self._last_posted = advice
            self._post(advice)
