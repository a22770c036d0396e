import json
import zlib
from fractions import Fraction
from itertools import product

import pytest

from companion.game import actions
from companion.game.record.hindsight import bids_by_round, changes_by_round
from companion.rules.bluffing import Bluffer, bluffers
from companion.rules.events import PlaceBid, ShowDice
from companion.rules.notation.reading import parse_bid
from companion.store.history import History
from tests.support.bare_referee import Table
from tests.support.logs import run_sql, store


def played(rules, moves, hands, dice="star"):
    """Anna and Ben take turns, and show their cups one by one."""
    table = Table([("Anna", len(hands[0])), ("Ben", len(hands[1]))], rules, dice).do(actions.CountByCup(True))
    for turn, move in enumerate(moves):
        table.do(PlaceBid(1 + turn % 2, parse_bid(move)) if isinstance(move, str) else move)
    table.do(actions.CallBluff())
    for place, hand in enumerate(hands):
        table.see(hand, y=100 + 200 * place)
    return table


def odds(table):
    return [bid.odds for bid in bids_by_round(table.record)[1]]


def share(needed, worths):
    """By trying every roll of the hidden dice. Each has six sides, and `worths` says what each side counts."""
    rolls = list(product(*worths))
    return Fraction(sum(sum(roll) >= needed for roll in rolls), len(rolls))


ONE_FACE, TWO_FACES = (1, 0, 0, 0, 0, 0), (1, 1, 0, 0, 0, 0)


def test_each_bid_has_the_odds_that_its_bidder_saw():
    table = played("bluff", ["2x4", "3x4", "2x*", "5x5"], ["4*1", "23"])
    assert odds(table) == [1, share(3, [TWO_FACES] * 3), share(1, [ONE_FACE] * 2), 0]
    assert [(bid.is_bluff, bid.was_caught) for bid in bids_by_round(table.record)[1]] == [
        (False, False),
        (True, False),
        (True, False),
        (True, True),
    ]


def test_ones_are_wild_only_for_the_bids_before_they_were_bid():
    table = played("chuiniu strict", ["2x3", "3x1", "3x3"], ["13", "11"], "pips")
    assert odds(table) == [1, share(1, [ONE_FACE] * 2), share(2, [ONE_FACE] * 2)]


def test_double_dice_count_twice_in_the_hand_and_under_the_other_cup():
    table = Table("Anna=2 Ben=2", "bluff double-die").do(actions.CountByCup(True)).challenge("Anna", "4x4")
    table.see("41", tints="oy").see("23", y=300, tints="oy")
    assert odds(table) == [share(2, [TWO_FACES, (2, 2, 0, 0, 0, 0)])]


@pytest.mark.parametrize(("faces", "last"), [(("4",), share(1, [TWO_FACES])), ((), None)])
def test_a_bid_has_no_odds_where_what_its_bidder_saw_is_not_known(faces, last):
    moves = ["1x4", "1x5", ShowDice(1, faces), PlaceBid(1, parse_bid("2x4")), PlaceBid(2, parse_bid("3x4"))]
    assert odds(played("bluff reroll", moves, ["41", "42"])) == [None, share(1, [TWO_FACES] * 2), Fraction(5, 9), last]


def test_nothing_is_judged_before_the_verdict_or_without_hands():
    assert bids_by_round(played("bluff", ["2x4"], ["41", "23"]).press("back").record) == {}
    assert odds(Table("Anna=1 Ben=1").round("Anna", "1x2", "12")) == [None]


@pytest.mark.parametrize("is_older", [False, True])
def test_the_standings_know_who_bluffs_and_who_gets_away_with_it(tmp_path, is_older):
    store(tmp_path, played("bluff", ["2x4", "3x4", "2x*", "5x5"], ["4*1", "23"]))
    if is_older:  # the summary of an older log has no bluffs
        summary = json.loads(run_sql(tmp_path, "SELECT summary FROM games")[0][0])
        del summary["bluffs"]
        text = json.dumps(summary)
        run_sql(tmp_path, "UPDATE games SET summary = ?, checksum = ?", text, f"{zlib.crc32(text.encode()):08x}")
    assert bluffers(game.bluffs for game in History(tmp_path).scores()) == [
        Bluffer("Ben", bids=2, bluffs=2, got_away=1),
        Bluffer("Anna", bids=2, bluffs=1, got_away=1),
    ]


def test_a_replay_has_joins_departures_and_corrections():
    table = Table("Anna=2 Ben=2 Cem=2").reopened("Anna", "1x2", "111111").do(actions.ChangeDie(0, 0, "2"))
    table.do(actions.Proceed(), actions.Join("Dora"), actions.Leave(3), actions.SetDice(((1, 4),)), actions.MoveUp(4))
    table.rename("Ben", "Bo").do(actions.Join("Undone"), actions.UndoSeats())
    assert {number: list(map(str, said)) for number, said in changes_by_round(table.record).items()} == {
        1: ["Dice were corrected on the photo", "The verdict was taken back and given again"],
        2: [
            "Dora joined",
            "Cem left",
            "Anna: dice corrected from 2 to 4",
            "New order: Anna, Dora, Ben",
            "Ben is now called Bo",
        ],
    }
