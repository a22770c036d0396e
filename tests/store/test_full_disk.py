"""With no byte free, the host can still delete, and the rounds that wait are then saved."""

import sqlite3
import subprocess
import sys
import threading
from pathlib import Path

import pytest

from companion.game import actions
from companion.status.faults import Fault, FaultCleared
from companion.store import database, game_log, room
from companion.store.history import DiskFull, History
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
