"""Drawn sequences of frames, at twenty a second of a made-up clock."""

from dataclasses import replace
from functools import cache
from itertools import cycle

import cv2
import numpy as np
import pytest

from hardware.frames import small_grey
from tests.rig import table_of
from vision.reading import Problem, Question
from vision.synthetic.table import Cup, TableDie, draw_table
from vision.watching.open_dice import OpenDice, Round
from vision.watching.watcher import Watcher

SMALL = {"width": 800, "height": 500, "die_size": 30}
TABLE = table_of("123", "4*", **SMALL)
A, B = TABLE.dice[:3], TABLE.dice[3:]
LOST, OTHER_LOST, SHOWN = (TableDie("5", 400 + 250j),), (TableDie("2", 440 + 250j),), (TableDie("4", 400 + 420j),)
CUP_A, CUP_B = (Cup(TABLE.seat(seat, 2)) for seat in range(2))


@cache
def frame(dice=(), cups=()):
    return draw_table(replace(TABLE, dice=dice, cups=cups))


def with_hand(picture, x=400, y=250):
    return cv2.circle(picture.copy(), (x, y), 70, (120, 150, 210), -1)


class Evening:
    def __init__(self, reader, in_play=5, lost=0, may_show=False, before=None):
        self.now, self.readings = 0.0, []
        self.open_dice = OpenDice(Round(in_play, lost, may_show), before and before.open_dice)
        self.watcher = Watcher(reader, Question(expect=in_play), open_dice=self.open_dice)

    def bid(self, picture, seconds=0.5):
        for _ in range(round(seconds * 20)):
            self.now += 0.05
            self.watcher.survey(small_grey(picture), lambda: picture, self.now)
        return self

    def watch(self, pictures, capture=None):
        for picture in pictures:
            self.now += 0.05
            if seen := self.watcher.watch(small_grey(picture), capture or picture.copy, self.now):
                self.readings.append(seen[0])
        return self

    def reveal(self, picture):
        return self.watch([picture] * 6).readings[-1]


def test_a_count_follows_stillness_at_once(reader):
    assert not Evening(reader).watch([frame(A + B)] * 3).readings
    assert sorted(Evening(reader).reveal(frame(A + B)).faces) == sorted("1234*")


def test_a_flickering_lamp_is_no_movement(reader):
    bands = [(0.8 + 0.2 * np.sin(np.arange(500) / 60 + phase))[:, None, None] for phase in range(6)]
    assert Evening(reader).watch([(frame(A + B) * band).astype(np.uint8) for band in bands]).readings[0].sure


def test_a_fidgeting_hand_causes_no_endless_wait(reader):
    assert (
        Evening(reader)
        .watch([with_hand(frame(A + B), 400, 150 + step % 4 * 30) for step in range(30)])
        .readings[0]
        .sure
    )


def test_a_hand_that_rests_on_dice_gets_advice_and_no_count(reader):
    place = CUP_B.place
    evening = Evening(reader).watch([with_hand(frame(A + B), round(place.real), round(place.imag))] * 30)
    assert evening.readings and not any(reading.sure for reading in evening.readings)
    assert evening.reveal(frame(A + B)).sure


def test_a_slowly_lifted_cup_never_gives_a_wrong_count(reader):
    evening = Evening(reader)
    for step in range(0, 160, 5):
        evening.watch([frame(A + B, (Cup(CUP_B.place - step),))] * 5)
    assert not evening.readings[0].sure and evening.readings[-1].sure
    assert all(sorted(reading.faces) == sorted("1234*") for reading in evening.readings if reading.sure)


def test_two_frames_must_agree(reader):
    other = frame((replace(A[0], face="5"), *A[1:], *B))
    captures = iter([frame(A + B), other, other, other])
    evening = Evening(reader).watch([other] * 30, lambda: next(captures))
    assert [reading.problem for reading in evening.readings] == [Problem.UNCLEAR] * 2


def test_dice_that_still_roll_are_not_counted(reader):
    captures = cycle([frame(A + B), frame((replace(A[0], place=400 + 100j), *A[1:], *B))])
    assert not Evening(reader).watch([frame(A + B)] * 6, lambda: next(captures)).readings[0].sure


