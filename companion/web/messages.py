"""Turns a phone's message into an action. Only its shape is checked here; the game decides what is allowed."""

import json
from collections.abc import Callable
from typing import Any

import voluptuous as v

from companion.game import actions
from companion.game.teaching.track_marks import Mark, Marking
from companion.inbox import Tapped
from companion.rules.bid import Bid
from companion.rules.events import PlaceBid, ShowDice
from companion.rules.names import tidy_name
from companion.status.faults import CloseNotices
from companion.status.network import JoinWifi, ShowCodeOnTv, UseHotspot

MOST_CORNERS, MOST_MARKS = 16, 150


class Malformed(ValueError):
    pass


NOT_A_SWITCH = v.truth(lambda value: not isinstance(value, bool))  # to Python, true is a number
WHOLE = v.All(int, NOT_A_SWITCH, v.Range(-(2**53), 2**53))
PIXEL = v.All(v.Any(int, float), NOT_A_SWITCH, v.Range(0, 100_000))
SHARE = v.All(PIXEL, v.Range(max=1))
TEXT = v.All(str, v.Match(r"[^\ud800-\udfff]{0,200}\Z"))
NAME = v.All(TEXT, tidy_name)
CORNER = v.All([SHARE], v.Length(2, 2), v.Coerce(tuple))
OUTLINE = v.All([CORNER], v.Any(v.Length(max=0), v.Length(3, MOST_CORNERS)), v.Coerce(tuple))


def _message(make: Callable[..., Tapped], optional: dict[Any, object] | None = None, **fields: object) -> v.Schema:
    """A schema that checks these fields, and passes them to `make` by name."""
    shape = v.Schema({**fields, **(optional or {})}, required=True, extra=v.REMOVE_EXTRA)
    return v.Schema(v.All(shape, lambda values: make(**values)))


def _bid(action: type[PlaceBid | actions.DialBid | actions.ConfirmBid]) -> v.Schema:
    return _message(lambda player, count, face: action(player, Bid(count, face)), player=WHOLE, count=WHOLE, face=TEXT)


def _mark_track(marks: list[dict[str, Any]], **track: Any) -> actions.MarkTrack:
    return actions.MarkTrack(Marking(tuple(Mark(complex(at["x"], at["y"]), at["field"]) for at in marks), **track))


