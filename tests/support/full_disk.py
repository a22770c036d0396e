"""Frees a disk that is really full from the host's page, in each way. Its argument is a small, empty file system."""

import json
import shutil
import sys
from contextlib import suppress
from pathlib import Path

from companion.game import actions
from companion.store import game_log, room
from companion.store.history import History
from tests.page.test_routes import ask_as_host
from tests.support.logs import played, store
from tests.support.threaded_referee import Rig, until

# What the host deletes, and whether the disk was already full when the referee first started.
WAYS = [
    (["/games/1", "/bin"], False),
    (["/games/1/recording"], False),
    (["/bin/2"], False),
    (["/photos-before/2"], False),
    (["/bin/2", "/games/1"], True),
]


def fill(disk):
    with suppress(OSError), (disk / "filler").open("ab", buffering=0) as filler:
        while True:
            filler.write(bytes(4096))
    assert room.free_bytes(disk) == 0


def free_it(disk, paths, was_full_at_the_start):
    folder = disk / "state"
    store(folder, played(2, "Anna=1 Ben=1"))
    History(folder).delete(2)
    for name in ("photos/000001-0123456789ab.jpg", "photos/000002-0123456789ab.jpg", "recordings/000001/0001.mkv"):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(bytes(200_000))
    if was_full_at_the_start:
        (folder / room.RESERVE).unlink()
        fill(disk)
    table = Rig(folder, page=True, camera=False)
    table.do(actions.NewGame()).start("Cem Dora") if table.view.record else table.start("Cem Dora")
    for number in range(1000):
        fill(disk)
        if "disk is full" in str(table.view.status.fault_in("log")):
            break
        table.do(actions.Rename(1, f"Cem {number}"))
    table.do(actions.CallBluff())
    fill(disk)
    assert json.loads(ask_as_host(table, "/storage")[1])["bytes"]["bin"] == 200_000
    assert table.view.status.fault_in("log")
    for path in paths:
        assert ask_as_host(table, path, "DELETE")[0] == 204, path
    until(lambda: not table.view.status.faults)
    assert History(folder).game(3).record == table.view.record
    table.stop()
    shutil.rmtree(folder)
    (disk / "filler").unlink()


if __name__ == "__main__":
    game_log.CHECK_SECONDS = 0.05
    for way in WAYS:
        free_it(Path(sys.argv[1]), *way)
        print("freed by", *way[0])