DOWN = (CUP_A, CUP_B)
LOST_DICE_STORIES = {
    "on the board all along": [frame(LOST, DOWN)],
    "put down late": [frame((), DOWN), frame(LOST, DOWN)],
    "under a resting hand": [frame(LOST, DOWN), with_hand(frame(LOST, DOWN))],
    "tidied to another place": [frame(OTHER_LOST, DOWN), frame(LOST, DOWN)],
    "one cup lifted early": [frame(LOST, DOWN), frame(LOST + A, (CUP_B,))],
    "one cup peeked under": [frame(LOST + A, (CUP_B,)), frame(LOST, DOWN)],
    "all cups lifted before Bluff": [frame(LOST, DOWN), frame(LOST + A + B)],
}


@pytest.mark.parametrize("story", LOST_DICE_STORIES)
def test_a_lost_die_is_left_out_and_never_stands_in_for_a_covered_one(reader, story):
    def reveal(picture):
        evening = Evening(reader, lost=1)
        for each in LOST_DICE_STORIES[story]:
            evening.bid(each)
        return evening.reveal(picture)

    reading = reveal(frame(LOST + A + B))
    assert reading.sure and sorted(reading.faces) == sorted("1234*")
    assert not reveal(frame(LOST + A + B[:1])).sure


def test_lost_dice_are_learnt_even_if_bluff_comes_before_any_still_picture(reader):
    evening = Evening(reader, lost=1).watch([frame(LOST, DOWN)] * 6)
    assert not evening.reveal(frame(LOST + A + B[:1])).sure and evening.reveal(frame(LOST + A + B)).sure


def test_after_a_restart_with_the_cups_up_it_asks(reader):
    assert Evening(reader, lost=1).reveal(frame(LOST + A + B[:1])).problem is Problem.MAYBE_OUT_OF_PLAY


def test_spare_dice_are_no_reveal_even_if_they_are_as_many_as_those_in_play(reader):
    evening = Evening(reader, in_play=2).bid(frame(LOST + OTHER_LOST, DOWN))
    assert not evening.reveal(frame(LOST + OTHER_LOST, DOWN)).sure
    assert sorted(evening.reveal(frame(LOST + OTHER_LOST + B)).faces) == ["*", "4"]


def test_the_last_reveal_is_not_taken_for_lost_dice(reader):
    last = table_of("555", "111", seed=5, **SMALL).dice
    first = Evening(reader, in_play=6)
    assert first.reveal(frame(last)).sure
    second = Evening(reader, lost=1, before=first).bid(frame(last), 20).bid(frame(last[:1], (CUP_B,)))
    assert not second.reveal(frame(last[:1] + B)).sure
    assert Evening(reader, lost=1, before=first).bid(frame(last)).reveal(frame(A + B)).sure


def test_a_round_that_had_to_be_counted_by_hand_does_not_spoil_the_next(reader):
    first = Evening(reader, in_play=6, lost=1)
    assert not first.reveal(frame(LOST + table_of("555", "111", seed=5, **SMALL).dice)).sure
    second = Evening(reader, lost=1, before=first).bid(frame(LOST, DOWN))
    assert second.open_dice.out_of_play() and second.reveal(frame(LOST + A + B)).sure


def test_a_shown_die_counts_where_that_is_certain_and_is_asked_about_otherwise(reader):
    def reveal(on_board):
        evening = Evening(reader, in_play=6, lost=1, may_show=True).bid(frame(on_board, DOWN))
        return evening.bid(frame(on_board + SHOWN, DOWN)).reveal(frame(on_board + SHOWN + A + B))

    assert reveal(LOST).sure
    asked = reveal(())
    assert (asked.problem, len(asked.dice), round(asked.where[1], -1)) == (Problem.MAYBE_OUT_OF_PLAY, 6, 420)


def test_a_marked_board_is_ignored(reader):
    watcher, picture = (
        Watcher(reader, Question(expect=5), ((0.4, 0.4), (0.6, 0.4), (0.6, 0.6), (0.4, 0.6))),
        frame(LOST + A + B),
    )
    assert [watcher.watch(small_grey(picture), picture.copy, now) for now in (0, 0.2)][1][0].sure
