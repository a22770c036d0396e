"""Faces, bids and the limits that hold in every rule set."""

from dataclasses import dataclass

STAR = "*"
PIP_FACES = ("1", "2", "3", "4", "5", "6")
MAX_BID = 99
MAX_DICE = 5
MIN_PLAYERS = 2
MAX_PLAYERS = 8
MAX_NAME = 20


def face_sign(face: str) -> str:
    return "★" if face == STAR else face


@dataclass(frozen=True)
class Bid:
    """At least `count` dice show `face`, which is "1" to "6" or "*"."""

    count: int
    face: str

    @property
    def notation(self) -> str:
        return f"{self.count}x{self.face}"

    def __str__(self) -> str:
        return f"{self.count}×{face_sign(self.face)}"


def bid_face_first(faces: frozenset[str], bid: Bid) -> tuple[str, ...]:
    """The faces that count toward a bid, in the order for showing them: its own, then the wild one."""
    return (bid.face, *sorted(faces - {bid.face}))
