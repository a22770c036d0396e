"""With no byte free, the host can still delete, and the rounds that wait are then saved."""

import io
import sqlite3
import subprocess
import sys
import threading
from pathlib import Path

import pytest

from companion.game import actions
from companion.status.faults import Fault, FaultCleared
from companion.store import database, game_log, room
from companion.store.backup.making import Backup, InPlay
from companion.store.backup.restoring import restore
from companion.store.history import DiskFull, History
from companion.store.usage import Usage
from tests.store.test_game_log import play_on
from tests.support.full_disk import WAYS
from tests.support.logs import opened, played, write
from tests.support.threaded_referee import until


def test_on_a_file_system_that_is_really_full(tmp_path):
    mounted = ["unshare", "-rm", "sh", "-c", 'mount -t tmpfs -o size=3m disk "$0" && exec "$@"', tmp_path]
    if sys.platform != "linux" or subprocess.run([*mounted, "true"], capture_output=True).returncode:
        pytest.skip("no file system can be mounted here")
    command = [*mounted, sys.executable, "-m", "tests.support.full_disk", tmp_path]
    done = subprocess.run(command, capture_output=True, text=True, cwd=Path(__file__).parents[2], timeout=300)
    assert done.stdout.count("freed by") == len(WAYS), done.stderr


@pytest.fixture
def waiting(tmp_path, monkeypatch):
    """A log with a step that waits. As a stand-in for a full disk, nothing is written while the reserve is whole."""
    posted, table, transaction = [], played(1).press("next"), database.transaction
    monkeypatch.setattr(game_log, "CHECK_SECONDS", 0.02)
    log = write(opened(tmp_path, posted.append), table.effects)

    def cramped(connection):
        reserve = tmp_path / room.RESERVE
        if not reserve.exists() or reserve.stat().st_size == room.RESERVE_BYTES:
            error = sqlite3.OperationalError("database or disk is full")
            error.sqlite_errorcode = sqlite3.SQLITE_FULL
            raise error
        return transaction(connection)

    monkeypatch.setattr(database, "transaction", cramped)
    monkeypatch.setattr(room, "free_bytes", lambda _: 0)
    play_on(log, table, actions.CallBluff())
    assert "make" in str(until(lambda: posted)[0].detail) and "restart" not in str(posted[0].detail)
    yield log, table, posted
    log.close()


def test_deleting_draws_on_the_reserve_and_the_waiting_steps_are_saved(tmp_path, waiting):
    log, table, posted = waiting
    History(tmp_path).delete(1)
    log.wait_until_saved()
    until(lambda: FaultCleared("log") in posted)
    assert History(tmp_path).game(2).record == table.record


def test_a_backup_has_the_waiting_steps_or_says_that_it_has_not(tmp_path, tmp_path_factory, waiting, monkeypatch):
    log, table, _ = waiting
    assert "Rounds that wait" in str(Backup(tmp_path).left_out[0])
    backup, elsewhere = Backup(tmp_path, InPlay(frozenset(), log.unsaved_games(), False)), tmp_path_factory.mktemp("b")
    file = io.BytesIO(b"".join(backup.pieces()))
    monkeypatch.undo()
    restore(elsewhere, file)
    assert History(elsewhere).game(2).record == table.record and History(elsewhere).check() == 2 and not backup.left_out


def test_the_photos_of_restored_games_can_go_although_the_game_in_play_has_a_lower_number():
    assert Usage(0, 0, {3: 10, 4: 20, 5: 40}, {}, 0).old_photos(in_play=3) == [(5, 20), (6, 60)]


def test_stopping_uses_the_reserve_for_the_waiting_steps(tmp_path, waiting, caplog):
    waiting[0].close()
    assert History(tmp_path).game(2).record == waiting[1].record and not caplog.text


def test_without_a_reserve_deleting_names_the_remedy_and_stopping_names_the_loss(tmp_path, waiting, caplog):
    (tmp_path / room.RESERVE).unlink()
    with pytest.raises(DiskFull, match="delete a recording"):
        History(tmp_path).delete(1)
    waiting[0].close()
    assert "are lost" in caplog.text


def test_a_disk_that_stalls_for_long_is_said(tmp_path, monkeypatch):
    posted, table, disk = [], played(1).press("next"), threading.Event()
    log = write(opened(tmp_path, posted.append), table.effects)
    monkeypatch.setattr(database, "transaction", lambda *a, real=database.transaction: disk.wait() and real(*a))
    monkeypatch.setattr(game_log, "LONGEST_WAIT_SECONDS", 0.01)
    monkeypatch.setattr(game_log, "STALL_SECONDS", 0)
    play_on(log, table, actions.CallBluff())
    until(lambda: log.save() or Fault("log", game_log.STALLED) in posted)
    disk.set()
    log.close()
    assert posted[-1] == FaultCleared("log") and History(tmp_path).game(2).record == table.record
