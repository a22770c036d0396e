"""Backup and restore with no referee running. tests/page/test_backups.py has them during play."""

import json
import os
import random
import shutil
import stat
import subprocess
import sys
import zipfile
from contextlib import closing
from pathlib import Path
from types import SimpleNamespace

import pytest
from click.testing import CliRunner

from companion.cli import main
from companion.rules.phrase import Refused
from companion.store import database, upkeep
from companion.store.backup import zip_file
from companion.store.backup.making import back_up
from companion.store.history import History
from companion.store.reader import LogReader
from companion.store.rows import write_rows
from tests.support.backups import backed_up, club, contents, restored, rezipped, with_about, with_log
from tests.support.logs import RELEASE_1, games_in, played, reopened, run_sql, store


@pytest.fixture(scope="module")
def models(tmp_path_factory):
    root = tmp_path_factory.mktemp("clubs")
    return club(root / "ours", is_last_open=True), club(root / "theirs", "Cem Dora", 3, is_last_open=True)


@pytest.fixture
def ours(models, tmp_path):
    return shutil.copytree(models[0], tmp_path / "ours")


@pytest.fixture
def theirs(models, tmp_path):
    return shutil.copytree(models[1], tmp_path / "theirs")


def rewrite(folder, change):
    """Replaces each step and summary by the rows that `change` gives for it."""
    query = "SELECT step FROM steps UNION ALL SELECT summary FROM games"
    rows = [json.loads(text) for (text,) in run_sql(folder, query)]
    log = upkeep.open_log(folder)
    log.executescript("DELETE FROM steps; DELETE FROM games")
    write_rows(log, [new for row in rows for new in change(row)])
    log.close()


def shortened(folder, game, steps):
    """As if that game had got no further."""
    rewrite(folder, lambda row: [] if row["game"] == game and row.get("step", steps) >= steps else [row])
    with closing(LogReader(folder)) as reader, closing(upkeep.open_log(folder)) as log:
        write_rows(log, [reader.summary(game)])
    return folder


def media(folder, number):
    """What the game's photo and its recording show."""
    history = History(folder)
    (seen,) = history.game(number).record.rounds()[0].tally.sightings
    assert seen.photo.startswith(f"{number:06}-")
    return history.photos.get(seen.photo).decode(), (folder / f"recordings/{number:06}/0001.mkv").read_text()


def test_an_empty_folder_becomes_the_same_but_for_the_secrets(ours, tmp_path):
    rewrite(ours, lambda row: [row | {"status": "unheard-of"} if row["game"] == 1 and "status" in row else row])
    History(ours).delete(2)
    (ours / "damaged-game-1-1.txt").write_text("remains")
    stored = contents(ours)
    for name in ("secret", "host-secret", "certificate.pem", "address.json", "photos/secret", "something-new"):
        (ours / name).write_text("hush")
    file = backed_up(ours)
    assert b"hush" not in file.read_bytes()
    restored(tmp_path / "new" / "folder", file)
    assert contents(tmp_path / "new" / "folder") == stored
    assert reopened(tmp_path / "new" / "folder") == reopened(ours)


def test_over_other_games_none_is_lost_and_the_open_game_is_still_offered(ours, theirs):
    before, mine, file = contents(ours), games_in(ours), backed_up(theirs)
    told = restored(ours, file)
    assert "Added 4 games, as numbers 4–7." in told and "New regulars: Cem, Dora." in told
    after = contents(ours)
    assert [key for key in before if before[key] != after[key]] == [("preferences", "regulars")]
    assert [media(ours, number + 3) for number in (1, 2, 3)] == [media(theirs, number) for number in (1, 2, 3)]
    assert {row.name: row.games for row in History(ours).standings()} == {"Anna": 2, "Ben": 2, "Cem": 3, "Dora": 3}
    opened, posted = reopened(ours)
    assert (opened.newest, opened.highest_number, posted) == ((3, mine[3][0]), 7, [])
    assert opened.preferences["regulars"] == ("Anna", "Ben", "Cem", "Dora")
    (other,) = ours.glob("boards/*")
    assert (other / "board.json").read_text() == "board of Cem Dora" and (other / "board-cem.jpg").exists()
    assert f"stays in use, and the backup's is kept in boards/{other.name}" in told

    assert "No game was added. 4 games were here already." in restored(ours, file) and contents(ours) == after
    (ours / "board.json").unlink()
    assert "now in use" in restored(ours, file) and (ours / "board.json").read_text() == "board of Cem Dora"


