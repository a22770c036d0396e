"""A lesson: how far the teaching of a board has come, and what follows from that. `teach.py` moves it on.

To read bids from an unknown board, the referee needs a picture of it and the place of each field. Players show the
fields in one of two ways. With the buttons, they walk the bet die along the track (`track_walk.py`). On a phone, they
mark the track's corners on the picture (`track_marks.py`), but only while no roll may be hidden.

    CLEARING -> PICTURE -> WALKING (buttons) or MARKING (phone) -> TRYING -> the board is kept

The fields' names follow from the rules, so only their places are taught. While TRYING, the referee shows the bid that
it reads from the bet die, and players can go back, or keep the board. A lesson holds only what players and the camera
have said, and the fields are worked out from that. The "pitch" is the usual distance between neighbouring fields.
"""

import cmath
import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property, lru_cache
from itertools import combinations
from statistics import median

from companion.game.camera_tasks import Rest, Teach
from companion.game.reports import Colour, RestingDie
from companion.game.teaching.track_marks import Marking, fill_in
from companion.game.teaching.track_walk import Stop, Walk, walk_of
from companion.rules.bid import MAX_BID, STAR, Bid, face_sign
from companion.rules.game import Game
from companion.rules.phrase import Phrase, say

FEWEST_NUMBERS = 6  # a track must reach this number
ON_A_FIELD = 0.6  # a die within so many pitches of a field's centre is on it
CROWDED = 0.4  # two fields within so many pitches of each other lie in one place
ALIKE = 0.35  # two colours within this distance are one, on a colour wheel of radius 1


class LessonStage(StrEnum):
    CLEARING = "clearing"  # the players clear the board
    PICTURE = "picture"  # the camera takes a picture of the empty board
    WALKING = "walking"  # players put the bet die on each field in turn
    MARKING = "marking"  # players mark the corners on a phone
    TRYING = "trying"  # all fields are known, and the bet die's bid is shown back


@lru_cache(maxsize=4)
def track_of(game: Game) -> tuple[str, ...]:
    """Every field that a board for this game may have, in order, and named as in the board's file."""
    rules, wild = game.rules, game.rules.wild_face(game)
    plain = next(face for face in rules.faces if face != wild)
    fields = {rules.position(game, Bid(count, wild)): f"{count}{STAR}" for count in range(1, 50) if wild}
    # Where bids on the wild face have no fields of their own, the positions are equal, and the number's name wins.
    fields |= {rules.position(game, Bid(count, plain)): str(count) for count in range(1, MAX_BID + 1)}
    return tuple(fields[position] for position in sorted(fields))


