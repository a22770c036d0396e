"""What backup and restore cost, and what a kill at any system call leaves. Linux only; `kills` needs strace."""

import itertools
import os
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from contextlib import closing
from pathlib import Path
from urllib.request import Request

from benchmarks.history import long_history
from benchmarks.measuring import BLUFF
from companion.store import database, upkeep
from companion.store.backup.log_rows import LogRows, write_game
from companion.store.backup.zip_file import MOST_FILES, MOST_GAME_BYTES, MOST_ROW_BYTES
from tests.support.backups import backed_up, club, contents, restored, rezipped, with_log
from tests.support.page.own_table import DIRECT, Play

PHOTO_BYTES, PHOTO_BYTES_A_GAME = 100_000, 40_000  # 200 MB for 5,000 games
# The child is started from a bare interpreter: a process inherits the peak of the one that it was forked from.
_COST = (
    "import resource, subprocess, sys; subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True);"
    "used = resource.getrusage(resource.RUSAGE_CHILDREN); print(used.ru_utime + used.ru_stime, used.ru_maxrss)"
)
_WRITING_CALLS = ("write", "pwrite64", "ftruncate", "mkdir", "rename", "rmdir", "unlink", "chown", "lchown")


def _table(folder: Path, games: int, year: int) -> Path:
    """A long history with photos. Each game has times of its own, and so differs from all others."""
    folder = long_history(folder / str(year), games)
    with closing(upkeep.open_log(folder)) as log, database.transaction(log):
        for number in range(1, games + 1):
            game, date = LogRows(log).game(number), b'"at":"%d-%05d' % (year, number)
            for index, line in game.steps.items():
                at = line.index(b'"at":"')
                game.steps[index] = line[:at] + date + line[at + len(date) :]
            write_game(log, game)
    (folder / "photos").mkdir()
    for index in range(games * PHOTO_BYTES_A_GAME // PHOTO_BYTES):
        (folder / "photos" / f"{index % games + 1:06}-{os.urandom(6).hex()}.jpg").write_bytes(os.urandom(PHOTO_BYTES))
    return folder


def _cost(folder: Path, command: str, file: Path) -> str:
    arguments = [sys.executable, "-c", _COST, *BLUFF, "games", "--state", folder, command, file]
    seconds, peak = subprocess.run(arguments, stdout=subprocess.PIPE, check=True).stdout.split()
    return f"{float(seconds):.1f} s of CPU, {int(peak) * 1024 / 10**6:.0f} MB"


def sizes(root: Path) -> None:
    for games in (1_250, 2_500, 5_000):
        folder = root / str(games)
        ours, others, file = _table(folder, games, 2025), _table(folder, games, 2026), folder / "backup.zip"
        print(f"{games} games, log of {(ours / database.FILE).stat().st_size / 1e6:.0f} MB", flush=True)
        print("  backup:", _cost(ours, "backup", file), f"(ZIP of {file.stat().st_size / 1e6:.0f} MB)")
        for name, target in (("an empty folder", folder / "empty"), ("the same games", ours), ("other games", others)):
            print(f"  restore over {name}:", _cost(target, "restore", file), flush=True)
        shutil.rmtree(folder)


def page(root: Path) -> None:
    """The peak memory of a whole referee with no camera, while its page gives and takes 5,000 games."""

    def peak(play: Play) -> str:
        kilobytes = Path(f"/proc/{play.process.pid}/status").read_text().partition("VmHWM:")[2].split()[0]
        return f"{int(kilobytes) * 1024 / 10**6:.0f} MB"

    file = root / "backup.zip"
    with Play(_table(root, 5_000, 2025), "--camera", "none") as play, file.open("wb") as out:
        shutil.copyfileobj(DIRECT.open(f"{play.address}host/backup.zip"), out)
        print("backup from the page:", peak(play), flush=True)
    with Play(root / "empty", "--camera", "none") as play, file.open("rb") as body:
        DIRECT.open(Request(f"{play.address}host/restore", body, {"Content-Length": str(file.stat().st_size)})).read()
        print("restore from the page:", peak(play), flush=True)


def limits(root: Path) -> None:
    """Restores files that are just within the limits on files, on one game and on one row."""
    model = backed_up(club(root / "model", games=1))
    photos = {f"photos/000001-{index:012x}.jpg": b"x" for index in range(MOST_FILES - 10)}
    steps = b"".join(b'{"game":1,"step":%d,"a":1}\n' % index for index in range(MOST_GAME_BYTES // 30))
    row = b'{"game":1,"step":0,"a":[' + b"[]," * (MOST_ROW_BYTES // 3 - 20) + b"[]]}\n"
    for name, change in (
        ("files", lambda files: with_log(files | photos, files["log.jsonl"])),
        ("one game", lambda files: with_log(files, steps)),
        ("one row", lambda files: with_log(files, row)),
    ):
        print(f"at the limit on {name}:", _cost(root / name, "restore", rezipped(model, change)), flush=True)


def kills(root: Path) -> None:
    """Kills `bluff games restore` at each system call that changes a file, those within SQLite included."""
    file, empty = backed_up(club(root / "theirs", "Cem Dora", 1)), root / "empty"
    empty.mkdir()
    for original in (empty, club(root / "ours", is_last_open=True)):
        whole, copy, outcomes = shutil.copytree(original, root / f"{original.name}-whole"), root / "copy", Counter()
        restored(whole, file)
        states = {"old": contents(original), "new": contents(whole)}
        for call in _WRITING_CALLS:
            for count in itertools.count(1):
                shutil.rmtree(copy, ignore_errors=True)
                shutil.copytree(original, copy)
                strace = ["strace", "-o", os.devnull, f"--trace={call}", f"--inject={call}:signal=KILL:when={count}"]
                command = [*strace, *BLUFF, "games", "--state", copy, "restore", file]
                if subprocess.run(command, stdout=subprocess.DEVNULL).returncode == 0:
                    break
                found = contents(copy)
                outcomes[next((name for name, state in states.items() if state == found), "neither")] += 1
                restored(copy, file)
                assert contents(copy) == states["new"]
        print(f"killed over {original.name}:", dict(outcomes), flush=True)


if __name__ == "__main__":
    parts = {part.__name__: part for part in (sizes, page, limits, kills)}
    for name in sys.argv[1:] or parts:
        with tempfile.TemporaryDirectory() as temporary:
            parts[name](Path(temporary))
