"""A trial as one ZIP file to send with a report. It is a game's recording, with the check of the picture added."""

import json
from collections.abc import Generator, Sequence
from dataclasses import asdict
from pathlib import Path

from companion.game.trial import TrialView
from companion.store.recordings.export import packed
from companion.store.recordings.files import Part
from companion.store.recordings.replay_files import replays

README = """A trial of a table for Bluff Companion. It shows the table and the players' hands, and has their names.

check.jpg is the picture that was checked. check.json says what was found in it, and how each practice round went.
"""
HOW_TO_REPLAY = "To referee the practice rounds again, run:\n\n  bluff watch bluff-trial.zip\n"


def trial_as_zip(
    trial: TrialView, picture: bytes | None, parts: Sequence[Part], state: Path
) -> Generator[bytes, None, None]:
    """The ZIP in small pieces. Raises OSError."""
    found = replays(trial.practice, parts, with_tail=True) if trial.practice else []
    check = {key: value for key, value in asdict(trial.checked).items() if key != "sketch"} if trial.checked else {}
    rounds = [
        {"counted": each.has_counted, "read_bids": each.has_read_bids, "trouble": each.trouble and str(each.trouble)}
        for each in trial.rounds
    ]
    files: dict[str, str | bytes] = {"README.txt": README + HOW_TO_REPLAY * any(each.rounds for each in found)}
    files["check.json"] = json.dumps({"ready": trial.is_ready, "picture": check, "rounds": rounds}) + "\n"
    files |= {"check.jpg": picture} if picture else {}
    # Bids that came from the board are read from it again, since that may be what went wrong.
    reads_board = all(each.has_read_bids for each in trial.rounds)
    if reads_board:
        files |= {path.name: path.read_bytes() for path in [*state.glob("board.json"), *state.glob("board-*.jpg")]}
    return packed(files, found, reads_board=reads_board)
