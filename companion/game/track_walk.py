"""Works out a track's fields from the places where the bet die came to rest as it was walked along them.

The walk is worked out anew from all its stops each time, so an early slip is mended once the fields' spacing is known.
"""

import cmath
import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import median, median_low

from companion.game.inputs import RestingDie

SAME_FIELD_EDGES, SAME_FIELD_PITCHES = 0.7, 0.45  # nearer than either, two stops are on one field
LONGEST_STEP = 1.6  # in pitches
ACROSS_A_CORNER, CORNER_TURN = 1.28, math.radians(30)  # a step that is so long and turns so much has cut a corner
SHARP_TURN = math.radians(65)
MOST_SKIPPED, GAP_TOLERANCE = 3, 0.75
STRAIGHT = 0.25  # steps that differ by less than this share are alike
FEWEST_IN_A_RING = 6


@dataclass(frozen=True)
class Stop:
    die: RestingDie
    is_vouched_for: bool = False  # a player says that this is the next field, however far it lies


@dataclass(frozen=True)
class Walk:
    places: tuple[complex, ...] = ()  # of the fields so far
    is_astray: bool = False  # the die lies too far on to be on the next field
    is_home: bool = False  # it has come round to field 1 again


def walk_of(stops: Sequence[Stop]) -> Walk:
    if not stops:
        return Walk()
    edge = median(stop.die.size for stop in stops)
    steps = [abs(later.die.foot - stop.die.foot) for stop, later in pairwise(stops)]
    pitch = _pitch([step for step in steps if step > SAME_FIELD_EDGES * edge] or [edge])
    same = max(SAME_FIELD_EDGES * edge, SAME_FIELD_PITCHES * pitch)
    places, astray, is_home = [stops[0].die.foot], None, False
    for stop in stops[1:]:
        place, is_home = stop.die.foot, False
        if astray is not None and same < abs(place - astray) < LONGEST_STEP * pitch:
            # The player has walked on, unless this is the field that was left out.
            is_going_back = abs(place - places[-1]) < abs(astray - places[-1]) or not _is_new(place, places[1:], same)
            places += [] if is_going_back else _across_the_gap(places, astray, place - astray, pitch)
        astray = None
        if abs(place - places[-1]) <= same:
            places[-1] = _better(places, place, pitch)
        elif not _is_new(place, places, same):
            is_at_start = abs(place - places[0]) <= same and len(places) >= FEWEST_IN_A_RING
            is_home = is_at_start and _is_one_step(places, places[0], pitch)
        elif stop.is_vouched_for or _is_one_step(places, place, pitch):
            places.append(place)
        else:
            astray = place
    return Walk(tuple(places), astray is not None, is_home)


def _pitch(steps: Sequence[float]) -> float:
    """The usual step. Those that skip a field are left out, since they may be half of the first few."""
    usual = median_low(steps)
    return median(step for step in steps if step < LONGEST_STEP * usual)


def _is_new(place: complex, places: Sequence[complex], same: float) -> bool:
    return all(abs(place - other) > same for other in places)


def _better(places: Sequence[complex], again: complex, pitch: float) -> complex:
    """Of two stops on the last field, the one that lies more nearly one step from the field before."""
    if len(places) < 2:
        return again
    return min(places[-1], again, key=lambda place: abs(abs(place - places[-2]) - pitch))


def _heading(places: Sequence[complex]) -> complex:
    """The last step, or the mean of the last few where they run straight, which evens out a careless hand."""
    last = places[-1] - places[-2]
    for count in (3, 2):
        mean = (places[-1] - places[-1 - count]) / count if len(places) > count else last
        if abs(mean - last) < STRAIGHT * abs(last):
            return mean
    return last


def _is_one_step(places: Sequence[complex], place: complex, pitch: float) -> bool:
    step = (place - places[-1]) / pitch
    turn = abs(cmath.phase(step * _heading(places).conjugate())) if len(places) > 1 else 0
    cuts_a_corner = abs(step) > ACROSS_A_CORNER and CORNER_TURN < turn < math.pi / 2 - CORNER_TURN / 2
    return abs(step) < LONGEST_STEP and not cuts_a_corner


def _across_the_gap(places: Sequence[complex], beyond: complex, onward: complex, pitch: float) -> list[complex]:
    """The skipped fields and the one `beyond` them: straight on, then the new way. Empty if no such way leads there."""
    new = (onward + onward / abs(onward) * pitch) / 2
    old = _heading(places) if len(places) > 1 else new
    if abs(beyond - places[-1]) < LONGEST_STEP * pitch and abs(cmath.phase(new * old.conjugate())) < SHARP_TURN:
        return [beyond]  # it was a long step in a bend, and no corner was cut
    ways = [[old] * some + [new] * (count - some) for count in range(1, MOST_SKIPPED + 2) for some in range(count + 1)]
    way = min(ways, key=lambda way: abs(places[-1] + sum(way) - beyond))
    miss = beyond - places[-1] - sum(way)
    if abs(miss) > GAP_TOLERANCE * pitch:
        return []
    return [places[-1] + sum(way[:count]) + miss * count / len(way) for count in range(1, len(way) + 1)]
