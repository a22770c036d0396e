"""Format 1 of the log's JSON. Spelt out by hand, so that renaming a class or a field cannot change it."""

import json
from collections.abc import Callable
from typing import Any, TypeVar

from companion.messages.preferences import Preferences
from companion.messages.steps import Call, Called, Continued, Counted, Moved, Renamed, Settled, Step, Undone
from companion.messages.tally import HandCount, SeenDie, Sighting, Tally
from companion.rules.bid import Bid
from companion.rules.events import PlaceBid, Player, Reseat, Setup, ShowDice

Stored = TypeVar("Stored")


class Damaged(Exception):
    pass


def to_text(value: object) -> str:
    return json.dumps(value, separators=(",", ":"))


def from_text(read: Callable[[Any], Stored], text: str) -> Stored:
    try:
        return read(json.loads(text))
    except (ValueError, TypeError, LookupError, AttributeError) as error:
        raise Damaged(f"an entry cannot be read: {error!r}") from error


def write_setup(setup: Setup) -> dict[str, Any]:
    rules = {"rules": setup.rules, "options": sorted(setup.options), "dice": setup.dice}
    return {"players": _write_players(setup.players), "opener": setup.opener, **rules}


def read_setup(data: Any) -> Setup:
    return Setup(
        _read_players(data["players"]), data["rules"], frozenset(data["options"]), data["dice"], data["opener"]
    )


def write_preferences(kept: Preferences) -> dict[str, Any]:
    return {"setup": write_setup(kept.setup), "board": kept.board, "by_cup": kept.by_cup, "language": kept.language}


def read_preferences(data: Any) -> Preferences:
    board = tuple((x, y) for x, y in data["board"])
    return Preferences(read_setup(data["setup"]), board, data["by_cup"], data["language"])


def write_step(step: Step) -> list[Any]:
    match step:
        case Moved(event):
            return _write_move(event)
        case Called(call):
            return ["call", call.bidder, call.bid.count, call.bid.face, call.exact_by, call.guessed]
        case Counted(tally):
            return ["count", tally and _write_tally(tally)]
        case Renamed(old, new):
            return ["rename", old, new]
        case Settled():
            return ["settle"]
        case Continued():
            return ["continue"]
        case Undone():
            return ["undo"]


def _write_move(event: PlaceBid | ShowDice | Reseat) -> list[Any]:
    match event:
        case PlaceBid(player, bid):
            return ["bid", player, bid.count, bid.face]
        case ShowDice(player, faces):
            return ["show", player, faces]
        case Reseat(players, opener):
            return ["seats", _write_players(players), opener]


def read_step(data: Any) -> Step:
    match data:
        case ["bid", player, count, face]:
            return Moved(PlaceBid(player, Bid(count, face)))
        case ["show", player, faces]:
            return Moved(ShowDice(player, tuple(faces)))
        case ["seats", players, opener]:
            return Moved(Reseat(_read_players(players), opener))
        case ["call", bidder, count, face, exact_by, guessed]:
            return Called(Call(bidder, Bid(count, face), exact_by, guessed))
        case ["count", tally]:
            return Counted(tally and _read_tally(tally))
        case ["rename", old, new]:
            return Renamed(old, new)
        case ["settle"]:
            return Settled()
        case ["continue"]:
            return Continued()
        case ["undo"]:
            return Undone()
    raise ValueError("no such step")


def _write_players(players: tuple[Player, ...]) -> list[Any]:
    return [[player.name, player.dice] for player in players]


def _read_players(data: Any) -> tuple[Player, ...]:
    return tuple(Player(name, dice) for name, dice in data)


def _write_tally(tally: Tally) -> dict[str, Any]:
    def dice(seen: tuple[SeenDie, ...]) -> list[Any]:
        return [[die.mark, die.x, die.y, die.size, die.confidence, die.doubt, die.corrected] for die in seen]

    sightings = [
        {"dice": dice(each.dice), "left_out": dice(each.left_out), "size": [each.width, each.height]}
        | {"photo": each.photo, "problem": each.problem, "where": each.where}
        for each in tally.sightings
    ]
    by_hand = tally.by_hand and [tally.by_hand.face, tally.by_hand.count]
    return {"sightings": sightings, "by_cup": tally.by_cup, "by_hand": by_hand}


def _read_tally(data: Any) -> Tally:
    def dice(rows: Any) -> tuple[SeenDie, ...]:
        return tuple(
            SeenDie(mark, x, y, size, sure, doubt, set_by_hand) for mark, x, y, size, sure, doubt, set_by_hand in rows
        )

    def sighting(each: Any) -> Sighting:
        (width, height), where = each["size"], each["where"] and tuple(each["where"])
        return Sighting(
            dice(each["dice"]), width, height, dice(each["left_out"]), each["photo"], each["problem"], where
        )

    by_hand = data["by_hand"] and HandCount(*data["by_hand"])
    return Tally(tuple(map(sighting, data["sightings"])), data["by_cup"], by_hand)
