"""What a rule set decides. The defaults are plain Liar's Dice; a rule set overrides where its game differs."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import ClassVar

from companion.rules.bid import PIP_FACES, STAR, Bid, face_sign
from companion.rules.events import Challenge, PlaceBid, SeatId
from companion.rules.game import Game, Verdict
from companion.rules.phrase import Phrase, Refused, say

DICE_SETS = {"star": say("With star"), "pips": say("Ordinary")}


@dataclass(frozen=True)
class Option:
    title: Phrase  # short enough for the OLED
    description: Phrase


@dataclass(frozen=True)
class Ruling:
    """What a rule set decides about a challenge."""

    pays: Mapping[SeatId, int]  # before the limits of 0 and 5 dice; -1 regains a die
    opener: SeatId  # if they are out, the next player opens
    upheld: bool  # the challenger was right
    why: Phrase


@dataclass(frozen=True)
class RuleSet:
    chosen: frozenset[str] = frozenset()
    dice: str = "star"

    name: ClassVar[str]
    title: ClassVar[Phrase]
    has_bet_die: ClassVar[bool] = False  # a red die on the table that is not counted
    options: ClassVar[Mapping[str, Option]] = {
        "strict": Option(say("Every bid"), say("Every bid is entered, so turn order and the opener are enforced."))
    }

    @property
    def strict(self) -> bool:
        return "strict" in self.chosen

    @property
    def may_show(self) -> bool:
        return False

    @property
    def faces(self) -> tuple[str, ...]:
        """The faces that are bid on, lowest first."""
        return PIP_FACES

    @property
    def marks(self) -> Mapping[str, str]:
        """What a die in use can show, and the face that this stands for."""
        return {face: face for face in PIP_FACES} | ({STAR: "1"} if self.dice == "star" else {})

    def die_faces(self, marks: Iterable[str]) -> tuple[str, ...]:
        """The faces that these marks stand for. Refuses a mark that the dice in use do not have."""
        faces = self.marks
        try:
            return tuple(faces[mark] for mark in marks)
        except KeyError as unknown:
            signs = tuple(face_sign(mark) for mark in faces)
            mark = face_sign(str(unknown.args[0]))
            raise Refused(say("These dice have no {face}: they show {faces}", face=mark, faces=signs)) from None

    def bid_face(self, mark: str) -> str:
        return mark if mark in self.faces else self.die_faces([mark])[0]

    def wild_face(self, game: Game) -> str | None:
        return "1"

    def counted_faces(self, game: Game, face: str) -> frozenset[str]:
        return frozenset({face, self.wild_face(game) or face})

    def rank(self, game: Game, bid: Bid) -> tuple[float, int]:
        """A bid's field on the track, then its order on that field. A raise has a greater rank."""
        return bid.count, self.faces.index(bid.face)

    def fits_field(self, face: str, is_star_field: bool, has_star_fields: bool) -> bool:
        """True if the bet die may show that face on that kind of field. A star field is for bids on the wild face."""
        return face == "1" or not is_star_field

    def objection(self, game: Game, bid: Bid) -> Phrase | None:
        """Why a bid is not allowed, however high it is."""
        return None

    def objection_to_exact(self, game: Game) -> Phrase | None:
        """Why the bid cannot be called exact just now, or None if it can."""
        return say("A bid is only called exact with Perudo's option calza")

    def ruling(self, game: Game, last: PlaceBid, challenge: Challenge, count: int) -> Ruling:
        if count >= last.bid.count:
            return Ruling({challenge.player: 1}, challenge.player, False, say("The bid holds"))
        return Ruling({last.player: 1}, last.player, True, say("The bid falls short"))

    def remember(self, game: Game, verdict: Verdict) -> object:
        """The next round's `Game.memory`."""
        return None

    def round_title(self, game: Game) -> Phrase | None:
        """The name of a round with rules of its own."""
        return None
