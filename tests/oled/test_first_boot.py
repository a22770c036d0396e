"""The guide of the first boot, and aiming with no phone."""

import random
import shutil
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
import pytest

from companion.game import actions
from companion.game.evening import Phase
from companion.game.reports import SKETCH_SIZE, AimingAdvice
from companion.oled.buttons import Button, Press
from companion.oled.current import draw
from companion.oled.screens.aiming import AimingScreen
from companion.oled.screens.guide import ButtonResultScreen, ButtonTestScreen, ReadyScreen, WelcomeScreen
from companion.oled.screens.resume import ResumeScreen
from companion.oled.screens.setup import SetupScreen
from companion.rules.phrase import say
from companion.runtime.devices import real_devices
from companion.settings import Settings
from companion.status.faults import Notice
from tests.support.bare_referee import Table
from tests.support.first_boot import EACH_BUTTON, first_boot
from tests.support.mashing import has_a_way_out, random_happening, random_press
from tests.support.threaded_referee import table_of, until
from vision.synthetic.table import draw_table


def is_remembered(table):
    return table.view.preferences.has_seen_guide


def test_a_new_build_is_tested_and_aimed_once_and_from_the_top_if_it_was_cut_short(rig):
    assert real_devices(Settings(has_console=True)).guides_first_boot
    rig(guides_first_boot=True, camera=False).press("face next up down").stop()
    dice = table_of("1", "2", "3", "4")
    table = rig(guides_first_boot=True, picture=draw_table(dice))
    assert isinstance(table.screen, WelcomeScreen) and table.view.language == "de"
    table.press(f"next {EACH_BUTTON} next")
    aiming = until(lambda: table.screen.aiming.dice == 4 and table.screen.aiming)
    assert aiming.problems == ()
    pixels, scale = np.asarray(draw(table.screen, "en"))[12:], SKETCH_SIZE[1] / dice.height
    left = (SKETCH_SIZE[0] - round(dice.width * scale)) // 2
    for x, y in ((left + int(die.place.real * scale), int(die.place.imag * scale)) for die in dice.dice):
        assert pixels[y, x] and pixels[y - 2 : y + 3, x - 2 : x + 3].sum() == 9
    table.camera.show(
        draw_table(replace(dice, dice=(replace(dice.dice[0], place=dice.die_size + 300j), *dice.dice[1:])))
    )
    until(lambda: table.screen.aiming.problems == ("seat-out-of-view",))
    assert isinstance(table.press("next next").screen, SetupScreen)
    table.stop()
    assert isinstance(rig(guides_first_boot=True, camera=False).screen, SetupScreen)


def test_back_returns_to_aiming_that_was_left_by_a_slip():
    table = first_boot().press(f"next {EACH_BUTTON} next back")
    assert isinstance(table.screen, ReadyScreen) and isinstance(table.press("back").screen, AimingScreen)


def test_a_camera_that_is_moved_out_of_focus_while_aiming_focuses_again(rig, monkeypatch):
    monkeypatch.setattr("companion.runtime.camera_worker.REFOCUS_SECONDS", 0)
    sharp = draw_table(table_of("12", "34"))
    table, advice = rig(picture=sharp), []
    table.camera.settle = lambda: table.camera.show(sharp)
    table.referee.listeners.append(lambda event: isinstance(event, AimingAdvice) and advice.append(event.problems))
    table.do(actions.Aim(True))
    until(lambda: advice)
    table.camera.show(cv2.GaussianBlur(sharp, (0, 0), 4))
    until(lambda: ("blurred",) in advice and advice[-1] == ())
    assert advice[0] == ()


def test_a_game_in_progress_is_offered_in_place_of_the_guide(rig):
    rig(camera=False).start("Anna Ben").dial("Anna", "2x3").stop()
    table = rig(guides_first_boot=True, camera=False)
    assert isinstance(table.screen, ResumeScreen) and table.press("next").view.bid.bid.notation == "2x3"


def test_the_first_releases_log_gets_no_guide(rig, tmp_path):
    shutil.copytree(Path(__file__).parents[1] / "store/release-1", tmp_path / "state")
    assert isinstance(rig(guides_first_boot=True, camera=False).screen, ResumeScreen | SetupScreen)


