"""A pattern in the cloth that looks like a 1."""

import cmath

import cv2
import numpy as np

from vision.geometry.bumps import Shift
from vision.reading import Die
from vision.track.cloth import SECONDS_APART, Cloth

AT, SIZE = 100 + 80j, 28


def table(flower_at=None, has_die=False):
    frame = np.full((200, 240, 3), (150, 190, 210), np.uint8)
    if flower_at:
        for petal in (flower_at + cmath.rect(11, turn * cmath.tau / 5) for turn in range(5)):
            cv2.circle(frame, (round(petal.real), round(petal.imag)), 6, (40, 40, 200), -1)
        cv2.circle(frame, (round(flower_at.real), round(flower_at.imag)), 3, (0, 0, 0), -1)
    if has_die:
        cv2.rectangle(frame, (86, 66), (114, 94), (40, 200, 230), -1)
        cv2.circle(frame, (100, 80), 3, (0, 0, 0), -1)
    return frame


def test_a_flower_of_the_first_frame_is_cloth_also_after_a_bump_and_a_die_on_it_is_not():
    cloth = Cloth(table(AT), 0)
    assert cloth.shows(table(AT), AT, SIZE) and not cloth.shows(table(AT, has_die=True), AT, SIZE)
    cloth.follow(Shift(offset=30 + 20j))
    assert cloth.shows(table(AT + 30 + 20j), AT + 30 + 20j, SIZE)


def test_a_flower_that_was_hidden_at_first_is_cloth_once_it_has_been_there_twice():
    cloth, answers = Cloth(table(), 0), []
    for picture in (1, 2):
        cloth.update(table(AT), [], picture * SECONDS_APART)
        answers.append(cloth.shows(table(AT), AT, SIZE))
    assert answers == [False, True]


def test_a_die_that_lies_where_a_hand_has_lain_for_long_is_not_cloth():
    cloth = Cloth(table(), 0)
    for picture in (1, 2):
        cloth.update(table(has_die=True), [Die("3", 100, 80, SIZE, 1)], picture * SECONDS_APART)
    assert not cloth.shows(table(has_die=True), AT, SIZE)
