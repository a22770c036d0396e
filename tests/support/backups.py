"""Folders to back up, and restores that are killed.

Run as a module, it restores a file into many copies of a folder, and kills each of those restores one write later.
"""

import itertools
import json
import os
import shutil
import signal
import sqlite3
import sys
import zipfile
from contextlib import closing
from pathlib import Path
from types import SimpleNamespace

from companion.game import actions
from companion.store import database
from companion.store.backup import zip_file
from companion.store.backup.making import back_up
from companion.store.backup.restoring import restore
from companion.store.history import History
from tests.support.bare_referee import Table
from tests.support.logs import store

WRITES = {"mkdir", "chown", "chmod", "writelines", "fsync", "rename", "replace", "rmdir", "unlink", "executemany"}


def club(folder, players="Anna Ben", games=2, is_last_open=False):
    """A folder with games of one round each, all with a photo and a recording, and with a taught board."""
    first, second = players.split()
    table, files = Table(f"{first}=1 {second}=1", start=False).do(actions.SetLanguage("de")), {}
    for number in range(1, games + 1):
        photo = f"{number:06}-{os.urandom(6).hex()}.jpg"
        table.press("next").dial(first, "1x2").press("bluff").see("23", photo=photo).press("next")
        files[f"photos/{photo}"] = files[f"recordings/{number:06}/0001.mkv"] = f"{players} {number}"
    if is_last_open:
        table.press("next").dial(first, "1x3")
        files[f"recordings/{games + 1:06}/0001.mkv"] = f"{players} {games + 1}"
    store(folder, table)
    files |= {"board.json": f"board of {players}", f"board-{first.lower()}.jpg": players, "bench-table.json": players}
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder


def backed_up(folder):
    """Gives the path of a new backup, which lies beside the folder."""
    file = next(path for n in itertools.count() if not (path := folder.with_name(f"{folder.name}-{n}.zip")).exists())
    back_up(folder, file)
    return file


def restored(folder, file):
    """Gives what the restore says."""
    with file.open("rb") as opened:
        return " ".join(map(str, restore(folder, opened)))


def contents(folder):
    """Every row and every other file, as the next command finds them."""
    History(folder)
    paths = (path for path in folder.rglob("*") if path.is_file() and not path.name.startswith(("games.", "reserve")))
    found = {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}
    if (folder / database.FILE).exists():
        with closing(sqlite3.connect(folder / database.FILE)) as log:
            for table in ("steps", "games", "preferences"):
                found |= {(table, *row[:-2]): row[-2:] for row in log.execute(f"SELECT * FROM {table}")}
    return found


def rezipped(file, change):
    """A copy of a ZIP. `change` is given its files by name, and gives the new ones as pairs."""
    with zipfile.ZipFile(file) as old, zipfile.ZipFile(new := file.with_name("new.zip"), "w", 8) as archive:
        for name, data in change({name: old.read(name) for name in old.namelist()}):
            archive.writestr(name, data)
    return new


def with_about(files, **changes):
    return (files | {"backup.json": json.dumps(json.loads(files["backup.json"]) | changes)}).items()


def with_log(files, log):
    """With another log, and a checksum that fits."""
    files = files | {"log.jsonl": log}
    entries = {name: SimpleNamespace(file_size=len(data), CRC=zipfile.crc32(data)) for name, data in files.items()}
    del entries["backup.json"]
    return with_about(files, checksum=zip_file.checksum_of(entries))


def _restore_until(folder, file, writes):
    def count(_, event, function):
        nonlocal writes
        if event == "c_return" and function.__name__ in WRITES and (writes := writes - 1) == 0:
            os.kill(os.getpid(), signal.SIGKILL)

    sys.setprofile(count)
    restored(folder, file)


def kill_at_every_write(original, file, copies):
    for writes in itertools.count(1):
        folder = shutil.copytree(original, copies / str(writes))
        if not (child := os.fork()):
            _restore_until(folder, file, writes)
            os._exit(0)
        if (status := os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])) != -signal.SIGKILL:
            sys.exit(status)


if __name__ == "__main__":
    kill_at_every_write(*map(Path, sys.argv[1:]))
