"""The screen as a second bet die: it moves along the track, turns its face and passes from player to player."""

from dataclasses import replace

from companion.game.actions import DialBid
from companion.game.record import Record
from companion.game.standing_bid import dial_fields, shown_bid
from companion.oled.buttons import RISE, Button
from companion.oled.console import Console
from companion.rules.bid import Bid
from companion.rules.track import Field


def turn_dial(console: Console, button: Button) -> Console:
    """Changes the standing bid by one press: Up and Down move it, Face turns it, and Next changes the bidder."""
    if button in RISE:
        return _move(console, RISE[button])
    return _turn_face(console) if button is Button.FACE else _pass_on(console)


def _fields(record: Record) -> tuple[tuple[Field, ...], int]:
    """The fields that the dial can reach, and the index of the one that it is on."""
    fields, bid = dial_fields(record), shown_bid(record.game).bid
    return fields, next(index for index, field in enumerate(fields) if field.holds(bid))


def _move(console: Console, steps: int) -> Console:
    """Moves the bid along the track. Its face comes back after a field that lacks it, such as a star field."""
    game, (fields, index) = console.evening.game, _fields(console.evening.record)
    if not 0 <= index + steps < len(fields):
        return console
    face, field = shown_bid(game).bid.face, fields[index + steps]
    if face == game.rules.wild_face(game) and len(fields[index].faces) == 1:
        face = console.navigation.face_before_star
    return _set(console, Bid(field.count, face if face in field.faces else field.faces[0]), face)


def _turn_face(console: Console) -> Console:
    bid, (fields, index) = shown_bid(console.evening.game).bid, _fields(console.evening.record)
    faces = fields[index].faces
    face = faces[(faces.index(bid.face) + 1) % len(faces)]
    return console if face == bid.face else _set(console, Bid(bid.count, face), face)


def _set(console: Console, bid: Bid, face: str) -> Console:
    """Dials that bid. A raise over a placed bid is the next player's, and the placed bid keeps its bidder."""
    record = console.evening.record
    below, shown = record.game_below_dial, shown_bid(record.game)
    bidder = shown.player
    if below.bidder and bid == below.bid:
        bidder = below.bidder
    elif shown.bid == below.bid:
        bidder = below.turn
    return console.doing(DialBid(bidder, bid)).with_navigation(replace(console.navigation, face_before_star=face))


def _pass_on(console: Console) -> Console:
    record, game = console.evening.record, console.evening.game
    if game.rules.strict:
        return console
    shown = shown_bid(game)
    bidder = game.after(shown.player)
    if record.call and bidder == record.call.exact_by:
        bidder = game.after(bidder)
    return console.doing(DialBid(bidder, shown.bid))