@dataclass(frozen=True)
class Lesson:
    number: int  # counts the lessons, so that a late report about an earlier picture is dropped
    by_phone: bool  # the fields are marked on a picture, which phones may see; otherwise they are walked
    game: Game  # an unplayed game by the chosen rules, which gives the track's order and the faces
    may_hide_a_roll: bool = False  # then nothing beside the board is stored with it
    stage: LessonStage = LessonStage.CLEARING
    size: tuple[int, int] = (0, 0)  # of the picture
    marking: Marking = field(default_factory=Marking)  # its `has_stars` holds for a walk too
    stops: tuple[Stop, ...] = ()  # where the bet die has rested on its walk
    dice: tuple[RestingDie, ...] = ()  # the dice in view now that were not in the picture of the empty board

    @property
    def camera_task(self) -> Teach | Rest:
        if self.stage is LessonStage.CLEARING:
            return Rest()
        marking = self.marking
        corners = () if marking.is_curved else marking.points
        steps = len(self.names) if marking.is_ring else len(self.names) - 1
        known_fields = marking.points or self.walk.places
        return Teach(
            self.number, self.game.rules.dice, self.by_phone, corners, steps, known_fields, self.may_hide_a_roll
        )

    @property
    def may_have_stars(self) -> bool:
        return f"1{STAR}" in track_of(self.game)

    @cached_property
    def names(self) -> tuple[str, ...]:
        """The names of the fields, in order. For a walk they run to the highest bid, since it may end anywhere."""
        names = tuple(name for name in track_of(self.game) if self.marking.has_stars or STAR not in name)
        if not self.by_phone:
            return names
        last = self.marking.last
        return tuple(name for name in names if int(name.rstrip(STAR)) <= (last // 2 if STAR in name else last))

    @cached_property
    def walk(self) -> Walk:
        return walk_of(self.stops)

    @cached_property
    def fields(self) -> dict[str, complex]:
        """The place of each field that is known so far, by its name."""
        places = fill_in(self.marking, self.names)[0] if self.marking.marks else self.walk.places
        return dict(zip(self.names, places, strict=False))

    @property
    def is_long_enough(self) -> bool:
        return str(FEWEST_NUMBERS) in self.fields

    @cached_property
    def pitch(self) -> float:
        """The median distance from a field to its nearest neighbour, in pixels."""
        places = self.fields.values()
        return median(sorted(abs(place - other) for other in places)[1] for place in places)

    def may_be_bet_die(self, die: RestingDie) -> bool:
        """True unless the die differs in colour from the one that was walked along the track."""
        walked = [stop.die.colour for stop in self.stops]
        return not walked or abs(_chroma(die.colour) - _chroma(usual_colour(walked))) < ALIKE

    @cached_property
    def on_the_track(self) -> list[tuple[str, RestingDie]]:
        """Each die on a field that may be the bet die, with that field. Other dice may be secret, and are left out."""
        found = []
        for die in filter(self.may_be_bet_die, self.dice if self.stage is LessonStage.TRYING else ()):
            distance, name = min((abs(place - die.foot), name) for name, place in self.fields.items())
            if distance < ON_A_FIELD * self.pitch:
                found.append((name, die))
        return found

    @property
    def bid(self) -> Bid | None:
        """The bid that the bet die shows, if exactly one such die is on the track."""
        if len(self.on_the_track) != 1:
            return None
        (name, die), rules = self.on_the_track[0], self.game.rules
        face = rules.wild_face(self.game) if STAR in name else None
        return Bid(int(name.rstrip(STAR)), face or rules.marks.get(die.mark, die.mark))

    @cached_property
    def objection(self) -> Phrase | None:
        """Why the board cannot be kept yet, or None if it can. It is meant for when all fields are known."""
        width, height = self.size
        for name, place in self.fields.items():
            if not (0 <= place.real < width - 1 and 0 <= place.imag < height - 1):
                return say("Field {field} lies outside the picture", field=face_sign(name))
        for (name, place), (other, there) in combinations(self.fields.items(), 2):
            if abs(place - there) <= max(CROWDED * self.pitch, 3):
                return say("Fields {one} and {other} lie in one place", one=face_sign(name), other=face_sign(other))
        if len(self.on_the_track) > 1:
            return say("Leave only the bet die on the track")
        return None if self.on_the_track else say("Put the bet die on any field")


@dataclass(frozen=True)
class TeachingState:
    lesson: Lesson | None = None  # not None while the game is paused for teaching
    lessons: int = 0  # how many have been begun
    stored_fields: int | None = None  # how many the taught board has: None without one, 0 if its file is unusable
    outcome: Phrase | None = None  # what became of the last lesson, or of the file


def usual_colour(colours: Sequence[Colour]) -> Colour:
    """The median of these colours. It is taken on the colour wheel, since hues of 359° and 1° are both red."""
    points = [_chroma(colour) for colour in colours]
    usual = complex(median(point.real for point in points), median(point.imag for point in points))
    return math.degrees(cmath.phase(usual)) % 360, min(abs(usual), 1), median(colour[2] for colour in colours)


def _chroma(colour: Colour) -> complex:
    """A colour as a point on the colour wheel, with its hue as the angle and its saturation as the radius."""
    return cmath.rect(colour[1], math.radians(colour[0]))
