"""The photos, recordings and boards that a restore adds: under which names, and how they are unpacked."""

import hashlib
import os
import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import takewhile
from pathlib import Path

from companion.store.backup.merging import Plan
from companion.store.backup.zip_file import BENCH_TABLE, BOARD, PIECE, BackupFile
from companion.store.folders import sync_folder

_OF_A_GAME = re.compile(r"(photos/|recordings/|damaged-game-)([0-9]+)(.*)")


@dataclass
class NewFiles:
    """The backup's files that the folder lacks."""

    targets: dict[str, str] = field(default_factory=dict)  # from the name in the backup to the name in the folder
    other_board: str | None = None  # where the backup's board is kept, if another one is in use


def files_to_add(folder: Path, backup: BackupFile, plan: Plan) -> NewFiles:
    files, board_goes_to = NewFiles(), ""
    if BOARD in backup.files and (folder / BOARD).exists():
        ours, theirs = _board_id([(folder / BOARD).read_bytes()]), _board_id(backup.pieces(BOARD))
        if ours != theirs:
            files.other_board = board_goes_to = f"boards/{theirs}/"
    for name in backup.files:
        target, is_replaced = name, False
        if found := _OF_A_GAME.fullmatch(name):
            place, digits, rest = found.groups()
            if number := plan.numbers.get(int(digits)):
                target = f"{place}{number:0{1 if place == 'damaged-game-' else 6}}{rest}"
            elif not plan.is_first and place != "photos/":  # a photo may be from before its game had a number
                continue  # its game is not in the backup, and its number may be another game's
        elif name == BENCH_TABLE:
            if not plan.is_first:
                continue  # it has the dice of that table's game in play
            is_replaced = True
        elif "/" not in name:  # the taught board
            target, is_replaced = board_goes_to + name, not (folder / BOARD).exists()
        if is_replaced or _adds_to(folder / target, backup, name):
            files.targets[name] = target
    return files


def _board_id(pieces: Iterable[bytes]) -> str:
    """A taught board's file names its picture by a hash, so the file alone tells two boards apart."""
    digest = hashlib.sha256()
    for piece in pieces:
        digest.update(piece)
    return digest.hexdigest()[:12]


def _adds_to(path: Path, backup: BackupFile, name: str) -> bool:
    """True if that file is missing, or is only the beginning of the backup's, as with a film that went on."""
    if not path.exists():
        return True
    if path.stat().st_size >= backup.files[name].file_size:
        return False
    with path.open("rb", buffering=PIECE) as ours:
        return all(piece.startswith(ours.read(len(piece))) for piece in backup.pieces(name))


def unpack(backup: BackupFile, files: NewFiles, into: Path, folder: Path) -> None:
    folders = {into.parent, folder}
    for name, target in files.targets.items():
        path = into / target
        for parent in reversed(list(takewhile(lambda each: each not in folders, path.parents))):
            make_folder(parent, folder)
            folders.add(parent)
        with path.open("wb") as out:
            _hand_over(path, folder)
            out.writelines(backup.pieces(name))
            out.flush()
            os.fsync(out.fileno())
    for each in folders:
        sync_folder(each)


def make_folder(path: Path, folder: Path) -> None:
    path.mkdir(exist_ok=True)
    _hand_over(path, folder)


def _hand_over(path: Path, folder: Path) -> None:
    """Gives it the state folder's owner. After a restore under sudo, the service must still be able to write."""
    with suppress(OSError, AttributeError):  # only root may do that, and Windows has no owners
        owner = folder.stat()
        os.chown(path, owner.st_uid, owner.st_gid, follow_symlinks=False)
