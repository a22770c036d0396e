import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from companion.messages import actions
from companion.messages.effects import LogStart, LogSteps, LogWithdrawal, Remember
from companion.messages.inputs import Fault, Mended
from companion.messages.steps import Undone
from companion.rules.events import Reseat
from companion.rules.notation.writing import write_game
from companion.store import database
from companion.store.folders import AlreadyRunning
from companion.store.game_log import GameLog
from companion.store.history import History
from companion.store.photos import PhotoStore
from tests.table import Table, setup_of

FORMAT_1 = Path(__file__).parent / "format-1.sql"


def evening():
    """Every kind of step."""
    table = Table("Anna=2 Ben=2 Gül=2", "bluff reroll").dial("Anna", "2x3").press("hold").choose("Show dice", "Ben")
    table.dial("Ben", "3x3").press("bluff").see("3312*", "too-few", photo="000001-0123456789ab.jpg", where=(1, 2))
    for action in (
        actions.AddDie(0, "5", 7, 8),
        actions.LookAgain(),
        actions.Undo(),
        actions.SetCount(2),
        actions.Proceed(),
    ):
        assert table.tap(action) is None
    for action in (actions.Proceed(), actions.Rename("Ben", "Bo"), Reseat(setup_of("Gül=2 Anna=2 Bo=1").players, 1)):
        assert table.tap(action) is None
    table.tap(actions.MarkBoard(((0.1, 0.2), (0.3, 0.2), (0.3, 0.4))))
    return table


def store(log, effects):
    for effect in effects:
        if isinstance(effect, LogStart | LogSteps | LogWithdrawal | Remember):
            log.write(effect)
    return log


def reopened(folder):
    reports = []
    with closing(GameLog(folder, reports.append)) as log:
        return log, reports


def test_a_game_and_the_preferences_come_back_whole(tmp_path):
    table = evening()
    store(GameLog(tmp_path, pytest.fail), table.effects).close()
    log, reports = reopened(tmp_path)
    assert (log.newest, log.preferences, log.next_game, reports) == (
        (1, table.state.record),
        table.state.preferences,
        2,
        [],
    )


def test_format_1_still_opens(tmp_path):
    """The dump is of a log as it was first written. It is never made anew."""
    with closing(sqlite3.connect(tmp_path / database.FILE)) as connection:
        connection.executescript(FORMAT_1.read_text())
    log, reports = reopened(tmp_path)
    record = log.newest[1]
    assert reports == [] and log.preferences.board == ((0.1, 0.2), (0.3, 0.2), (0.3, 0.4))
    assert write_game(record.setup, record.events).split("\n")[2:] == [
        *("players Anna=2 Bo=2 Gül=2", "", "Anna 2x3", "Bo shows", "Bo 3x3", "Gül challenge", "reveal count 2", ""),
        *("seats Anna=2 Bo=1 Gül=2", ""),
    ]
    (seen,) = record.rounds[0].tally.sightings
    assert (seen.photo, seen.dice[-1].corrected, len(seen.dice)) == ("000001-0123456789ab.jpg", True, 6)


def test_a_withdrawn_rematch_gives_back_the_game_before(tmp_path):
    table = Table("A=1 B=1").round("A", "2x3", "12").press("next next back back")
    store(GameLog(tmp_path, pytest.fail), table.effects).close()
    log, _ = reopened(tmp_path)
    assert (log.newest, log.next_game) == ((1, table.state.record), 3)


