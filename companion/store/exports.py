"""A past game as a file to take away."""

import csv
import io
import json
import re
import zipfile
from collections.abc import Iterable
from dataclasses import asdict

from companion import __version__
from companion.rules.notation.writing import write_game
from companion.rules.odds import odds_of
from companion.store.history import NotStored, PastGame
from companion.store.photos import PhotoStore

LABEL_VERSION = 1
COLUMNS = "game started rules round bidder bid challenger call count odds player lost dice winner".split()  # noqa: SIM905


def as_notation(game: PastGame) -> str:
    return f"# Game {game.number}, {game.started}\n" + write_game(game.record.setup, game.record.events)


def as_csv(games: Iterable[PastGame]) -> str:
    """A row for each player in each round. The byte order mark tells spreadsheets that it is UTF-8."""
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(COLUMNS)
    for game in games:
        for verdict in game.record.verdicts:
            call = [_cell(verdict.bidder), verdict.bid.notation, _cell(verdict.challenger)]
            call.append("exact" if verdict.exact else "challenge")
            round_ = [game.number, game.started, game.record.setup.rules, verdict.round, *call, verdict.count]
            for player in verdict.players:
                paid = [_cell(player.name), dict(verdict.lost).get(player.name, 0), player.dice]
                writer.writerow([*round_, f"{float(odds_of(verdict)):.4f}", *paid, _cell(verdict.winner or "")])
    return "\ufeff" + text.getvalue()


def _cell(name: str) -> str:
    """A spreadsheet would run =1+1, also where it splits the line at a semicolon."""
    guarded = "'" + name if name.startswith(("=", "+", "-", "@")) else name
    return re.sub(r";(?=\s*[=+\-@])", ";'", guarded)


def as_labelled_photos(game: PastGame, round_number: int, photos: PhotoStore) -> bytes:
    """A ZIP of a round's photos, and a `labels.jsonl` of the dice as the players accepted them. It holds no names."""
    rounds = game.record.rounds
    tally = rounds[round_number - 1].tally if 0 < round_number <= len(rounds) else None
    pictures = [(each, jpeg) for each in (tally.sightings if tally else ()) if (jpeg := photos.get(each.photo or ""))]
    if tally is None or not pictures:
        raise NotStored(f"game {game.number} has no photo of round {round_number}; choose a round that the camera read")
    packed, labels = io.BytesIO(), []
    with zipfile.ZipFile(packed, "w") as archive:
        for number, (sighting, jpeg) in enumerate(pictures, 1):
            archive.writestr(f"photo-{number}.jpg", jpeg)
            dice, left_out = (
                [
                    {"face": die.mark, "x": die.x, "y": die.y, "size": die.size, "corrected": die.corrected}
                    for die in group
                ]
                for group in (sighting.dice, sighting.left_out)
            )
            labels.append(
                {"version": LABEL_VERSION, "reader": __version__, "file": f"photo-{number}.jpg"}
                | {"set": game.record.setup.dice, "faces": [die.mark for die in sighting.dice], "dice": dice}
                | {"left_out": left_out, "hand_count": tally.by_hand and asdict(tally.by_hand)}
            )
        archive.writestr("labels.jsonl", "".join(json.dumps(label) + "\n" for label in labels))
    return packed.getvalue()
