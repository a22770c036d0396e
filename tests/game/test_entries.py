"""What players have entered stays, whatever else happens."""

import pytest

from companion.game import actions
from companion.game.evening import Phase
from companion.game.record.game_record import replay
from companion.game.record.to_notation import write_record
from companion.rules.bid import Bid
from companion.rules.events import PlaceBid
from companion.rules.rule_sets.base import Ruling
from companion.rules.rule_sets.bluff import Bluff
from tests.support.bare_referee import Table

TWENTY = "12345*12345*12345123"  # five count toward a bid on fours
ANNA, BEN, CEM, DORA = 1, 2, 3, 4
INTERRUPTIONS = {
    "a power cut": lambda table: table.restarted().press("next"),
    "a rename": lambda table: table.rename("Cem", "Cemal"),
    "a dice correction by phone": lambda table: table.do(actions.SetDice(((BEN, 4),))),
    "a dice correction by menu": lambda table: table.press("hold").choose("Correct dice").press("face next"),
    "the menu": lambda table: table.press("hold down back"),
    "the set-up": lambda table: table.press("hold").choose("New game").press("back"),
    "aiming": lambda table: table.do(actions.Aim(True)).press("next"),
    "cup by cup": lambda table: table.do(actions.CountByCup(True)),
    "an undone rename": lambda table: table.rename("Ben", "Bo").do(actions.UndoSeats()),
}
SEAT_CHANGES = [actions.ChooseOpener(ANNA), actions.ChooseOpener(CEM), actions.Join("Eve"), actions.MoveUp(DORA)]


@pytest.mark.parametrize("interruption", INTERRUPTIONS)
@pytest.mark.parametrize("by_phone", [False, True])
def test_the_bid_and_its_bidder_survive(interruption, by_phone):
    table = Table().do(PlaceBid(BEN, Bid(7, "4"))) if by_phone else Table().dial("Ben", "7x4")
    assert INTERRUPTIONS[interruption](table).shown == "Ben 7x4"


@pytest.mark.parametrize("change", [*SEAT_CHANGES, actions.Leave(ANNA), actions.Leave(CEM, keeps_seat=True)])
def test_the_bid_survives_a_change_of_seats(change):
    assert Table().dial("Ben", "7x4").do(change).shown == "Ben 7x4"


@pytest.mark.parametrize("interruption", INTERRUPTIONS)
def test_a_corrected_count_survives_and_is_paid_on(interruption):
    table = INTERRUPTIONS[interruption](Table().reopened("Ben", "7x4", TWENTY).press("up up"))
    assert (table.shown, table.screen.count) == ("Ben 7x4", 7)
    assert table.press("next").game.verdict.count == 7


def test_a_change_that_changes_nothing_leaves_nothing_to_undo():
    table = Table().dial("Ben", "7x4").do(actions.ChooseOpener(ANNA), actions.SetDice(((BEN, 5),)))
    assert str(table.view.undo.words) == "Undo 7×4 by Ben"


def test_whoever_leaves_takes_only_their_own_bid_with_them():
    table = Table().do(PlaceBid(ANNA, Bid(3, "2"))).dial("Ben", "7x4").do(actions.Leave(BEN))
    assert table.shown == "Anna 3x2" and table.do(actions.UndoSeats()).shown == "Ben 7x4"


def test_a_change_that_would_make_entered_bids_illegal_is_refused():
    table = Table(rules="bluff strict").do(PlaceBid(ANNA, Bid(3, "2")), PlaceBid(BEN, Bid(4, "2")))
    assert "finish this round first" in table.tap(actions.MoveUp(CEM))
    assert table.do(actions.Leave(ANNA), actions.SetDice(((BEN, 1),))).shown == "Ben 4x2"


def test_nobody_comes_or_goes_while_the_cups_are_up():
    table = Table().challenge("Ben", "7x4")
    assert "cups are up" in table.tap(actions.SetDice(((CEM, 0),))) and table.tap(actions.Join("Eve"))


def test_a_dice_correction_lets_the_camera_finish():
    table = Table().challenge("Ben", "7x4").see(TWENTY[1:], "too-few").do(actions.SetDice(((CEM, 4),)))
    assert table.view.wanted_picture.expect == 19 and table.see(TWENTY[1:]).screen.verdict.count == 5


@pytest.mark.parametrize("presses", ["next", "up up down down", "face face face face face", "up down next"])
def test_a_corrected_count_survives_a_change_of_bidder_and_a_trip_along_the_track(presses):
    table = Table().reopened("Ben", "7x4", TWENTY).press(f"up up face {presses} bluff")
    assert table.press("next").game.verdict.count == 7


@pytest.mark.parametrize("by_phone", [False, True])
def test_a_count_that_is_entered_before_the_bid_is_for_that_bid(by_phone):
    table = Table().press("bluff").do(actions.SetCount(6)).restarted().press("next")
    table.do(actions.ConfirmBid(CEM, Bid(8, "3"))) if by_phone else table.dial("Cem", "8x3").press("bluff")
    assert (table.shown, table.screen.count) == ("Cem 8x3", 6)
    assert table.do(actions.ConfirmBid(CEM, Bid(8, "5"))).view.reveal.count is None


