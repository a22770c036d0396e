"""What is left of a damaged game is shown, exported and played on, and is never more than what happened."""

import csv
import json
import random
import shutil
from dataclasses import replace

import pytest
from click.testing import CliRunner

from companion.cli import main
from companion.game import actions
from companion.game.evening import Phase
from companion.game.record.mending import as_it_stands
from companion.rules.bid import Bid
from companion.rules.events import PlaceBid
from companion.store import database, exports
from companion.store.history import DamagedGame, History
from companion.web.presenting import Presenter
from companion.web.presenting_past import replay_json
from tests.support.bare_referee import Table
from tests.support.logs import games_in, reopened, run_sql, store


@pytest.fixture(scope="module")
def unfinished(tmp_path_factory):
    """Four rounds and a bid. The second round's verdict was undone, and given again for another count."""
    table = Table("Anna=3 Ben=3 Cem=3").round("Anna", "3x3", "331245124").press("next")
    table.challenge("Ben", "3x2").do(actions.SetCount(1), actions.Proceed(), actions.Undo())
    table.do(actions.SetCount(2), actions.Proceed()).press("next").rename("Cem", "Cemal")
    for bidder in ("Cemal", "Anna"):
        table.round(bidder, "1x3", "4" * table.game.dice_in_play).press("next")
    folder = tmp_path_factory.mktemp("log")
    store(folder, table.dial("Cemal", "1x5"))
    return folder


@pytest.fixture(scope="module")
def mended(tmp_path_factory):
    """Three rounds and a bid. The first was mended in the third, and the last just now. A third mending was undone."""
    table = Table("Anna=3 Ben=3 Cem=3").round("Anna", "3x3", "331245124").press("next")
    table.round("Ben", "1x3", "4" * 8).press("next").do(replace(as_it_stands(table.record, 1), count=4))
    table.press("next").round("Cem", "1x3", "4" * table.game.dice_in_play).press("next")
    folder = tmp_path_factory.mktemp("log")
    table.do(replace(as_it_stands(table.record, 3), count=2))
    table.do(replace(as_it_stands(table.record, 2), count=1), actions.Undo())
    store(folder, table.do(PlaceBid(3, Bid(1, "2"))))
    return folder


@pytest.fixture
def folder(unfinished, tmp_path):
    return shutil.copytree(unfinished, tmp_path / "state")


def steps_in(folder):
    return [json.loads(text) for (text,) in run_sql(folder, "SELECT step FROM steps ORDER BY number")]


def games(folder, *words):
    return CliRunner().invoke(main, ["games", "--state", str(folder), *words])


def figures(verdicts):
    return [(each.round, each.bid, each.count, each.lost, [seat.dice for seat in each.seats]) for each in verdicts]


@pytest.mark.parametrize("log", ["unfinished", "mended"])
@pytest.mark.parametrize("has_summary", [True, False])
def test_whichever_steps_are_lost_no_verdict_is_false_and_none_that_is_certain_is_hidden(
    request, log, folder, has_summary
):
    unfinished = request.getfixturevalue(log)
    steps, true = steps_in(unfinished), figures(History(unfinished).game(1).record.verdicts())
    standing = json.loads(run_sql(unfinished, "SELECT summary FROM games")[0][0])["verdicts"]
    chance, last = random.Random(1), len(steps) - 1
    for lost in [*([at] for at in range(last)), *(chance.sample(range(1, last), 3) for _ in range(8))]:
        shutil.copy(unfinished / database.FILE, folder)
        run_sql(folder, f"DELETE FROM steps WHERE number IN ({str(lost)[1:-1]})")
        if not has_summary:
            run_sql(folder, "UPDATE games SET checksum = ''")
        if lost == [0] and not has_summary:
            with pytest.raises(DamagedGame):
                History(folder).game(1)
            continue
        game = History(folder).game(1)
        left = figures(game.record.verdicts())
        surviving = [each for each, at in zip(true, standing, strict=True) if at not in lost]
        if has_summary:
            assert left == surviving, lost
        else:
            assert all(each in left for each, at in zip(true, standing, strict=True) if at > max(lost)), lost
            assert all(each in true or each[0] in game.remains.unconfirmed_rounds for each in left), lost
        assert len(replay_json(Presenter("en"), game.record, True)["rounds"]) == len(left)
        refereed = CliRunner().invoke(main, ["referee", "-", "--json"], exports.as_notation(game))
        assert [json.loads(line)["count"] for line in refereed.output.splitlines()] == [each[2] for each in left], lost


def test_every_way_out_says_that_it_is_incomplete(folder):
    verdict = next(row["step"] for row in steps_in(folder) if row["kind"] == "verdict")
    run_sql(folder, "DELETE FROM steps WHERE number = ?", verdict)
    assert "INCOMPLETE" in games(folder, "show", "1").output and "Round 4" in games(folder, "show", "1").output
    assert "# INCOMPLETE" in games(folder, "export", "1").output
    rows = list(csv.DictReader(exports.one_game_as_csv(History(folder).result(1)).splitlines()))
    assert {(row["round"], row["incomplete"]) for row in rows} == {(number, "yes") for number in "234"}


def test_a_log_that_is_cut_short_is_resumed_from_what_is_left(unfinished, folder, rig):
    path = folder / database.FILE
    path.write_bytes(path.read_bytes()[:-4096])
    table, true = rig(camera=False), History(unfinished).game(1).record.verdicts()
    left = table.view.record.verdicts()
    assert table.view.phase is Phase.RESUME and left and figures(left) == figures(true[: len(left)])
    assert games_in(folder) == {1: None}
    table.do(actions.Proceed(), actions.Rename(1, "Ada")).stop()
    assert reopened(folder)[0].newest == (1, table.view.record) and games_in(folder)[1]


def test_damaged_rows_stay_until_somebody_plays_on_and_are_then_set_aside(unfinished, folder, rig):
    run_sql(folder, "UPDATE steps SET step = 'scrambled' WHERE number = 2")
    before = run_sql(folder, "SELECT step FROM steps")
    rig(camera=False).do(actions.SetLanguage("de")).stop()
    assert run_sql(folder, "SELECT step FROM steps") == before
    table = rig(camera=False)
    assert table.view.record.game == History(unfinished).game(1).record.game
    table.do(actions.Proceed(), actions.Rename(1, "Ada")).stop()
    aside = (folder / "damaged-game-1-1.txt").read_text()
    assert all(text in aside for (text,) in before) and games_in(folder)[1][0] == table.view.record
    History(folder).delete(1), History(folder).purge(1)
    assert not list(folder.glob("damaged-*"))


def test_a_damaged_game_comes_out_of_the_bin_as_it_went_in(folder):
    run_sql(folder, "UPDATE steps SET step = 'scrambled' WHERE number = 2")
    history = History(folder)
    left = history.game(1).record
    history.delete(1)
    assert games_in(folder) == {} and reopened(folder)[1] == []
    history.bring_back(1)
    assert games_in(folder) == {1: None} and history.game(1).record == left


def test_a_mended_round_is_marked_and_has_its_new_count_everywhere(mended):
    assert games(mended, "show", "1").output.count("corrected later") == 2
    rows = csv.DictReader("".join(exports.as_csv(History(mended).results())).splitlines())
    assert [row["count"] for row in rows][::3] == ["4", "0", "2"]
    assert [json.loads(line)["count"] for line in games(mended, "show", "1", "--json").output.splitlines()] == [4, 0, 2]
