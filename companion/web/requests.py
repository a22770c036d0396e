"""Turns a phone's message into an action. Only the shape is checked here; the flow decides what is allowed."""

import json
from collections.abc import Callable
from typing import Any, TypeVar

from companion.messages import actions
from companion.messages.advice import LANGUAGES
from companion.rules.bid import MAX_PLAYERS, Bid
from companion.rules.events import PlaceBid, Player, Reseat, Setup, ShowDice
from companion.rules.seating import tidy_name

Value = TypeVar("Value")
MOST_CORNERS = 16


class Malformed(ValueError):
    pass


def _of(kind: type[Value], value: object) -> Value:
    if type(value) is not kind or (isinstance(value, int) and abs(value) > 2**53):
        raise Malformed(f"expected {kind.__name__}")
    return value


def _text(value: object) -> str:
    text = _of(str, value)
    if len(text) > 200 or any("\ud800" <= character <= "\udfff" for character in text):
        raise Malformed("expected a short text")
    return text


def _optional_text(value: object) -> str | None:
    return None if value is None else _text(value)


def _list(value: object, most: int) -> list[Any]:
    if len(_of(list, value)) > most:
        raise Malformed("the list is too long")
    return _of(list, value)


def _number(value: object, most: float) -> float:
    number = value if type(value) is float else _of(int, value)
    if not 0 <= number <= most:
        raise Malformed("the number is out of range")
    return number


def _players(value: object) -> tuple[Player, ...]:
    return tuple(
        Player(tidy_name(_text(each["name"])), _of(int, each["dice"])) for each in _list(value, MAX_PLAYERS + 1)
    )


def _bid(message: Any) -> Bid:
    return Bid(_of(int, message["count"]), _text(message["face"]))


def _setup(message: Any) -> actions.ChangeSetup:
    options = frozenset(map(_text, _list(message["options"], 20)))
    rules, dice, opener = _text(message["rules"]), _text(message["dice"]), _of(int, message["opener"])
    return actions.ChangeSetup(Setup(_players(message["players"]), rules, options, dice, opener))


def _board(message: Any) -> actions.MarkBoard:
    corners = [_list(corner, 2) for corner in _list(message["outline"], MOST_CORNERS)]
    if len(corners) in (1, 2):
        raise Malformed("an outline needs three corners")
    return actions.MarkBoard(tuple((_number(corner[0], 1), _number(corner[1], 1)) for corner in corners))


def _language(message: Any) -> actions.SetLanguage:
    if _text(message["language"]) not in LANGUAGES:
        raise Malformed("no such language")
    return actions.SetLanguage(message["language"])


ACTIONS: dict[str, Callable[[Any], actions.Action]] = {
    "setup": _setup,
    "proceed": lambda _: actions.Proceed(),
    "undo": lambda _: actions.Undo(),
    "new-game": lambda _: actions.NewGame(),
    "rename": lambda m: actions.Rename(_text(m["old"]), tidy_name(_text(m["new"]))),
    "bid": lambda m: PlaceBid(_text(m["player"]), _bid(m)),
    "show": lambda m: ShowDice(_text(m["player"])),
    "seats": lambda m: Reseat(_players(m["players"]), _of(int, m["opener"])),
    "challenge": lambda m: actions.CallBluff(_optional_text(m.get("exact_by"))),
    "correct-call": lambda m: actions.CorrectCall(_text(m["player"]), _bid(m)),
    "count": lambda m: actions.SetCount(_of(int, m["count"])),
    "change-die": lambda m: actions.ChangeDie(_of(int, m["sighting"]), _of(int, m["die"]), _optional_text(m["mark"])),
    "add-die": lambda m: actions.AddDie(
        _of(int, m["sighting"]), _text(m["mark"]), _number(m["x"], 1e5), _number(m["y"], 1e5)
    ),
    "look-again": lambda _: actions.LookAgain(),
    "by-cup": lambda m: actions.CountByCup(_of(bool, m["on"])),
    "aim": lambda m: actions.Aim(_of(bool, m["on"])),
    "board": _board,
    "language": _language,
}


def parse(text: str) -> tuple[int, int, actions.Action]:
    """The message's own number, the revision of the view that it was made on, and the action."""
    try:
        message = _of(dict, json.loads(text))
        return _of(int, message["id"]), _of(int, message["revision"]), ACTIONS[_text(message["action"])](message)
    except Malformed:
        raise
    except (ValueError, TypeError, LookupError, RecursionError):
        raise Malformed("it is not JSON with a known action and all its fields") from None