def test_restoring_each_other_gives_both_all_games_once(ours, theirs):
    restored(ours, backed_up(theirs))
    assert "Added 3 games" in restored(theirs, backed_up(ours))
    assert "No game was added" in restored(ours, backed_up(theirs))
    assert len(games_in(ours)) == len(games_in(theirs)) == 7


@pytest.mark.parametrize("is_shorter_here", [True, False])
def test_of_a_game_that_was_played_further_the_longer_is_kept(ours, tmp_path, is_shorter_here):
    whole, short = contents(ours), shortened(shutil.copytree(ours, tmp_path / "short"), 2, 2)
    (short / "recordings/000002/0001.mkv").write_text("Anna")
    here, there = (short, ours) if is_shorter_here else (ours, short)
    assert ("1 game was completed" in restored(here, backed_up(there))) == is_shorter_here
    assert contents(here) == whole


def test_a_game_that_went_two_ways_is_kept_twice_although_both_began_at_the_same_time(ours, tmp_path):
    other = shutil.copytree(ours, tmp_path / "other")
    rewrite(other, lambda row: [row | {"by": "phone"} if (row["game"], row.get("step")) == (2, 1) else row])
    file = backed_up(other)
    assert "Added 1 game, as number 4." in restored(ours, file)
    assert media(ours, 4) == media(ours, 2) and "No game was added" in restored(ours, file)


def test_two_games_that_are_alike_in_every_step_stay_two(ours, theirs):
    rewrite(theirs, lambda row: [row, row | {"game": 2}] if row["game"] == 1 else [])
    file = backed_up(theirs)
    assert "Added 2 games" in restored(ours, file) and "No game was added" in restored(ours, file)


@pytest.mark.parametrize("loss", ["deleted", "another status", "a flipped bit", "a lost step", "the log is cut"])
def test_a_game_that_was_lost_since_comes_back_under_its_number(ours, loss):
    whole, file = contents(ours), backed_up(ours)
    if loss == "deleted":
        History(ours).delete(2)
        History(ours).purge(2)
    elif loss == "another status":
        rewrite(ours, lambda row: [row | {"status": "in-a-bin"} if row["game"] == 2 and "status" in row else row])
    elif loss == "a flipped bit":
        run_sql(ours, "UPDATE steps SET step = replace(step, 'kind', 'kine') WHERE game = 2 AND number = 1")
    elif loss == "a lost step":
        run_sql(ours, "DELETE FROM steps WHERE game = 2 AND number = 1")
    else:
        os.truncate(ours / database.FILE, (ours / database.FILE).stat().st_size - 4096)
    restored(ours, file)
    assert contents(ours).items() >= whole.items() and all(games_in(ours).values()) and len(games_in(ours)) == 3


@pytest.mark.parametrize("is_binned_here", [True, False])
def test_a_game_that_is_in_the_bin_on_one_side_is_kept_with_all_its_steps(ours, tmp_path, is_binned_here):
    whole, short = games_in(ours), shortened(shutil.copytree(ours, tmp_path / "short"), 2, 2)
    History(ours).delete(2)
    here, there = (ours, short) if is_binned_here else (short, ours)
    restored(here, backed_up(there))
    assert games_in(here) == whole


def test_a_game_that_comes_back_is_not_offered_in_place_of_the_open_one(ours):
    file = backed_up(shortened(ours, 2, 2))
    History(ours).delete(3)
    restored(ours, file)
    assert len(games_in(ours)) == 3 and reopened(ours)[0].newest[0] == 2


def test_damaged_rows_are_carried_as_they_are(ours, theirs, tmp_path):
    run_sql(ours, "UPDATE steps SET step = CAST(x'ff0a22' AS TEXT) WHERE game = 2 AND number = 0")
    file = backed_up(ours)
    restored(tmp_path / "new", file)
    assert run_sql(tmp_path / "new", "SELECT hex(step) FROM steps WHERE game = 2 AND number = 0") == [("FF0A22",)]
    assert games_in(tmp_path / "new") == games_in(ours) and games_in(ours)[2] is None
    assert "Added 3 games" in restored(theirs, file) and "No game was added" in restored(theirs, file)