def test_the_camera_does_not_drop_a_hand_count_for_another_face():
    table = Table().challenge("Ben", "7x4").do(actions.SetCount(9)).press("face face").see(TWENTY)
    assert table.dial("Ben", "7x4").press("bluff").screen.count == 9


def test_undoing_the_cameras_count_keeps_what_was_entered_with_the_cups_up():
    table = Table().press("bluff").dial("Cem", "6x4").press("bluff").rename("Anna", "Ann").see(TWENTY)
    table.press("back back")
    assert (table.view.phase, table.shown, table.names) == (Phase.BIDDING, "Cem 6x4", "Ann Ben Cem Dora")


def test_undoing_a_hand_count_asks_the_camera_again_unless_a_verdict_was_given_since():
    table = Table().challenge("Ben", "7x4").press("up up up back")
    assert table.view.wanted_picture
    assert table.press("up next next back back back").view.phase is Phase.BIDDING and table.shown == "Ben 7x4"


def test_back_leaves_the_bid_screen_and_takes_back_only_what_was_dialled_there():
    table = Table().reopened("Ben", "7x4", TWENTY).press("up face back")
    assert (table.shown, table.screen.count) == ("Ben 7x4", 6)
    assert (table.press("face up next back").shown, table.screen.count) == ("Ben 7x4", 6)


@pytest.mark.parametrize("rules", ["bluff", "bluff strict"])
@pytest.mark.parametrize(("press", "bid"), [("face", Bid(7, "5")), ("down", Bid(6, "4"))])
def test_with_the_cups_up_a_changed_bid_replaces_a_placed_one_and_keeps_its_bidder(rules, press, bid):
    table = Table(rules=rules).do(PlaceBid(ANNA, Bid(5, "2")), PlaceBid(BEN, Bid(7, "4")))
    corrected = (PlaceBid(ANNA, Bid(5, "2")), PlaceBid(BEN, bid))
    assert table.press(f"bluff face {press} bluff").see(TWENTY).restarted().game.verdict.bids == corrected
    assert table.press("next back back").game.bids == corrected and table.view.phase is Phase.BIDDING


def test_a_correction_stays_above_the_bid_before():
    table = Table().do(PlaceBid(ANNA, Bid(5, "2")), PlaceBid(BEN, Bid(7, "2")))
    assert table.press("bluff face" + " down" * 9).shown == "Ben 5x3"


def test_back_takes_back_the_end_of_a_turn_and_then_that_players_bid():
    table = Table().dial("Anna", "7x3").press("next up up next face face")
    assert [table.shown, *(table.press("back").shown for _ in range(5))] == [
        *("Cem 8x5", "Ben 8x3", "Ben 8x3", "Anna 7x3", "Anna 7x3", "Anna 7x1?")
    ]


def test_a_dice_correction_has_the_camera_count_again_unless_players_have_worked_on_its_picture():
    fewer = actions.SetDice(((CEM, 4),))
    assert Table().press("bluff").see(TWENTY).do(fewer).view.wanted_picture.expect == 19
    table = Table().press("bluff").see(TWENTY).do(actions.ChangeDie(0, 0, "4"), fewer, actions.ChangeDie(0, 1, None))
    assert table.dial("Ben", "7x4").press("bluff").screen.count == 6


def test_a_correction_in_the_menu_outlasts_a_rename_and_a_bid_from_a_phone():
    table = Table().press("hold").choose("Correct dice").press("down face face").rename("Anna", "Ann")
    assert table.do(PlaceBid(ANNA, Bid(5, "2"))).press("next").dice == [5, 3, 5, 5]


def test_a_phone_raises_over_a_dialled_bid_and_both_are_kept():
    table = Table().dial("Ben", "7x4")
    assert "does not beat" in table.tap(PlaceBid(CEM, Bid(7, "2")))
    verdict = table.do(PlaceBid(CEM, Bid(8, "2"))).press("bluff up next").game.verdict
    assert verdict.bids == (PlaceBid(BEN, Bid(7, "4")), PlaceBid(CEM, Bid(8, "2")))


def test_cup_by_cup_gives_each_players_hand():
    table = Table("Anna=2 Ben=1").do(actions.CountByCup(True)).challenge("Anna", "2x4").see("4*").see("1")
    assert table.restarted().game.verdict.hands == ((ANNA, ("4", "*")), (BEN, ("1",)))


def test_a_change_of_the_rules_rewrites_no_stored_game(monkeypatch):
    table = (
        Table()
        .do(PlaceBid(ANNA, Bid(2, "2")))
        .round("Ben", "7x4", TWENTY)
        .press("next")
        .round("Cem", "2x*", TWENTY[2:])
    )
    before = write_record(table.record)
    monkeypatch.setattr(Bluff, "ruling", lambda _, game, last, *__: Ruling({last.player: 5}, last.player, True, None))
    monkeypatch.setattr(Bluff, "rank", lambda _, game, bid: (-bid.count, 0))
    monkeypatch.setattr(Bluff, "wild_face", lambda *_: None)
    again = replay(*table.stored[1])
    assert (again, again.verdicts(), write_record(again)) == (table.record, table.record.verdicts(), before)


def test_undoing_the_start_names_the_recording_that_goes_with_it():
    assert str(Table().view.undo.words) == "Undo the start of the game"
    assert str(Table().do(actions.RecordGame(True)).view.undo.words).endswith("(drops: its recording)")
