"""The sentences that tell the host what a restore has done."""

from collections.abc import Iterator
from pathlib import Path

from companion.rules.phrase import Phrase, say, say_n
from companion.store.backup.merging import Plan
from companion.store.backup.merging_preferences import with_numbers
from companion.store.backup.new_files import NewFiles
from companion.store.backup.zip_file import BOARD
from companion.store.stored_game import Status


def told_of_games(plan: Plan) -> Iterator[Phrase]:
    added = sorted(n for n, game in plan.added.items() if game.status in (Status.KEPT, Status.DAMAGED, None))
    if added:
        numbers = tuple(f"{a}" if a == b else f"{a}–{b}" for a, b in with_numbers((), added))
        yield say_n(
            "Added {n} game, as number {numbers}.",
            "Added {n} games, as numbers {numbers}.",
            len(added),
            numbers=numbers,
        )
    else:
        yield say("No game was added.")
    if back := sum(plan.replaced[n].status != Status.KEPT == game.status for n, game in plan.completed.items()):
        yield say_n("{n} deleted or damaged game is back.", "{n} deleted or damaged games are back.", back)
    if longer := len(plan.completed) - back:
        yield say_n("{n} game was completed from the backup.", "{n} games were completed from the backup.", longer)
    if plan.same:
        yield say_n("{n} game was here already.", "{n} games were here already.", plan.same)


def told_of_files(files: NewFiles) -> Iterator[Phrase]:
    targets = files.targets.values()
    if photos := sum(target.startswith("photos/") for target in targets):
        yield say_n("Added {n} photo.", "Added {n} photos.", photos)
    if films := len({Path(target).parent for target in targets if target.startswith("recordings/")}):
        yield say_n("Added {n} recording.", "Added {n} recordings.", films)
    if BOARD in targets:
        yield say("The backup's taught board is now in use.")
    elif files.other_board:
        yield say(
            "This table's taught board stays in use, and the backup's is kept in {folder}. To use that one instead, "
            "make a backup, choose “Forget the board”, and restore this file again.",
            folder=files.other_board.rstrip("/"),
        )
