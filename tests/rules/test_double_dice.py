from fractions import Fraction
from itertools import product

import pytest
from click.testing import CliRunner

from companion.api import Game, Refused, bid_odds
from companion.commands.referee import command


def challenged(bid="3x4", options=("double-die",), dice="star"):
    game = Game({"Anna": 2, "Ben": 2}, options=options, dice=dice)
    game.bid("Anna", bid)
    game.challenge("Ben")
    return game


@pytest.mark.parametrize(
    ("bid", "dice", "faces", "count"),
    [
        ("3x4", "star", "4d 4 *d *", 6),
        ("3x4", "star", "3d 4 2 *", 2),
        ("1x*", "star", "4d 4 *d 1", 2),
        ("3x4", "pips", "6d 4 2 2", 3),
        ("3x4", "star", "4 4 2 2", 2),
    ],
)
def test_an_orange_die_counts_twice(bid, dice, faces, count):
    assert challenged(bid, dice=dice).reveal(faces.split()).count == count


@pytest.mark.parametrize(
    ("options", "faces", "why"),
    [((), "4d 4 2 2", "only with Bluff's option"), (["double-die"], "4d 4d 2d 2", "too many"),
     (["double-die"], "6d 4 2 2", "have no 6"), (["double-die"], "4dd 4 2 2", "have no 4dd")],
)  # fmt: skip
def test_impossible_double_dice_are_refused(options, faces, why):
    with pytest.raises(Refused, match=why):
        challenged(options=options).reveal(faces.split())


def test_the_count_may_exceed_the_dice_by_one_for_each_player():
    assert challenged().reveal_count(6).lost == {"Ben": 2}
    with pytest.raises(Refused, match="0 to 6"):
        challenged().reveal_count(7)


def test_a_shown_double_die_bounds_the_count_and_must_be_revealed():
    game = Game({"Anna": 3, "Ben": 2}, options=["double-die", "reroll"])
    with pytest.raises(Refused, match="only one double die"):
        game.show("Anna", ["4d", "2d"])
    game.show("Anna", ["4d", "2"])
    game.bid("Anna", "3x4")
    game.challenge("Ben")
    with pytest.raises(Refused, match="2 to 6"):
        game.reveal_count(1)
    with pytest.raises(Refused, match="add 4d"):
        game.reveal("42222")


def test_the_notation_takes_any_case_and_the_star_sign():
    typed = "rules bluff double-die\nplayers A=1 B=1\nA 4x4\nB challenge\nreveal 4D ★d"
    assert '"count": 4' in CliRunner().invoke(command, ["-", "--json"], input=typed).output


@pytest.mark.parametrize("doubles", range(4))
def test_the_odds_are_those_of_counting_every_roll(doubles):
    weights = [2] * doubles + [1] * (4 - doubles)
    rolls = product("12345*", repeat=4)
    counts = [sum(weight for weight, face in zip(weights, roll, strict=True) if face in "4*") for roll in rolls]
    for bid in range(1, 9):
        odds = bid_odds(f"{bid}x4", 4, options=["double-die"], double_dice=doubles)
        assert odds == Fraction(sum(count >= bid for count in counts), len(counts))


def test_odds_for_double_dice_need_the_option():
    with pytest.raises(ValueError, match="0 to 0"):
        bid_odds("2x4", 4, double_dice=1)