def test_a_second_referee_is_refused(tmp_path):
    with closing(GameLog(tmp_path, pytest.fail)), pytest.raises(AlreadyRunning):
        GameLog(tmp_path, pytest.fail)


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"not a database" * 99,
        lambda data: data[:5000],
        lambda data: data[:4096] + bytes(len(data) - 4096),
        lambda data: data.replace(b'"settle"', b'"sextle"'),
        lambda data: data.replace(b'"settle"', b'"se\xfftle"'),
        lambda data: data.replace(b'["call","Ben"', b'["call","Bxn"'),
    ],
)
def test_a_damaged_log_is_set_aside_and_never_overwritten(tmp_path, damage):
    store(GameLog(tmp_path, pytest.fail), evening().effects).close()
    damaged = damage((tmp_path / database.FILE).read_bytes())
    for number in (1, 2):
        (tmp_path / database.FILE).write_bytes(damaged)
        log, reports = reopened(tmp_path)
        assert [report.part for report in reports] == ["history"] and log.newest is None
        assert (tmp_path / f"damaged-{number}.sqlite3").read_bytes() == damaged


def test_a_log_of_a_newer_release_is_left_alone(tmp_path):
    with closing(sqlite3.connect(tmp_path / database.FILE)) as connection:
        connection.execute("PRAGMA user_version = 2")
    before, reports = (tmp_path / database.FILE).read_bytes(), []
    store(GameLog(tmp_path, reports.append), evening().effects).close()
    assert "upgrade bluff" in reports[0].detail and (tmp_path / database.FILE).read_bytes() == before


def test_on_a_full_disk_play_goes_on_and_the_log_catches_up(tmp_path, monkeypatch):
    open_to_write, table, reports = database.open_to_write, evening(), []

    def cramped(folder):
        connection = open_to_write(folder)
        connection.execute("PRAGMA max_page_count = 1")  # SQLite raises this to the present size
        return connection

    monkeypatch.setattr(database, "open_to_write", cramped)
    log = GameLog(tmp_path, reports.append)
    while not reports:
        store(log, table.effects)
        table.effects.clear()
        table.tap(actions.Rename(table.state.game.players[0].name, f"N{table.view.revision}"))
    assert isinstance(reports[0], Fault) and "full" in reports[0].detail
    monkeypatch.undo()
    store(log, table.effects).close()
    assert reports[-1] == Mended("log") and reopened(tmp_path)[0].newest[1] == table.state.record


def test_a_folder_that_cannot_be_made_is_a_warning(tmp_path):
    (tmp_path / "file").touch()
    reports = []
    store(GameLog(tmp_path / "file" / "state", reports.append), evening().effects).close()
    assert {report.part for report in reports} == {"log"}


def test_a_read_only_disk_still_offers_steps_that_were_only_in_the_journal(tmp_path):
    table = evening()
    with closing(store(GameLog(tmp_path / "live", pytest.fail), table.effects)):
        shutil.copytree(tmp_path / "live", tmp_path / "cut", ignore=shutil.ignore_patterns("*-shm"))
    with closing(database._copy_in_memory(tmp_path / "cut" / database.FILE)) as connection:
        assert database.load_game(connection, 1).record() == table.state.record
    assert not (tmp_path / "cut" / f"{database.FILE}-shm").exists()


def test_a_game_that_is_deleted_under_the_referee_is_written_again_if_play_goes_on(tmp_path):
    log = store(GameLog(tmp_path, pytest.fail), evening().effects)
    History(tmp_path).delete(1)
    store(log, [LogSteps(1, (Undone(),))]).close()
    assert len(History(tmp_path).game(1).record.rounds) == 1


def test_photos_are_kept_within_their_limit_oldest_game_first(tmp_path):
    photos = PhotoStore(tmp_path, limit_mb=0.25)
    names = [photos.hold(game, bytes(100_000)) for game in (1, 2, 3, 4)]
    photos.keep(names[:3])
    assert sorted(path.name for path in (tmp_path / "photos").iterdir()) == names[1:3]
    assert PhotoStore(tmp_path).get("../" + database.FILE) is None


def test_photos_can_be_switched_off_and_are_still_evidence(tmp_path):
    photos = PhotoStore(tmp_path, keep=False)
    photos.keep([name := photos.hold(1, b"jpeg")])
    assert photos.get(name) == b"jpeg" and not list(tmp_path.iterdir())
