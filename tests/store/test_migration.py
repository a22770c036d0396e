"""What earlier releases stored opens whole."""

import json
import shutil
import sqlite3
import subprocess
import sys
import zipfile
from contextlib import closing
from pathlib import Path

import pytest
from click.testing import CliRunner

from companion.commands import games
from companion.game.record.to_notation import write_record
from companion.store import database, exports
from companion.store.folders import claim
from companion.store.history import History, HistoryError
from tests.support.bare_referee import Table
from tests.support.logs import RELEASE_1, games_in, reopened, run_sql
from tests.support.printed_games import PRINTED

# Kills itself when SQLite is about to run its n-th statement.
KILLED_MIGRATION = """
import itertools, os, sys
from pathlib import Path
from companion.store import database, upkeep

statements, connect = itertools.count(1), database.connect

def traced(*arguments):
    connection = connect(*arguments)
    connection.execute("PRAGMA cache_size = 1")  # so that unfinished work reaches the disk
    connection.set_trace_callback(lambda _: next(statements) == int(sys.argv[2]) and os.kill(os.getpid(), 9))
    return connection

database.connect = traced
upkeep.open_log(Path(sys.argv[1]))
print(next(statements) - 1, flush=True)
os.kill(os.getpid(), 9)
"""


@pytest.fixture
def folder(tmp_path):
    return Path(shutil.copytree(RELEASE_1, tmp_path / "state"))


def version(folder):
    return run_sql(folder, "PRAGMA user_version")[0][0]


def test_the_commands_print_what_the_release_printed(folder):
    for command, printed in PRINTED["commands"].items():
        done = subprocess.run(
            [sys.executable, "-m", "companion", "games", "--state", folder, *command.split()], capture_output=True
        )
        assert (done.stdout.decode(), done.stderr) == (printed, b""), command
        assert version(folder) == 3


@pytest.mark.parametrize("game", PRINTED["labels"])
def test_photos_and_their_labels_are_the_same(folder, bluff, game):
    bluff("games", "--state", folder, "label", game, 1, folder / "out.zip")
    with zipfile.ZipFile(folder / "out.zip") as archive:
        labels, old = (
            [json.loads(line) | {"reader": None} for line in text.splitlines()]
            for text in (archive.read("labels.jsonl"), PRINTED["labels"][game])
        )
        photos = {path.read_bytes() for path in RELEASE_1.glob(f"photos/00000{game}-*")}
        assert labels == old and {archive.read(label["file"]) for label in labels} == photos


def test_the_unfinished_game_is_played_on(rig, folder):
    table = rig(camera=False)
    assert (table.view.game, table.view.language, len(table.view.preferences.board)) == (6, "de", 3)
    assert (table.press("next").screen.call.bidder.text, table.screen.count) == ("=1+1", 1)
    assert table.press("next").view.record.game.verdict.lost == ((2, 1),)
    assert table.press("back back back back back back").view.record.rounds() == []
    table.stop()
    assert reopened(folder)[0].newest == (6, table.view.record)


def test_a_log_that_a_referee_of_the_release_has_open_is_read_and_not_touched(folder):
    before = games_in(folder)
    claim(folder)
    History(folder).migrate()
    with pytest.raises(HistoryError, match="older format"):
        History(folder).delete(1)
    assert version(folder) == 1 and len(before) == 4 and all(before.values())