@pytest.mark.parametrize("kind", ["format 1", "broken"])
def test_an_old_or_a_broken_log_is_backed_up_and_left_alone(ours, tmp_path, kind):
    content = (RELEASE_1 / database.FILE if kind == "format 1" else ours / database.FILE).read_bytes()
    (ours / database.FILE).write_bytes(content := content if kind == "format 1" else bytes(100) + content[100:])
    assert CliRunner().invoke(main, ["games", "--state", str(ours), "backup", str(tmp_path / "b.zip")]).exit_code == 0
    restored(tmp_path / "new", tmp_path / "b.zip")
    assert (ours / database.FILE).read_bytes() == content
    assert games_in(tmp_path / "new") == games_in(ours) and len(games_in(ours)) >= 3
    assert "No game was added" in restored(ours, tmp_path / "b.zip")
    assert reopened(tmp_path / "new")[0] == reopened(ours)[0]


def test_a_backup_that_was_unpacked_and_zipped_again_restores_the_same(ours, tmp_path):
    def by_a_mac(files):
        yield from [("Bluff 2/", ""), ("Bluff 2/.DS_Store", "x"), ("Bluff 2/secret", "x")]
        for name in sorted(files):
            yield from [(f"Bluff 2/{name}", files[name]), (f"__MACOSX/Bluff 2/._{name}", "x")]

    restored(tmp_path / "new", rezipped(backed_up(ours), by_a_mac))
    assert contents(tmp_path / "new") == contents(ours)


def a_link():
    entry = zipfile.ZipInfo("photos/000001-000000000000.jpg")
    entry.external_attr = (stat.S_IFLNK | 0o777) << 16
    return entry


BAD_FILES = {
    "no backup of Bluff": [lambda _: [("notes.txt", "x")], lambda _: [("backup.json", "{}")]],
    "a game's recording": [lambda _: [("recording.json", "{}")]],
    "a trial": [lambda _: [("recording.json", "{}"), ("check.json", "{}")]],
    "one round's photos": [lambda _: [("labels.jsonl", "{}")]],
    "newer release": [lambda files: with_about(files, version=2), lambda files: with_about(files, log_format=99)],
    "leads outside": [
        lambda files, name=name: [*files.items(), (name, "x")] for name in ("../x", "/x", "a\\..\\..\\x", "C:x")
    ],
    "is a link": [lambda files: [*files.items(), (a_link(), "../secret")]],
    "twice": [lambda files: [*files.items(), ("board.json", "x")]],
    "several backups": [lambda files: [*files.items(), ("a/backup.json", "x")]],
    "in one row": [lambda files: with_log(files, b" " * (zip_file.MOST_ROW_BYTES + 5))],
    "damaged": [
        lambda files: [each for each in files.items() if "000002" not in each[0]],
        lambda files: (files | {"board.json": b"other"}).items(),
        lambda files: with_about(files, version="one"),
        *(
            lambda files, log=log: with_log(files, log)
            for log in (b"[]", b"[" * 10**5, b'{"game":1,"x":1}', b'{"game":-1,"step":0}', b'{"game":1,"step":"a"}')
        ),
    ],
}


@pytest.mark.filterwarnings("ignore:Duplicate name")
@pytest.mark.parametrize("cause", BAD_FILES)
def test_a_bad_file_is_refused_with_its_cause(ours, theirs, cause):
    before, file = contents(ours), backed_up(theirs)
    for change in BAD_FILES[cause]:
        with pytest.raises(Refused, match=cause):
            restored(ours, rezipped(file, change))
    assert contents(ours) == before


def test_a_file_that_is_cut_short_or_has_a_flipped_bit_changes_nothing(ours, tmp_path):
    whole, bad, chance = backed_up(ours).read_bytes(), tmp_path / "bad.zip", random.Random(0)
    for length in range(0, len(whole), 97):
        bad.write_bytes(whole[:length])
        with pytest.raises(Refused, match="cut short"):
            restored(tmp_path / "never", bad)
    refused = 0
    for place in range(0, len(whole), 53):
        bad.write_bytes(whole[:place] + bytes([whole[place] ^ 1 << chance.randrange(8)]) + whole[place + 1 :])
        try:
            restored(tmp_path / str(place), bad)
        except Refused:
            refused += 1
            assert not (tmp_path / str(place)).exists()
        else:  # the bit was in a date, or the like
            assert contents(tmp_path / str(place)) == contents(ours)
    assert refused > len(whole) / 53 / 2 and not (tmp_path / "never").exists()


