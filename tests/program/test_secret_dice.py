"""No picture, sketch or advice tells of a roll that may be hidden, however the referee is led to look at it."""

import io
import zipfile
from dataclasses import replace
from urllib.parse import urlsplit

import cv2
import numpy as np
import pytest

from companion.game.actions import (
    Aim,
    CountByCup,
    EndTrial,
    Leave,
    NewGame,
    Practise,
    Proceed,
    PutAway,
    SetCount,
    TakeBoardPicture,
    TeachBoard,
    TryTable,
    Undo,
)
from companion.game.camera_tasks import Aiming
from companion.game.evening import Phase
from companion.game.reports import DiceSeen
from companion.runtime.aiming import Aimer
from tests.page.test_routes import ask
from tests.support.bare_referee import Table, sighting
from tests.support.film.sensor_noise import with_noise
from tests.support.film.watched import Watched, shared_top_reader
from tests.support.threaded_referee import table_of, until
from vision.board.cut_out import cut_out
from vision.checkup.table_check import TableCheck
from vision.reading import Question
from vision.synthetic.boards import drawn_board
from vision.synthetic.table import Cup, TableDie, draw_table
from vision.track.tracker import Tracker
from vision.veil import veiled

SMALL = {"width": 800, "height": 600, "die_size": 24}


def rolled(faces, **more):
    """Two open hands. The dice lie in the same places whatever their faces."""
    return draw_table(table_of(faces, faces[::-1], **SMALL | more))


def by_hand(table, bid="1x3"):
    return table.challenge("Anna", bid).do(SetCount(0), Proceed())


def by_camera(table, marks="12"):
    seen = sighting(marks)
    seen = replace(seen, dice=tuple(replace(die, id=number) for number, die in enumerate(seen.dice, 1)))
    return table.challenge("Anna", "1x3").post(DiceSeen(table.view.wanted_picture.request, seen))


def duel():
    return Table("Anna=1 Ben=1")


DETOURS = {
    "bidding": duel,
    "a stray Bluff": lambda: duel().challenge("Anna", "1x3"),
    "rolling again at the verdict": lambda: by_camera(Table("Anna=2 Ben=1"), "124"),
    "rolling for the rematch": lambda: by_camera(duel()).do(Proceed()),
    "on offer after a restart": lambda: duel().dial("Anna", "1x3").restarted(),
    "the set-up": lambda: duel().do(NewGame()),
    "the set-up after a restart": lambda: duel().dial("Anna", "1x3").restarted().do(NewGame()),
    "a trial": lambda: duel().do(NewGame(), TryTable(True)),
    "leaving": lambda: duel().do(Leave(2, keeps_seat=True), NewGame()),
    "a made-up win": lambda: by_hand(duel()).do(Proceed(), NewGame()),
    "a win by a phone's photo": lambda: duel().round("Anna", "1x3", "12").do(NewGame()),
    "leaving after a true verdict": lambda: by_camera(Table("Anna=2 Ben=1"), "124").do(Leave(2, True), NewGame()),
    "undoing the start": lambda: duel().do(Undo()),
    "a start after a true win, undone": lambda: by_camera(duel()).do(Proceed(), NewGame(), Proceed(), Undo()),
    "a win from before a restart, made up anew": lambda: (
        by_hand(duel()).do(Proceed()).restarted().do(Undo(), Undo(), Undo(), Proceed(), Proceed(), NewGame())
    ),
    "another game, undone": lambda: duel().do(NewGame(), Proceed(), Undo()),
}


@pytest.mark.parametrize("detour", DETOURS)
def test_no_detour_leads_to_a_sharp_picture(detour):
    table = DETOURS[detour]()
    assert table.view.may_hide_a_roll and table.do(Aim(True)).view.camera.is_veiled
    task = table.do(Aim(False), TeachBoard(by_phone=True), TakeBoardPicture()).view.camera
    assert task.may_hide_a_roll and not task.by_phone


def test_the_picture_is_sharp_before_the_first_game_and_after_one_that_the_camera_saw_to_its_end():
    for table in (Table(start=False), by_camera(duel()).do(Proceed(), NewGame())):
        assert not table.do(Aim(True)).view.camera.is_veiled and not table.view.games_with_secrets - {0}
        assert table.do(Aim(False), TeachBoard(by_phone=True)).view.teaching.lesson.by_phone


@pytest.mark.parametrize("detour", DETOURS)
def test_putting_a_game_away_frees_the_pictures_and_leaves_no_way_back(detour):
    table = DETOURS[detour]()
    is_in_play = table.view.phase not in (Phase.SETUP, Phase.RESUME) and not table.game.is_over
    assert bool(table.tap(PutAway())) == is_in_play == table.view.may_hide_a_roll
    if not is_in_play:
        assert table.tap(Undo()) and not table.view.games_with_secrets


def test_a_game_that_ended_on_an_earlier_evening_hides_nothing():
    view = by_hand(duel()).do(Proceed()).restarted().view
    assert not (view.may_hide_a_roll or view.games_with_secrets)


def test_the_buttons_offer_to_put_an_abandoned_game_away_for_aiming():
    for answer, is_veiled in (("No, aim by cups", True), ("Yes, aim by dice", False)):
        assert duel().do(NewGame()).press("hold").choose("Aim the camera", answer).view.camera.is_veiled == is_veiled