MARKS = v.All([v.Schema({"x": PIXEL, "y": PIXEL, "field": v.Maybe(TEXT)}, required=True)], v.Length(max=MOST_MARKS))
MISREAD_DICE = v.All([v.All(list, v.ExactSequence([WHOLE, TEXT]), v.Coerce(tuple))], v.Coerce(tuple))
MEND = _message(
    lambda bid, face, **others: actions.MendRound(bid=Bid(bid, face), **others),
    round=WHOLE,
    bidder=WHOLE,
    bid=WHOLE,
    face=TEXT,
    challenger=v.Maybe(WHOLE),
    exact=bool,
    count=v.Maybe(WHOLE),
    misread=MISREAD_DICE,
)
ACTIONS = {
    "proceed": _message(actions.Proceed),
    "undo": _message(actions.Undo),
    "undo-seats": _message(actions.UndoSeats),
    "mend": MEND,
    "new-game": _message(actions.NewGame),
    "put-away": _message(actions.PutAway),
    "rules": _message(actions.ChooseRules, rules=TEXT, options=v.All([TEXT], v.Coerce(frozenset)), dice=TEXT),
    "dice-set": _message(actions.ChooseDiceSet, dice=TEXT),
    "answer-offer": _message(actions.AnswerOffer, is_taken=bool),
    "join": _message(actions.Join, name=NAME),
    "leave": _message(actions.Leave, player=WHOLE),
    "rename": _message(actions.Rename, {v.Optional("old"): NAME}, player=WHOLE, name=NAME),
    "dice": _message(lambda player, count: actions.SetDice(((player, count),)), player=WHOLE, count=WHOLE),
    "move-up": _message(actions.MoveUp, player=WHOLE),
    "opener": _message(actions.ChooseOpener, player=WHOLE),
    "seat-regular": _message(actions.SeatRegular, name=NAME),
    "forget-regular": _message(actions.ForgetRegular, name=NAME),
    "shuffle": _message(actions.ShuffleSeats),
    "draw-opener": _message(actions.DrawOpener),
    "bid": _bid(PlaceBid),
    "correct-bid": _bid(actions.DialBid),
    "show": _message(ShowDice, player=WHOLE),
    "challenge": _message(actions.CallBluff),
    "call": _message(actions.CallBluff, by=v.Maybe(WHOLE), exact=bool),
    "ones": _message(actions.NoteOnes, were_bid=bool),
    "answer": _message(actions.Answer, index=WHOLE),
    "end-game": _message(actions.EndGame),
    "confirm-bid": _bid(actions.ConfirmBid),
    "count": _message(actions.SetCount, count=WHOLE),
    "change-die": _message(actions.ChangeDie, sighting=WHOLE, die=WHOLE, mark=v.Maybe(TEXT)),
    "add-die": _message(
        actions.AddDie, sighting=WHOLE, mark=TEXT, x=v.Maybe(PIXEL), y=v.Maybe(PIXEL), player=v.Maybe(WHOLE)
    ),
    "look-again": _message(actions.LookAgain),
    "cup-again": _message(lambda sighting: actions.LookAgain(sighting), sighting=WHOLE),
    "by-cup": _message(actions.CountByCup, on=bool),
    "read-board": _message(actions.ReadBoard, on=bool),
    "aim": _message(actions.Aim, on=bool),
    "trial": _message(actions.TryTable, on=bool),
    "practise": _message(actions.Practise),
    "end-trial": _message(actions.EndTrial),
    "look": _message(lambda: actions.Aim(True, is_only_looking=True)),
    "place": _message(lambda player, at: actions.PlacePlayer(player, *at), player=WHOLE, at=CORNER),
    "roll-call": _message(actions.StartRollCall),
    "skip-roll-call": _message(actions.SkipRollCall),
    "redo-roll-call": _message(actions.RedoRollCall),
    "board": _message(actions.MarkBoard, outline=OUTLINE),
    "teach": _message(actions.TeachBoard, by_phone=bool),
    "board-picture": _message(actions.TakeBoardPicture),
    "mark-track": _message(_mark_track, marks=MARKS, last=WHOLE, has_stars=bool, is_curved=bool, is_ring=bool),
    "star-fields": _message(actions.ChooseStarFields, on=bool),
    "vouch-for-field": _message(actions.VouchForField),
    "redo-field": _message(actions.RedoField),
    "end-track": _message(actions.EndTrack),
    "keep-board": _message(actions.KeepTaughtBoard),
    "stop-teaching": _message(actions.StopTeaching),
    "forget-board": _message(actions.ForgetBoard),
    "record": _message(actions.RecordGame, on=bool),
    "end-night": _message(actions.EndNight),
    "join-nights": _message(actions.JoinNights),
    "join-wifi": _message(JoinWifi, name=TEXT, password=TEXT),
    "use-hotspot": _message(UseHotspot, on=bool),
    "code-on-tv": _message(ShowCodeOnTv, on=bool),
    "close-notices": _message(CloseNotices),
    "language": _message(actions.SetLanguage, language=TEXT),
}
_ENVELOPE = v.Schema(
    {"id": WHOLE, "revision": WHOLE, "action": v.All(str, v.In(ACTIONS))}, required=True, extra=v.ALLOW_EXTRA
)


def parse(text: str) -> tuple[int, int, Tapped]:
    """The message's own number, the revision of the view that it was made on, and the action."""
    try:
        message: dict[str, Any] = _ENVELOPE(json.loads(text, parse_constant=str))  # NaN is no number
        return message["id"], message["revision"], ACTIONS[message["action"]](message)
    except v.Invalid as error:
        raise Malformed(str(error)) from None
    except (ValueError, RecursionError):
        raise Malformed("it is not JSON") from None