@pytest.mark.parametrize("limit", ["BYTES", "FILES", "GAMES", "ROWS", "LOG_BYTES", "GAME_BYTES"])
def test_what_is_too_large_to_restore_is_never_made(ours, tmp_path, monkeypatch, limit):
    file = backed_up(ours)
    monkeypatch.setattr(zip_file, f"MOST_{limit}", 2)
    with pytest.raises(Refused, match="more than"):
        restored(tmp_path / "new", file)
    with pytest.raises(Refused, match="at most"):
        back_up(ours, tmp_path / "second.zip")
    assert sorted(tmp_path.iterdir()) == [ours, file]


def test_a_restore_for_which_there_is_no_room_changes_nothing(ours, theirs, monkeypatch):
    before, file = contents(ours), backed_up(theirs)
    with monkeypatch.context() as patch, pytest.raises(Refused, match=r"lacks \d+ MB"):
        patch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=10**6))
        restored(ours, file)
    open_log = upkeep.open_log

    def filling_up(*arguments):
        (connection := open_log(*arguments)).execute("PRAGMA max_page_count = 1")
        return connection

    monkeypatch.setattr(upkeep, "open_log", filling_up)
    with pytest.raises(Refused, match="no room"):
        restored(ours, file)
    assert contents(ours) == before and not (ours / "restoring").exists()


def test_the_commands_say_what_they_did_or_why_not(ours, tmp_path, bluff):
    file, new = tmp_path / "all.zip", tmp_path / "new"
    assert CliRunner().invoke(main, ["games", "--state", str(ours), "backup", str(file)]).output == f"Saved {file}.\n"
    assert "Added 3 games" in CliRunner().invoke(main, ["games", "--state", str(new), "restore", str(file)]).output
    saved = file.read_bytes()
    for arguments, cause in (
        ([new, "backup", file], "already a file"),
        ([new, "backup", tmp_path / "no" / "such.zip"], "cannot be written"),
        ([tmp_path / "none", "backup", tmp_path / "b.zip"], "does not exist"),
        ([new, "restore", tmp_path / "none.zip"], "cannot be read"),
    ):
        done = CliRunner().invoke(main, ["games", "--state", *map(str, arguments)])
        assert done.exit_code == 2 and cause in done.output
    done = bluff("games", "--state", new, "restore", ours / "board.json")
    assert (done.returncode, done.stderr.count("\n")) == (2, 1) and "board.json: it is no ZIP" in done.stderr
    assert file.read_bytes() == saved


@pytest.mark.skipif(os.name != "posix" or os.geteuid(), reason="only root can give files away")
def test_under_sudo_all_belongs_to_the_folders_owner(theirs, tmp_path):
    (service := tmp_path / "service").mkdir()
    os.chown(service, 1234, 1235)
    restored(service, backed_up(theirs))
    assert {(path.stat().st_uid, path.stat().st_gid) for path in service.rglob("*")} == {(1234, 1235)}


@pytest.mark.skipif(not hasattr(os, "fork"), reason="it forks")
def test_a_restore_that_is_killed_at_any_write_leaves_the_old_state_or_the_new(ours, tmp_path):
    file = backed_up(club(tmp_path / "small", "Cem Dora", 1))
    command = [sys.executable, "-m", "tests.support.backups", ours, file, tmp_path / "killed"]
    subprocess.run(command, check=True, cwd=Path(__file__).parents[2])
    old, _, new = contents(ours), restored(ours, file), contents(ours)
    outcomes = []
    for folder in sorted((tmp_path / "killed").iterdir(), key=lambda path: int(path.name)):
        if len(outcomes) % 2:  # a referee comes first, and otherwise a command
            assert reopened(folder)[1] == [] and not list(folder.glob("restoring/*"))
        outcomes.append([old, new].index(contents(folder)))
    assert outcomes == sorted(outcomes) and outcomes.count(0) > 10 and outcomes.count(1) > 5


@pytest.mark.parametrize("cut", [3000, 9000, 21000, 40000])
def test_a_log_that_was_cut_short_is_named_in_its_backup_and_mended_by_an_older_one(tmp_path, cut):
    folder = tmp_path / "club"
    store(folder, played(6))
    good, whole, log = backed_up(folder), games_in(folder), folder / database.FILE
    os.truncate(log, log.stat().st_size - cut)
    assert "Keep your older backups" in str(back_up(folder, tmp_path / "worse.zip")[-1])
    assert all(game.number > 0 for game in History(folder).games(99))
    restored(folder, good)
    assert games_in(folder) == whole
    restored(folder, tmp_path / "worse.zip")
    assert games_in(folder) == whole
