"""Giving players their places, and forgetting them. `places.py` says where they are by now."""

from dataclasses import replace

from companion.game.actions import PlacePlayer
from companion.game.evening import NOT_NOW, Evening
from companion.game.places import known_places, known_seatings, places_in_play
from companion.game.seatings import Seating, ring_order
from companion.game.steps import Placed
from companion.rules.events import Seat
from companion.rules.phrase import Refused, say
from companion.rules.play import NOT_SEATED

SAME_PLACE = 0.04  # of the picture's width; no cup is narrower


def with_places(evening: Evening, places: Seating) -> Evening:
    """These are now all the places that are known."""
    record = evening.record
    pixels = tuple((player, complex(round(at.real), round(at.imag))) for player, at in sorted(places.items()))
    # A reveal that has been counted already shows the table as it was before.
    return evening.taking(Placed(pixels, record.game.round + bool(record.tally.sightings)))


def forget_places(evening: Evening) -> Evening:
    """The camera may be turned, and with equal hands no reveal would show that."""
    evening = replace(evening, roll_call=replace(evening.roll_call, answers=(), is_closing=False, unproven=frozenset()))
    is_anything_known = evening.games.current and (known_places(evening) or known_seatings(evening))
    return with_places(evening, {}) if is_anything_known else evening


def place_player(evening: Evening, action: PlacePlayer) -> Evening:
    """Whoever was at that place loses it."""
    aiming = evening.camera.aiming
    if not (aiming and aiming.frame_size):
        raise Refused(say("Wait for the camera's picture") if aiming else NOT_NOW)
    if not evening.game.dice_of(action.player):
        raise Refused(NOT_SEATED)
    width, height = aiming.frame_size
    place = complex(action.x * width, action.y * height)
    others = {player: at for player, at in known_places(evening).items() if abs(at - place) > SAME_PLACE * width}
    evening = replace(evening, roll_call=replace(evening.roll_call, answers=(), is_wanted=False, unproven=frozenset()))
    return with_places(evening, {**others, action.player: place})


def unlike_the_turn(evening: Evening) -> tuple[Seat, ...]:
    """The players in the order in which they sit, if the turn does not go round the table that way or the other."""
    seats, places = {seat.id: seat for seat in evening.game.active}, places_in_play(evening)
    if seats.keys() != places.keys():
        return ()
    turn, ring = list(seats), ring_order(places)
    ring = ring[ring.index(turn[0]) :] + ring[: ring.index(turn[0])]
    return () if turn[1:] in (ring[1:], ring[:0:-1]) else tuple(seats[player] for player in ring)
