"""Converting a log of format 1, also if it is damaged or the work is cut short. See also `test_releases.py`."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from companion.store import database, exports
from companion.store.folders import claim
from companion.store.history import History, HistoryError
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


def test_format_2_is_read_as_it_is_and_raised_with_the_same_rows(tmp_path):
    def rows():
        return [run_sql(tmp_path, f"SELECT * FROM {table}") for table in ("steps", "games", "preferences")]

    shutil.copy(Path(__file__).parent / "releases/8fa7094" / database.FILE, tmp_path)
    before, whole = rows(), games_in(tmp_path)
    assert version(tmp_path) == 2 and whole and all(whole.values())
    assert reopened(tmp_path)[1] == [] and (version(tmp_path), rows(), games_in(tmp_path)) == (3, before, whole)


@pytest.mark.parametrize("release", ["7649f11", "8fa7094"])
def test_an_old_log_that_cannot_be_written_is_read_and_offered(tmp_path, monkeypatch, release):
    shutil.copy(Path(__file__).parent / "releases" / release / database.FILE, tmp_path)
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
