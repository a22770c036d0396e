"""Damage costs only what it is in, and is never silent."""

import json

import pytest

from companion.status.faults import Notice
from companion.store import codec, database, upkeep
from companion.store.history import History
from companion.store.rows import write_rows
from tests.support.logs import flip_bits, games_in, played, reopened, run_sql, store


@pytest.fixture(scope="module")
def five_games(tmp_path_factory):
    folder = tmp_path_factory.mktemp("log")
    store(folder, played(5))
    return folder


@pytest.fixture
def folder(five_games, tmp_path):
    (tmp_path / database.FILE).write_bytes((five_games / database.FILE).read_bytes())
    return tmp_path


def damaged_in(folder):
    return [number for number, game in games_in(folder).items() if game is None]


def test_single_flipped_bits(five_games, tmp_path):
    """benchmarks/history.py flips 1,000."""
    outcomes = flip_bits(five_games, tmp_path / "copy", 100)
    assert outcomes["0 games damaged"] > 10 < outcomes["1 games damaged"]
    assert not any(outcomes[f"{many} games damaged"] for many in range(2, 6))


@pytest.mark.parametrize(
    "statement",
    [
        """UPDATE steps SET step = '["bix"]' WHERE game = 2 AND number = 3""",
        "UPDATE steps SET step = replace(step, '\"count\":', '\"count\":1') WHERE game = 2",
        "UPDATE steps SET step = CAST(x'ff' AS TEXT), checksum = 7 WHERE game = 2 AND number = 0",
    ],
)
def test_a_damaged_game_is_named_skipped_and_can_be_deleted(folder, bluff, statement):
    run_sql(folder, statement)
    listed, standings, table = (
        bluff("games", "--state", folder, *words.split())
        for words in ("list --json", "standings --json", "export --csv")
    )
    for done in (listed, standings, table):
        assert (
            done.returncode == 0 and done.stderr.startswith("bluff: game 2 is damaged") and done.stderr.count("\n") == 1
        )
    assert [json.loads(line)["game"] for line in listed.stdout.splitlines()] == [5, 4, 3, 1]
    assert {json.loads(line)["games"] for line in standings.stdout.splitlines()} == {4}
    assert {line[0] for line in table.stdout.splitlines()[1:]} == set("1345")
    assert "game 2 is damaged" in bluff("games", "--state", folder, "show", 2).stderr
    assert "game 2 is damaged" in bluff("doctor", "--state", folder, "--only", "log").stdout
    assert bluff("games", "--state", folder, "delete", 2, "--yes").returncode == 0
    assert list(games_in(folder)) == [5, 4, 3, 1]


@pytest.mark.parametrize("lost", ["number = 4", "number > 4", "number >= 0"])
def test_lost_steps_do_not_pass_for_a_shorter_game(folder, lost):
    run_sql(folder, f"DELETE FROM steps WHERE game = 3 AND {lost}")
    warnings = []
    assert damaged_in(folder) == [3] and History(folder, warn=warnings.append).check() == 4
    assert [each.number for each in warnings] == [3]


def test_a_lost_summary_costs_nothing(five_games, folder):
    run_sql(folder, "DELETE FROM games WHERE id IN (2, 5)")
    assert games_in(folder) == games_in(five_games) and reopened(folder) == reopened(five_games)
    assert History(folder).standings() == History(five_games).standings()
    assert list(History(folder).results()) == list(History(five_games).results())


def test_a_damaged_newest_game_is_announced_and_costs_no_other(folder):
    run_sql(folder, """UPDATE steps SET step = '["bix"]' WHERE game = 5 AND number = 3""")
    found, (notice,) = reopened(folder)
    assert (found.newest, found.highest_number, found.preferences["language"]) == (None, 5, "de")  # it was won
    assert str(notice.detail).startswith("game 5 is damaged") and damaged_in(folder) == [5]