def test_a_kill_at_any_moment_loses_nothing(folder, tmp_path):
    def killed_at(statement):
        copy = Path(shutil.copytree(folder, tmp_path / str(statement)))
        command = [sys.executable, "-c", KILLED_MIGRATION, copy, str(statement)]
        return copy, subprocess.run(command, capture_output=True, cwd=Path(__file__).parents[2]).stdout

    whole, last = games_in(folder), int(killed_at(0)[1])
    assert version(tmp_path / "0") == 3 and games_in(tmp_path / "0") == whole
    for statement in [*range(1, last, last // 10), last]:
        copy, printed = killed_at(statement)
        assert not printed and version(copy) == 1
        assert reopened(copy)[1] == [] and version(copy) == 3 and games_in(copy) == whole


@pytest.mark.parametrize(
    "statement",
    [
        """UPDATE steps SET step = '["bix"]' WHERE game = 3 AND number = 3""",
        """UPDATE steps SET step = replace(step, '"Anna"', '"Anma"') WHERE game = 3 AND number = 0""",
        "DELETE FROM steps WHERE game = 3 AND number = 2",
        "DELETE FROM games WHERE id = 3",
        "UPDATE games SET setup = replace(setup, 'calza', 'calzo') WHERE id = 3",
    ],
)
def test_a_damaged_game_costs_no_other_and_its_rows_are_kept(folder, statement):
    whole = games_in(folder)
    run_sql(folder, statement)
    assert reopened(folder)[1] == [] and games_in(folder) == whole | {3: None}
    assert "Dora" in run_sql(folder, "SELECT step FROM steps WHERE game = 3 ORDER BY number")[-1][0]


@pytest.mark.parametrize(
    ("old", "new", "kept"),
    [('"de"', '"fr"', "board setup"), ('"options":[]', '"options":["x"]', "board language"), ("{", "[", "")],
)
def test_a_bad_preference_costs_no_game(folder, old, new, kept):
    whole = games_in(folder)
    run_sql(folder, "UPDATE preferences SET preferences = replace(preferences, ?, ?)", old, new)
    found, posted = reopened(folder)
    assert (sorted(found.preferences), len(posted), games_in(folder)) == (kept.split(), 1, whole)


@pytest.mark.parametrize("sequence", ["x", None, 2**62, 1.5, 2])
def test_a_damaged_counter_is_ignored(folder, sequence):
    run_sql(folder, "UPDATE sqlite_sequence SET seq = ?", sequence)
    assert reopened(folder)[0].highest_number == 6


def test_an_old_log_with_a_broken_structure_is_salvaged(folder):
    whole, path = games_in(folder), folder / database.FILE
    path.write_bytes(path.read_bytes().replace(b"TABLE sqlite_sequence", b"TABLF sqlite_sequence"))
    assert len(reopened(folder)[1]) == 1 and games_in(folder) == whole and (folder / "damaged-1.sqlite3").exists()


@pytest.mark.parametrize(("byte", "bit"), [(12354, 3), (16505, 6), (3709, 2), (115, 1), (7383, 0), (7772, 0)])
def test_a_flipped_bit_in_an_old_log_shortens_and_hides_no_game(folder, byte, bit):
    whole, content = games_in(folder), bytearray((folder / database.FILE).read_bytes())
    content[byte] ^= 1 << bit
    (folder / database.FILE).write_bytes(content)
    reopened(folder)
    assert all(games_in(folder)[number] in (None, game) for number, game in whole.items())


def opened_from_dump(folder, name):
    """A dump is of a log as its format was first written. It is never made anew."""
    with closing(sqlite3.connect(folder / database.FILE)) as connection:
        connection.executescript((Path(__file__).parent / name).read_text())
    return reopened(folder)


def test_format_2_is_read_as_it_is_and_raised_with_the_same_rows(tmp_path):
    def rows():
        return [run_sql(tmp_path, f"SELECT * FROM {table}") for table in ("steps", "games", "preferences")]

    with closing(sqlite3.connect(tmp_path / database.FILE)) as connection:
        connection.executescript((Path(__file__).parent / "release-2.sql").read_text())
    before, whole = rows(), games_in(tmp_path)
    assert version(tmp_path) == 2 and whole and all(whole.values())
    assert reopened(tmp_path)[1] == [] and (version(tmp_path), rows(), games_in(tmp_path)) == (3, before, whole)


@pytest.mark.parametrize("dump", ["format-1.sql", "release-2.sql"])
def test_an_old_log_that_cannot_be_written_is_read_and_offered(tmp_path, monkeypatch, dump):
    with closing(sqlite3.connect(tmp_path / database.FILE)) as connection:
        connection.executescript((Path(__file__).parent / dump).read_text())
    before, connect = (tmp_path / database.FILE).read_bytes(), database.connect
    with monkeypatch.context() as patch:
        patch.setattr(database, "connect", lambda uri="", *more: connect(uri.replace("mode=rw", "mode=ro"), *more))
        found, posted = reopened(tmp_path)
    assert "not being saved" in str(posted[0].detail) and (tmp_path / database.FILE).read_bytes() == before
    assert found.newest and found == reopened(tmp_path)[0]


def test_a_damaged_game_of_format_1_is_readable_up_to_the_damage(folder):
    verdicts = games_in(folder)[3][1]
    run_sql(folder, """UPDATE steps SET step = '["bix"]' WHERE game = 3 AND number = 20""")
    game = History(folder).game(3)
    *left, undone_later = game.record.verdicts()
    assert [(each.moves, each.lost) for each in left] == [(each.moves, each.lost) for each in verdicts[:3]]
    assert f"up to round {undone_later.round} may have been corrected" in exports.as_notation(game)


def test_every_kind_of_step_of_format_2(tmp_path):
    found, posted = opened_from_dump(tmp_path, "format-2.sql")
    record = found.newest[1]
    assert posted == [] and sorted(found.preferences) == ["board", "by_cup", "setup"]
    assert write_record(record).split("\n")[2:] == [
        *("players Anna=2 Bo=2 Gül=2", "", "Anna 2x3", "Bo shows", "Bo 2x4", "Gül challenge", "reveal count 2", ""),
        *("seats Bo=2 Anna=1 Gül=1", "seats Bo=2 Anna=1 Gül=0", "Anna 1x2", "Bo challenge"),
        *("# Anna: 2", "# Bo: * 4", "reveal 2 * 4", ""),
    ]
    assert (record.game.verdict.hands, record.left) == (((1, ("2",)), (2, ("*", "4"))), {3})
    assert History(tmp_path).result(1).verdicts == record.verdicts()
    assert [(row.name, row.challenges) for row in History(tmp_path).standings()] == [("Anna", 0), ("Bo", 1), ("Gül", 1)]


def test_every_kind_of_step_of_format_1(tmp_path):
    found, posted = opened_from_dump(tmp_path, "format-1.sql")
    record = found.newest[1]
    assert posted == [] and found.preferences["board"] == ((0.1, 0.2), (0.3, 0.2), (0.3, 0.4))
    assert write_record(record).split("\n")[2:] == [
        *("players Anna=2 Bo=2 Gül=2", "", "Anna 2x3", "Bo shows", "Bo 3x3", "Gül challenge", "reveal count 2", ""),
        *("seats Anna=2 Bo=1 Gül=2", ""),
    ]
    (seen,) = record.rounds()[0].tally.sightings
    assert (seen.photo, seen.dice[-1].corrected, len(seen.dice)) == ("000001-0123456789ab.jpg", True, 6)


def check_printed(folder, name):
    """The file holds what `bluff games` printed when the log was written."""
    for words, printed in json.loads((Path(__file__).parent / name).read_text("utf-8")).items():
        assert CliRunner().invoke(games.command, ["--state", str(folder), *words.split()]).output == printed, words


def test_a_log_of_the_second_release_gives_the_same_verdicts_and_keeps_its_open_call(tmp_path):
    found, posted = opened_from_dump(tmp_path, "release-2.sql")
    check_printed(tmp_path, "release-2.json")
    table = Table(start=False).post(found).press("next")
    table.stored[1] = table.record.setup, []
    assert posted == [] and table.press("next").game.verdict.challenger == table.id("Cem")


def test_games_from_before_callers_and_points_were_stored_give_the_same_verdicts(tmp_path):
    found, posted = opened_from_dump(tmp_path, "format-2-calls.sql")
    check_printed(tmp_path, "format-2-calls.json")
    table = Table(start=False).post(found).press("next")
    assert posted == [] and str(table.screen.question) == "Called exact?"
    table.stored[3] = table.record.setup, []
    assert table.press("bluff").game.verdict.lost == ((1, 1),)
