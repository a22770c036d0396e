"""A game's recording as one ZIP file. A film can show secret dice, so every export must first pass `exportable`."""

import json
import zipfile
from collections.abc import Generator, Iterable, Mapping, Sequence
from typing import Any

from companion import __version__
from companion.rules.phrase import Phrase, say
from companion.store import exports
from companion.store.folders import is_claimed
from companion.store.history import History, HistoryError, NotStored, PastGame
from companion.store.recordings.files import UnreadablePart
from companion.store.recordings.replay_files import Replay, replays

EXPORT_VERSION = 1
PIECE = 2**18
NOT_OVER = say("The recording is given out once the game is won, or the next one is under way")
README = """A game of Bluff, as the referee's camera saw it. It shows the players' hands, and has their names.

Each part is a stretch of film without a break.

{commands}

verdicts.jsonl has the verdicts as they were given at the table. If one was put right later, its key "mended" has
the verdict that stands. whole-game.txt has the game in the notation, with the verdicts that stand.
The replay prints what the camera makes of each round. If that is a question or another count, a second line gives the
verdict as it was counted at the table, and the game goes on from that.
"""


class Withheld(HistoryError):
    """The recording could show dice that are still in play."""

    def __init__(self, why: Phrase) -> None:
        super().__init__(str(why))
        self.why = why


def exportable(history: History, game: PastGame) -> list[Replay]:
    """What may be given out of that game's recording now. Raises `Withheld`, or another `HistoryError`."""
    recordings = history.photos.recordings
    if not recordings.has(game.number):
        raise NotStored(f"game {game.number} has no recording; switch it on in the menu before a game")
    later = [each.record for each in history.games_after(game.number, most=2)]
    if not (game.record.game.is_over or len(later) > 1 or (later and later[0].previous)):
        raise Withheld(NOT_OVER)
    # The film's end may show the next game's first roll, or a roll that an undo would bring back into play.
    is_long_over = len(later) > 1 or any(each.game.round > 1 for each in later)
    if later and not is_long_over and not later[0].game.is_over and is_claimed(history.folder):
        raise Withheld(say("The recording may show this roll: it is given out after the verdict"))
    try:
        found = replays(game.record, recordings.parts(game.number), with_tail=is_long_over)
    except (UnreadablePart, OSError) as error:
        remedy = "upgrade bluff" if isinstance(error, UnreadablePart) else "check your rights to it"
        raise HistoryError(f"the recording of game {game.number} cannot be read ({error}); {remedy}") from None
    if not found and not is_long_over:
        raise Withheld(say("The recording shows only an open round: it is given out after the next game's first"))
    if not found:
        raise NotStored(f"the recording of game {game.number} holds no film; delete it")
    return found


class Pipe:
    """A file that hands on what was written to it. It cannot seek, so the ZIP is written from front to back."""

    def __init__(self) -> None:
        self._pieces: list[bytes] = []

    def write(self, data: bytes) -> int:
        self._pieces.append(bytes(data))
        return len(data)

    def flush(self) -> None:
        pass

    def take(self) -> bytes:
        pieces, self._pieces = self._pieces, []
        return b"".join(pieces)


def as_zip(game: PastGame, found: Sequence[Replay]) -> Generator[bytes, None, None]:
    """The ZIP in small pieces. Raises OSError if a film is deleted meanwhile."""
    texts = {"README.txt": README.format(commands=_how_to_replay(found)), "whole-game.txt": exports.as_notation(game)}
    return packed(texts, found, game.number)


def _how_to_replay(found: Sequence[Replay]) -> str:
    folders = _by_folder(found)
    commands = ["  " + " ".join(_command(folder, replay)) for folder, replay in folders.items() if replay.rounds]
    lines = ["To referee the rounds again, run this in the folder of this file:", "", *commands] if commands else []
    if empty := [folder for folder, replay in folders.items() if not replay.rounds]:
        lines += [""] * bool(lines) + [
            f"No round was settled in {', '.join(empty)}, so there is nothing to replay there."
        ]
    return "\n".join(lines)


def packed(
    files: Mapping[str, str | bytes], found: Sequence[Replay], game: int | None = None, *, reads_board: bool = False
) -> Generator[bytes, None, None]:
    """A ZIP of these files and the replays. With `reads_board`, these take their bids from the film alone."""
    pipe: Any = Pipe()
    folders, board = _by_folder(found), ["--board", "board.json"] * ("board.json" in files)
    parts = [
        {"folder": folder, "seconds": replay.seconds, "rounds": replay.rounds, "dropped_frames": replay.part.dropped}
        | {"command": _command(folder, replay, reads_board) + board}
        for folder, replay in folders.items()
    ]
    about = {"version": EXPORT_VERSION, "referee": __version__, "game": game, "parts": parts}
    texts = {**files, "recording.json": json.dumps(about) + "\n"}
    texts |= {f"{folder}/{name}": text for folder, replay in folders.items() for name, text in replay.texts.items()}
    with zipfile.ZipFile(pipe, "w") as archive:
        for name, text in texts.items():
            archive.writestr(_entry(name), text)
        for folder, replay in folders.items():
            entry = _entry(f"{folder}/film.mkv", replay.film_bytes)
            with replay.part.film.open("rb") as film, archive.open(entry, "w") as copy:
                while piece := film.read(min(PIECE, replay.film_bytes - film.tell())):
                    copy.write(piece)
                    yield pipe.take()
    yield pipe.take()


def _entry(name: str, size: int = 0) -> zipfile.ZipInfo:
    """A ZIP entry with no date, since a Pi's clock may be wrong. The size decides whether it needs ZIP64."""
    entry = zipfile.ZipInfo(name)
    entry.file_size, entry.external_attr = size, 0o100644 << 16
    return entry


def _by_folder(found: Sequence[Replay]) -> dict[str, Replay]:
    return {f"part-{number}": replay for number, replay in enumerate(found, 1)}


def _command(folder: str, replay: Replay, reads_board: bool = False) -> list[str]:
    def numbers(points: Iterable[tuple[float, float]]) -> str:
        return ",".join(f"{value:.1f}" for point in points for value in point)

    command = ["bluff", "watch", f"{folder}/film.mkv", "--game", f"{folder}/game.txt"]
    if not reads_board:
        command += ["--calls", f"{folder}/calls.jsonl"]
    elif replay.seats:
        command += ["--seats", numbers((place.real, place.imag) for place in replay.seats)]
    return [*command, "--every-frame", *(["--ignore", numbers(replay.part.board)] if replay.part.board else [])]