@pytest.mark.parametrize(
    ("name", "value"),
    [("language", "fr"), ("language", []), ("board", [[7, 7]]), ("setup", None), ("setup", {"options": ["rerol"]})],
)
def test_a_bad_preference_falls_back_by_itself_and_is_announced_once(folder, name, value):
    good = reopened(folder)[0].preferences
    if isinstance(value, dict):
        value = codec.write_setup(good["setup"]) | value
    connection = upkeep.open_log(folder)
    write_rows(connection, [{"preference": name, "value": value}])
    connection.close()
    found, (notice,) = reopened(folder)
    assert found.preferences == {other: good[other] for other in good if other != name} and name in str(notice.detail)
    assert reopened(folder) == (found, []) and not damaged_in(folder)


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: bytes(100) + data[100:],
        lambda data: bytes(4096) + data[4096:],
        lambda data: data.replace(b"CREATE TABLE steps", b"CREATE TABLF steps"),
        lambda data: data.replace(b"summary TEXT", b"summory TEXT"),
        lambda data: data[:4096] + bytes(8) + data[4104:],
    ],
)
def test_a_broken_file_is_rebuilt_with_every_game_and_the_old_one_is_kept(five_games, folder, damage):
    broken = damage((folder / database.FILE).read_bytes())
    for number in (1, 2):
        (folder / database.FILE).write_bytes(broken)
        warnings = []
        assert len(History(folder, warn=warnings.append).games(9)) == 5 and "as far as possible" in str(warnings[0])
        found, posted = reopened(folder)
        assert found == reopened(five_games)[0] and [type(each) for each in posted] == [Notice]
        assert (folder / f"damaged-{number}.sqlite3").read_bytes() == broken
        assert games_in(folder) == games_in(five_games)


def test_a_header_that_says_read_only_is_repaired(five_games, folder):
    content = (folder / database.FILE).read_bytes()
    (folder / database.FILE).write_bytes(content[:18] + b"\6" + content[19:])
    assert [type(each) for each in reopened(folder)[1]] == [Notice] and games_in(folder) == games_in(five_games)


def test_a_repair_keeps_the_files_rights(folder):
    (folder / database.FILE).chmod(0o600)
    upkeep.repair(folder)
    assert (folder / database.FILE).stat().st_mode & 0o777 == 0o600


def test_a_repair_brings_no_deleted_game_back_and_keeps_the_bin(five_games, folder):
    history = History(folder)
    for number in (2, 3, 4):
        history.delete(number)
    history.purge(2)
    stale = (folder / database.FILE).read_bytes()
    history.bring_back(4)
    (folder / database.FILE).write_bytes((folder / database.FILE).read_bytes() + stale)  # old rows lie about
    (folder / database.FILE).write_bytes(bytes(100) + (folder / database.FILE).read_bytes()[100:])
    reopened(folder)
    assert list(games_in(folder)) == [5, 4, 1] and [each["game"] for each in history.binned()] == [3]
    history.bring_back(3)
    assert games_in(folder)[3] == games_in(five_games)[3]


def test_a_file_that_is_cut_short_keeps_its_first_games_and_names_the_others(folder):
    content = (folder / database.FILE).read_bytes()
    (folder / database.FILE).write_bytes(content[: len(content) * 3 // 4])
    assert reopened(folder)[1] and games_in(folder)[1] and len(games_in(folder)) == 5 and 5 in damaged_in(folder)


@pytest.mark.parametrize("content", [b"", b"not a database" * 99, None])
def test_a_log_that_is_empty_foreign_or_missing_beside_its_photos_is_announced(tmp_path, content):
    if content is None:
        (tmp_path / "photos").mkdir()
    (tmp_path / ("photos/000001-0123456789ab.jpg" if content is None else database.FILE)).write_bytes(content or b"")
    found, posted = reopened(tmp_path)
    assert found.newest is None and [type(each) for each in posted] == [Notice] and reopened(tmp_path)[1] == []
    assert found.highest_number == (content is None)


def test_a_repair_that_a_power_cut_interrupted_is_finished(five_games, folder):
    (folder / database.FILE).rename(folder / "games.new")
    assert reopened(folder) == reopened(five_games)
