"""A deleted game is given to nobody, can be brought back whole, and is purged no earlier than was said."""

import json
import time

import pytest
from click.testing import CliRunner

from companion.cli import main
from companion.game import actions
from companion.game.evening import Phase
from companion.game.reports import GameDeleted
from companion.store import database, recycle_bin
from companion.store.history import History, NoSuchGame
from companion.store.photos import PhotoStore
from companion.store.recycle_bin import DAY_SECONDS, BinTimer
from tests.page.test_routes import ask, ask_as_host
from tests.support.bare_referee import Table
from tests.support.logs import games_in, opened, reopened, store, write
from tests.support.threaded_referee import until

PHOTO, STRAY = "000001-0123456789ab.jpg", "000000-0123456789ab.jpg"


@pytest.fixture
def folder(tmp_path):
    """Game 1 is won and has two photos, and game 2 is unfinished."""
    table = Table("Anna=1 Ben=1 Cem=1").dial("Anna", "2x3").press("bluff").see("124", photo=STRAY).press("next")
    table.dial("Ben", "2x3").press("bluff").see("12", photo=PHOTO).press("next next").round("Anna", "2x3", "124")
    store(tmp_path / "state", table)
    (tmp_path / "state/photos").mkdir()
    for name in (PHOTO, STRAY):
        (tmp_path / "state/photos" / name).write_bytes(b"jpeg")
    return tmp_path / "state"


def games(folder, *words, **options):
    return CliRunner().invoke(main, ["games", "--state", str(folder), *map(str, words)], **options)


def everything(folder):
    history = History(folder)
    return games_in(folder), history.standings(), list(history.results()), history.photo(PHOTO), history.photo(STRAY)


def test_a_deleted_game_counts_nowhere_and_comes_back_whole(folder):
    before, history = everything(folder), History(folder)
    assert "undelete 1" in games(folder, "delete", 1, "--yes").output
    assert list(games_in(folder)) == [each.number for each in history.results()] == [2] and history.check() == 1
    assert not any(row.wins for row in history.standings()) and everything(folder)[3:] == (None, None)
    assert [games(folder, *words).exit_code for words in (["show", 1], ["export", 1], ["export", 1, "--csv"])] == [
        2
    ] * 3
    listed = json.loads(games(folder, "bin", "--json").output)
    assert (listed["game"], listed["players"], listed["days_left"]) == (1, ["Anna", "Ben", "Cem"], 30)
    assert "Anna, Ben, Cem" in games(folder, "bin").output
    history.delete_photos(before=2)
    assert games(folder, "undelete", 1).exit_code == 0 and everything(folder) == before and before[4] == b"jpeg"
    assert "not in the recycle bin" in games(folder, "undelete", 1).output


def test_purging_asks_takes_only_what_is_in_the_bin_and_leaves_no_trace(folder):
    assert games(folder, "purge", 1, "--yes").exit_code == games(folder, "purge").exit_code == 2
    games(folder, "delete", 1, "--yes"), games(folder, "delete", 2, "--yes")
    games(folder, "purge", "--all", input="n\n")
    assert len(History(folder).binned()) == 2
    games(folder, "purge", "--all", input="y\n")
    assert not History(folder).binned() and not list(folder.glob("photos/*"))
    assert b"verdict" not in (folder / database.FILE).read_bytes() and reopened(folder)[0].highest_number == 2


def test_only_running_time_counts_towards_the_purge_and_it_adds_up_over_restarts(folder, monkeypatch):
    history = History(folder)
    history.delete(1)
    for years in (-50, 50):
        monkeypatch.setattr(time, "time", lambda years=years: 1.8e9 + years * 365 * DAY_SECONDS)
        reopened(folder)
    monkeypatch.undo()
    for booted_at in (10**9, 5):
        timer = BinTimer(folder)
        assert timer.look(booted_at) == timer.look(booted_at + 15 * DAY_SECONDS - 1) == []
    assert recycle_bin.days_left(history.binned()[0]) == 1
    history.delete(2)
    assert timer.look(15 * DAY_SECONDS + 6) == [1] and not PhotoStore(folder).sizes()
    assert [(each["game"], each["waited"]) for each in history.binned()] == [(2, 0)]


def test_a_game_that_is_deleted_anew_waits_anew(folder):
    history, timer = History(folder), BinTimer(folder)
    history.delete(1)
    timer.look(0)
    history.bring_back(1), history.delete(1)
    assert timer.look(31 * DAY_SECONDS) == [] and history.binned()[0]["waited"] == 0


def test_steps_that_were_waiting_go_into_the_bin_with_their_game(tmp_path):
    posted, table = [], Table("Anna=2 Ben=2")
    log, logged = write(opened(tmp_path, posted.append), table.effects), len(table.effects)
    History(tmp_path).delete(1)
    write(log, table.round("Anna", "2x3", "1245").effects[logged:]).close()
    assert posted == [GameDeleted(1)]
    with pytest.raises(NoSuchGame):
        History(tmp_path).game(1)
    History(tmp_path).bring_back(1)
    assert History(tmp_path).game(1).record == table.record


def test_an_unfinished_game_that_is_brought_back_is_offered_and_played_on(folder, rig):
    table = rig(page=True, camera=False)
    record = table.view.record
    for _ in range(2):
        assert ask_as_host(table, "/games/2", "DELETE")[0] == 204
        until(lambda: table.view.phase is Phase.SETUP)
        assert ask_as_host(table, "/bin/2/bring-back", "POST")[0] == 204
        until(lambda: table.view.phase is Phase.RESUME)
    assert (table.view.game, table.view.record) == (2, record)
    table.do(actions.Proceed(), actions.Rename(1, "Ada")).stop()
    assert History(folder).game(2).record == table.view.record != record


def test_the_page_offers_just_the_deletions_that_it_then_carries_out(rig):
    table = rig(page=True, camera=False).start("A=1 B=1").challenge("A", "2x3")
    assert json.loads(ask(table, "/games/1")[1])["why_game_stays"]
    assert ask_as_host(table, "/games/1", "DELETE")[0] == 409
    table.do(actions.SetCount(0), actions.Proceed())
    assert table.view.phase is Phase.VERDICT and not json.loads(ask(table, "/games/1")[1])["why_game_stays"]
    assert ask(table, "/host/games/1", "DELETE")[0] == 403 and ask_as_host(table, "/games/1", "DELETE")[0] == 204
    until(lambda: table.view.phase is Phase.SETUP)
    assert [ask_as_host(table, f"/bin?games={seen}", "DELETE")[0] for seen in (2, 1)] == [409, 204]