@pytest.mark.parametrize("dead", EACH_BUTTON.split())
def test_a_dead_button_is_named_and_passed_and_the_guide_comes_again(dead):
    other = "bluff" if dead == "next" else "next"
    table = first_boot().press(other).press(EACH_BUTTON.replace(dead, f"{other} " * 3))
    assert table.screen.guide.unanswered == (Button(dead),)
    table.press("bluff back bluff" if dead == "next" else "next next next")
    assert isinstance(table.screen, SetupScreen) and not is_remembered(table)


@pytest.mark.parametrize("good", EACH_BUTTON.split())
def test_a_good_button_that_was_passed_over_by_mistake_is_asked_for_again(good):
    slips = f"{'bluff' if good == 'next' else 'next'} " * 3
    table = first_boot().press("next").press(EACH_BUTTON.replace(good, slips))
    assert table.screen.guide.asked is Button(good)
    assert isinstance(table.press(good).screen, ButtonResultScreen) and not table.screen.guide.unanswered
    assert is_remembered(table.press("next next next"))


def test_trying_one_button_after_another_passes_over_none():
    table = first_boot().press("next").press("down face next bluff back " * 2)
    assert table.screen.guide.asked is Button.UP and not table.press(EACH_BUTTON).screen.guide.unanswered


def test_swapped_buttons_do_not_answer_for_each_other():
    table = first_boot().press("next down down down up up up face next bluff back")
    assert table.press("down").screen.guide.unanswered == (Button.UP, Button.DOWN)


def test_pressing_everything_twice_fails_no_button_and_skips_no_screen():
    table, screens = first_boot(), []
    for name in f"next {EACH_BUTTON} next next next".split():
        screens.append(type(table.press(name).press(name, at_once=True).screen))
    assert screens == [*[ButtonTestScreen] * 6, ButtonResultScreen, AimingScreen, ReadyScreen, SetupScreen]
    assert is_remembered(table)


def test_holding_a_button_that_is_asked_for_counts_once():
    table = first_boot().press("next up")
    for _ in range(5):
        table.post(Press(Button.UP, "repeat"))
    table.press("down face next bluff hold")
    assert isinstance(table.screen, ButtonResultScreen) and not table.screen.guide.unanswered


def test_a_held_back_skips_it_for_good_and_a_phone_can_start_a_game_over_it():
    table = first_boot().press("next up hold")
    assert isinstance(table.screen, SetupScreen) and is_remembered(table)
    table = first_boot().press("next").do(actions.Proceed())
    assert table.view.phase is Phase.BIDDING and isinstance(table.do(actions.NewGame()).screen, SetupScreen)


def test_a_notice_leaves_it_where_it_was_and_no_camera_is_not_aimed():
    table = first_boot(has_camera=False).press("next up").post(Notice("power", say("refused"))).press("back")
    assert isinstance(table.press("down face next bluff back next").screen, ReadyScreen)
    assert str(table.press("hold").screen.title) == "Menu" and is_remembered(table)


def test_the_menu_tests_the_buttons_and_asks_before_aiming_forgets_the_seats():
    table = Table(start=False).press("hold").choose("Test the buttons").press(f"{EACH_BUTTON} next")
    assert isinstance(table.screen, SetupScreen)
    table.press("next").dial("Anna", "2x3").press("hold").choose("Aim the camera")
    table.post(AimingAdvice((), 0, None, (960, 720))).do(actions.PlacePlayer(1, 0.5, 0.5)).press("next")
    assert not table.press("hold").choose("Aim the camera").view.aiming
    assert table.choose("Yes, aim").view.aiming and table.press("next").shown == "Anna 2x3"


def test_whatever_happens_in_it_back_leads_out():
    for seed in range(60):
        chance, table = random.Random(seed), first_boot()
        for _ in range(seed):
            table.post(random_press(chance) if chance.random() < 0.8 else random_happening(chance, table.view))
            draw(table.screen, "de")
        assert has_a_way_out(table.state), seed