def test_a_film_is_secret_until_the_camera_has_counted_a_later_roll():
    def secret(table):
        return table.view.games_with_secrets - {0}

    table = by_hand(duel()).do(Proceed())
    assert table.view.phase is Phase.WON and secret(table) == {1}
    assert secret(by_hand(table.do(NewGame(), Proceed()))) == {1, 2}
    assert secret(table.do(NewGame(), Proceed())) == {1, 2, 3}  # an undo leads to game 2, whose roll may end film 1
    assert secret(by_camera(table)) == set()


@pytest.mark.parametrize("look", [{}, {"surface": "wood", "die_size": 14}], ids=str)
def test_faces_change_the_picture_less_than_the_cameras_noise_does_also_in_the_mean_of_frames(look):
    def faces_against_noise(show):
        def mean(faces, seed):
            noisy = with_noise(enumerate([rolled(faces, **look)] * 3), 4, seed)
            return np.mean([show(frame) for _, frame in noisy], axis=0)

        ones = mean("11111", 0)
        return np.square(ones - mean("55555", 0)).sum() / np.square(ones - mean("11111", 1)).sum()

    assert faces_against_noise(veiled) < 0.5
    assert faces_against_noise(lambda frame: cv2.resize(frame, (32, 24), interpolation=cv2.INTER_AREA)) > 1


def test_cups_can_be_seen_in_the_veiled_picture():
    bare, with_cup = (veiled(rolled("", cups=cups, die_size=12)) for cups in ((), (Cup(400 + 300j),)))
    ys, xs = np.nonzero(cv2.absdiff(bare, with_cup).max(axis=2) > 40)
    assert abs(complex(xs.mean(), ys.mean()) * 800 / 256 - (400 + 300j)) < 10


def test_the_advice_and_the_sketch_tell_of_no_die():
    def advice(faces, is_veiled):
        aimer = Aimer(shared_top_reader())
        return [aimer.see(Aiming("star", is_veiled=is_veiled), rolled(faces), now, ())[1] for now in range(2)][-1]

    assert advice("12345", False).dice == 10
    told = advice("12345", True)
    assert (told.dice, told.die_pixels, told.hands, told.marks) == (0, None, (), ())
    assert told == advice("5*5*5", True)


def test_the_server_gives_no_face_in_a_game_or_in_a_trial_beside_one(rig, reader):
    def faces(jpeg):
        picture = cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR)
        return len(reader.read(cv2.resize(picture, (800, 600)), Question()).dice)

    def live():
        return until(lambda: (answer := ask(table, "/aiming.jpg"))[0] == 200 and answer[1])

    table = rig(page=True, picture=rolled("12345")).do(Aim(True))
    assert faces(live()) == 10
    table.do(Aim(False)).start("Anna Ben").do(Aim(True))
    assert faces(live()) == 0
    table.do(Aim(False), NewGame(), TryTable(True), Aim(True))
    assert faces(live()) == 0
    until(lambda: table.view.aiming.frame_size)
    table.do(Practise())
    until(lambda: list(table.folder.rglob("*.mkv")))
    table.do(EndTrial())
    assert faces(ask(table, "/trial.jpg")[1]) == 0 and ask(table, "/host/trial.zip")[0] == 403
    _, packed = ask(table, "/host/trial.zip", secret=urlsplit(table.referee.page.host_address).path.rstrip("/"))
    with zipfile.ZipFile(io.BytesIO(packed)) as archive:
        assert faces(archive.read("check.jpg")) == 0 and not any("film" in name for name in archive.namelist())


def test_a_board_that_is_taught_in_a_game_is_stored_without_the_dice_beside_it_and_is_found_again():
    table = table_of(board=True, **SMALL)
    fields = {name: table.field_place(name) for name in drawn_board().fields}
    beside = [replace(table, dice=(TableDie(face, fields["4"] - 34j),)) for face in "15"]
    one, other = (cut_out(draw_table(each), fields, (0, 1, 1), (), may_hide_a_roll=True) for each in beside)
    assert np.array_equal(one.picture, other.picture)
    turned = draw_table(replace(table, board_turn=0.6, surface="wood"))
    assert TableCheck(shared_top_reader()).see(turned, 0, [one], 0, "star").board


@pytest.mark.parametrize("by_cup", [False, True])
def test_a_peek_at_a_stray_bluff_is_in_no_photo_even_if_the_tracker_overlooks_it(by_cup, reader, monkeypatch):
    picture = Tracker.picture
    monkeypatch.setattr(Tracker, "picture", lambda self, hands, is_live, _: picture(self, hands, is_live, ()))
    table = Watched("Anna=3 Ben=3 Cem=1 Dora=1", fps=3).rolled("123", "555", "4", "4").challenge("Anna", "2x4")
    table.do(CountByCup(by_cup)).filming.peek(1, seconds=1)
    assert not any(seen.hands or seen.left_out for seen in table.watch().told)
    table.filming.lift(0).peek(1, seconds=1)
    table.watch(0, lambda *_: setattr(table._camera, "_told", None))  # a restless picture: each frame gives a photo
    read = [reader.read(each, Question()).faces for each in table.pictures[::2]]
    assert {face for faces in read for face in faces} == set("123")
