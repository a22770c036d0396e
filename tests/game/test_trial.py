"""Try my table, from the offer to the result."""

import copy
import json
import random

import pytest

from companion.game import actions
from companion.game.camera_tasks import Aiming
from companion.game.effects import LogEffect, Remember
from companion.game.evening import Phase
from companion.game.reports import AimingAdvice, CameraTurned
from companion.game.trial import TrialStage
from companion.web.presenting import Presenter
from tests.support.bare_referee import Table
from tests.support.film.watched import Watched
from tests.support.mashing import random_happening, random_press

GOOD, DARK = AimingAdvice((), 4, 30, (960, 720)), AimingAdvice(("too-dark",), 0, None, (960, 720))


def practising(table, advice=GOOD):
    table.do(actions.NewGame(), actions.TryTable(True), actions.Aim(True)).post(advice).do(actions.Practise())
    table.effects.clear()
    return table


def filmed_round(table, *hands):
    table.rolled(*hands).challenge("Anna", "1x2")
    table.filming.lift()
    assert table.watch(1.5).view.phase is Phase.VERDICT
    return table


@pytest.mark.parametrize(("advice", "is_ready"), [(GOOD, True), (DARK, False)])
def test_two_rounds_that_the_camera_counts_are_ready_if_the_picture_was_good_and_none_is_stored(advice, is_ready):
    table = practising(Watched("Anna=3 Ben=3"), advice)
    filmed_round(table, "234", "145").filming.pay(1)
    filmed_round(table.do(actions.Proceed()), "231", "55")
    assert table.view.trial.stage is TrialStage.PRACTISING, "the last verdict must be seen"
    trial = table.do(actions.Proceed()).view.trial
    assert (trial.stage, trial.is_ready, [each.has_counted for each in trial.rounds]) == (
        "over",
        is_ready,
        [True, True],
    )
    assert table.view.phase is Phase.SETUP
    assert not [each for each in table.effects if isinstance(each, LogEffect) and not isinstance(each, Remember)]


def test_rounds_that_players_counted_are_not_ready_and_say_what_the_referee_asked():
    table = practising(Table("Anna=3 Ben=3"))
    table.challenge("Anna", "1x2").see("12345", "crowded").do(actions.SetCount(1), actions.Proceed(), actions.Proceed())
    trial = table.challenge("Anna", "1x2").do(actions.EndTrial()).view.trial
    assert [(each.has_counted, str(each.trouble)) for each in trial.rounds] == [
        (False, "Move the dice apart"),
        (False, "None"),
    ]
    assert not trial.is_ready


@pytest.mark.parametrize("leave", [actions.Undo(), actions.NewGame(), actions.EndTrial(), actions.TryTable(False)])
def test_a_game_that_was_set_aside_for_a_trial_is_whole_afterwards_and_numbers_have_no_gap(leave):
    table = Table("Anna Ben").round("Anna", "1x2", "1234512345")
    record, nights = table.record, table.view.preferences.nights
    practising(table).do(leave)
    assert table.view.phase is Phase.SETUP
    table.do(actions.Undo())
    assert (table.record, table.view.trial, table.view.preferences.nights) == (record, None, nights)
    table.do(actions.NewGame(), actions.Proceed())
    assert list(table.stored) == [1, 2] and all(table.stored.values())


def test_a_practice_does_not_take_up_the_last_night_and_cannot_be_recorded():
    table = Table("Anna Ben").restarted()
    practising(table).dial("Anna", "1x2")
    assert table.view.is_night_over and table.tap(actions.RecordGame(True))


def test_the_check_looks_for_each_seat_and_for_a_board_only_if_one_is_used():
    table = Table("Anna Ben Cem", "perudo", "pips", start=False).do(actions.TryTable(True), actions.Aim(True))
    assert table.view.camera == Aiming("pips", 3, "perudo", is_veiled=False)
    table.do(actions.Aim(False), actions.ReadBoard(False), actions.Aim(True))
    assert table.view.camera == Aiming("pips", 3, None, is_veiled=False)
    trial = table.post(DARK).do(actions.EndTrial()).view.trial
    assert (trial.stage, trial.checked, table.view.aiming) == ("over", DARK, None)


def test_no_trial_begins_during_a_game_or_with_no_camera():
    assert "between games" in Table().tap(actions.TryTable(True))
    assert "no camera" in Table(start=False, has_camera=False).tap(actions.TryTable(True))


def test_a_turned_camera_costs_the_places_and_nothing_else():
    table = Table("Anna Ben").do(actions.Aim(True)).post(GOOD)
    table.do(actions.PlacePlayer(1, 0.2, 0.5), actions.PlacePlayer(2, 0.8, 0.5), actions.Aim(False)).dial("Anna", "2x3")
    assert len(table.view.seats.places) == 2
    assert not table.post(CameraTurned()).view.seats.places and table.shown == "Anna 2x3"


def test_whatever_happens_in_a_trial_no_stored_game_changes_and_every_screen_can_be_shown():
    steps = [actions.TryTable(True), actions.Aim(True), actions.Practise(), actions.Practise(), actions.EndTrial()]
    stages = set()
    for seed in range(6):
        chance, table = random.Random(seed), Table("Anna=2 Ben=2 Cem=1").round("Anna", "1x2", "12345")
        for _ in range(500):
            was_practice, stored = table.state.evening.games.is_practice, copy.deepcopy(table.stored)
            if chance.random() < (0.01 if was_practice else 0.5):
                table.tap(chance.choice([actions.NewGame(), *steps]))
            else:
                table.post(random_press(chance) if chance.random() < 0.5 else random_happening(chance, table.view))
            assert not was_practice or table.stored == stored
            assert json.dumps(Presenter("en").view(table.view)) and table.screen
            stages.add(table.view.trial and table.view.trial.stage)
    assert stages == {None, *TrialStage}
