"""Undo passes through changes of names and seats, and those have an undo of their own."""

import pytest

from companion.game import actions
from companion.game.evening import Phase
from companion.rules.bid import Bid
from companion.rules.events import PlaceBid
from companion.web.presenting import Presenter
from tests.support.bare_referee import Table

ANNA, BEN, CEM, DORA = 1, 2, 3, 4
CHANGES = {
    "Anna Bo Cem": [actions.Rename(BEN, "Bo")],
    "Anna Cem Ben": [actions.MoveUp(CEM)],
    "Anna Ben Cem Dora": [actions.Join("Dora")],
    "Anna Cem": [actions.Leave(BEN)],
    "Anna Doris Ben": [actions.Join("Dora"), actions.Leave(CEM), actions.Rename(DORA, "Doris"), actions.MoveUp(DORA)],
}


def after_a_verdict():
    """Anna has lost a die."""
    return Table("Anna=2 Ben=2 Cem=2").round("Anna", "3x4", "441235")


@pytest.mark.parametrize("names", CHANGES)
def test_the_verdict_is_undone_and_given_again_and_the_change_is_kept(names):
    table = after_a_verdict().do(*CHANGES[names])
    for count in (2, 4):  # the second time, it passes through the change that the first has made again
        assert str(table.view.undo.words) == "Undo the verdict, to correct it"
        assert table.press("back").restarted().press("next").dice == [2, 2, 2]
        table.do(actions.SetCount(count), actions.Proceed())
        assert (table.view.phase, table.names, table.game.verdict.challenger) == (Phase.VERDICT, names, BEN)
    assert (table.game.dice_of(ANNA), table.game.verdict.lost) == (2, ((BEN, 1),))
    assert " ".join(seat.name for seat in table.setup.seats) == names


def test_a_change_that_waits_is_told_and_can_be_taken_back():
    table = after_a_verdict().do(actions.Join("Dora"), actions.Undo())
    page = Presenter("en").view(table.view)
    assert (page["waiting"], page["seats_undo"]) == (["Dora joined"], "Undo: Dora joined")
    assert table.do(actions.UndoSeats(), actions.Proceed()).names == "Anna Ben Cem"


def test_whoever_waits_to_join_plays_the_rematch_if_the_new_verdict_ends_the_game():
    table = Table("Anna=2 Ben=2").round("Anna", "3x4", "4412").do(actions.Join("Dora"), actions.Undo())
    assert table.do(actions.SetCount(0), *[actions.Proceed()] * 3).names == "Anna Ben Dora"


def test_undo_takes_back_a_bid_that_stands_and_not_one_that_has_left_with_its_bidder():
    table = Table().do(*(PlaceBid(player, Bid(player, "4")) for player in (ANNA, BEN, CEM)), actions.Leave(CEM))
    assert str(table.view.undo.words) == "Undo 2×4 by Ben"
    assert (table.press("back").shown, table.names) == ("Anna 1x4", "Anna Ben Dora")


@pytest.mark.parametrize("names", list(CHANGES)[:4])
def test_a_change_is_taken_back_after_a_bid_which_stands(names):
    table = after_a_verdict().do(*CHANGES[names], PlaceBid(ANNA, Bid(2, "3")), actions.UndoSeats())
    assert (table.names, table.dice, table.shown) == ("Anna Ben Cem", [1, 2, 2], "Anna 2x3")


def test_once_a_newcomer_has_bid_only_a_rename_can_be_taken_back():
    table = after_a_verdict().do(actions.Join("Dora"), PlaceBid(DORA, Bid(2, "3")))
    assert table.view.seats_undo is None and "nothing to undo" in table.tap(actions.UndoSeats())
    table.rename("Ben", "Bo").press("bluff").see("3312451245").do(actions.UndoSeats())
    assert (table.names, table.view.phase) == ("Anna Ben Cem Dora", Phase.VERDICT)


@pytest.mark.parametrize("undo", [actions.Undo(), actions.UndoSeats()])
def test_a_departure_that_ends_the_game_is_undone_by_name_on_either_tab(undo):
    table = Table("Anna Ben").dial("Anna", "3x2").do(actions.Leave(BEN))
    assert table.record.winner_name == "Anna"
    assert str(table.view.undo.words) == str(table.view.seats_undo) == "Undo: Ben left"
    assert (table.do(undo).dice, table.shown) == ([5, 5], "Anna 3x2")


def test_back_says_when_it_has_taken_back_a_correction_of_dice():
    table = after_a_verdict().do(actions.SetDice(((BEN, 5),))).press("back")
    assert (str(table.screen.body), table.dice) == ("Ben: dice corrected from 2 to 5", [1, 2, 2])


@pytest.mark.parametrize("start", [False, True])
def test_phones_that_type_at_once_all_succeed_unless_it_is_the_same_seat(start):
    table = Table("Anna Ben Cem", start=start)
    revision = table.view.revision
    taps = actions.Rename(ANNA, "Ann", "Anna"), actions.Rename(BEN, "Bo", "Ben"), actions.Join("Dora")
    assert [table.tap(each, revision) for each in taps] == [None] * 3
    assert table.tap(actions.Rename(BEN, "Benno", "Ben"), revision) == "Somebody has just named this player Bo"
    assert "moved on" in table.tap(actions.MoveUp(CEM), revision) and table.names == "Ann Bo Cem Dora"
