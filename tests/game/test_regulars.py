from collections import Counter

from companion.game import actions
from companion.game.players.regulars import MOST_REGULARS, absent
from tests.support.bare_referee import Table
from tests.support.logs import reopened, store


def away(table):
    return absent(table.view.preferences, table.setup.seats)


def test_whoever_plays_or_stays_away_is_saved_but_no_letter_and_no_slip_of_the_thumb():
    table = Table("A B Cem Dora", start=False).rename("A", "Ana").rename("Ana", "Anna").do(actions.Leave(4))
    assert table.view.preferences.regulars == ("Dora",)
    table.do(actions.Proceed(), actions.Join("Emil"), actions.NewGame())
    assert set(table.view.preferences.regulars) == {"Anna", "Cem", "Dora", "Emil"}


def test_changes_to_the_players_reach_the_next_set_up_over_a_restart(tmp_path):
    table = Table("Anna=1 Ben=1 Cem=1").do(actions.Leave(2), actions.Join("Dora"), actions.MoveUp(3))
    table.do(actions.SetDice(((4, 0),))).round("Anna", "2x4", "12").press("next")
    store(tmp_path, table)
    stored = reopened(tmp_path)[0].preferences
    assert [(seat.name, seat.dice) for seat in stored["setup"].seats] == [("Cem", 1), ("Anna", 1), ("Dora", 5)]
    assert stored["regulars"] == ("Ben",)


def test_a_corrected_name_is_no_regular_and_a_regular_whose_seat_is_taken_stays_one():
    table = Table("Ana=1 Ben=1").round("Ana", "2x4", "12").restarted().press("next").rename("Ana", "Anna")
    table.press("next next").rename("Ben", "Dora").do(actions.Join("Emli"), actions.UndoSeats(), actions.NewGame())
    assert set(table.view.preferences.regulars) == {"Anna", "Ben", "Dora"}


def test_whoever_has_played_stays_a_regular_when_typed_over_after_a_restart():
    table = Table("Anna=1 Ben=1").round("Anna", "2x4", "12").press("next").restarted()
    assert away(table.rename("Ben", "Dora")) == ["Ben"]


def test_regulars_outlast_a_restart_and_can_be_forgotten(tmp_path):
    table = Table().do(actions.NewGame(), actions.Leave(2), actions.Leave(3), actions.ForgetRegular("cem"))
    store(tmp_path, table)
    assert away(table) == ["Ben"] and set(reopened(tmp_path)[0].preferences["regulars"]) == {"Anna", "Ben", "Dora"}


def test_a_regular_takes_an_unnamed_seat_first_and_never_two():
    table = Table("Anna B", start=False).do(actions.SeatRegular("Gül"), actions.SeatRegular("Ole"))
    assert table.names == "Anna Gül Ole" and "Two players" in table.tap(actions.SeatRegular("ole"))


def test_the_buttons_pick_who_plays():
    table = Table().do(actions.NewGame()).choose("Regulars").go_to("Ben").press("face")
    assert table.names == "Anna Cem Dora"
    assert table.go_to("Ben").press("face back bluff").names == "Anna Cem Dora Ben"


def test_the_longest_absent_are_forgotten_first():
    table = Table("Anna Ben", start=False)
    for number in range(MOST_REGULARS + 1):
        table.do(actions.Join(f"Guest {number}"), actions.Leave(3))
    assert len(away(table)) == MOST_REGULARS and "Guest 0" not in away(table)


def test_a_new_game_has_the_players_that_the_last_one_ended_with():
    table = Table("Anna=2 Ben=2 Cem=2").round("Ben", "1x2", "111111")
    table.do(actions.Leave(1), actions.Join("Dora"), actions.NewGame())
    assert [(seat.name, seat.dice) for seat in table.setup.seats] == [("Ben", 2), ("Cem", 2), ("Dora", 5)]
    assert away(table) == ["Anna"] and table.do(actions.Proceed()).game.opener == 2


def test_every_order_and_every_opener_is_drawn_about_as_often():
    table = Table("Anna Ben Cem", start=False)
    orders = Counter(table.do(actions.ShuffleSeats()).names for _ in range(300))
    openers = Counter(table.do(actions.DrawOpener()).setup.opener for _ in range(150))
    assert (len(orders), len(openers)) == (6, 3) and all(30 < n < 70 for n in (*orders.values(), *openers.values()))


def test_two_people_who_draw_together_draw_once_whatever_comes_out():
    table = Table("Anna Ben", start=False)
    for _ in range(8):
        revision = table.view.revision
        assert [table.tap(actions.DrawOpener(), revision) is None for _ in range(2)] == [True, False]


def test_a_name_that_is_corrected_after_a_return_to_the_game_does_not_stay_but_an_old_regular_does():
    table = Table("Anna Bne").do(actions.NewGame(), actions.Undo()).rename("Bne", "Ben").do(actions.NewGame())
    assert set(table.view.preferences.regulars) == {"Anna", "Ben"}
    table.do(actions.Proceed()).rename("Ben", "Cem").do(actions.NewGame())
    assert set(table.view.preferences.regulars) == {"Anna", "Ben", "Cem"}
