"""Where the count stands between a challenge and its verdict. `counting.py` has what changes it.

A reveal needs one picture of the whole table or, cup by cup, one picture for each player who is still in. The first of
these that is missing, or has the wrong number of dice, is "due". While it is missing the camera watches for it, and if
its number is wrong, players are asked to add or remove dice. A player's photo that waits to be accepted is due too.
Once none is due and the bid is known, so is the count. A count by hand overrules all of this. A `Reveal` is never
stored: it is worked out from the tally whenever it is needed.
"""

from dataclasses import dataclass, replace

from companion.game.advice import place_words, problem_words
from companion.game.evening import Evening
from companion.game.round.judging import judged, without_old_numbers
from companion.game.round.standing_bid import shown_bid
from companion.game.round.tally import TO_SHOW_AGAIN, Mismatch, Sighting
from companion.game.round.verdicts import count_matching, wanted_dice
from companion.rules.events import Seat
from companion.rules.game import Game
from companion.rules.phrase import Phrase, say, say_n
from companion.rules.rule_sets.base import Option

NEVER_RIGHT = ("wrong-dice", "same-cup")  # players cannot vouch for a picture with one of these problems
ABOUT_NUMBERS = ("too-few", "too-many", "uneven")


@dataclass(frozen=True)
class Reveal:
    counted_faces: frozenset[str]  # a die counts if the face that it stands for is one of these; none with no bid
    sightings: tuple[Sighting, ...]  # the accepted pictures, and at the index `due` the latest doubtful one
    count: int | None  # what the verdict would be given on; None until every die is known or a count is entered
    by_hand: bool
    seen: int  # how many dice the due picture has
    expected: int  # how many it should have
    watching: bool = False  # a picture is wanted, from the camera or a phone
    is_photo_waiting: bool = False  # the doubtful picture is a player's photo, which the camera must not replace
    can_accept_doubtful: bool = False  # the doubtful picture has the right number of dice, and players may vouch for it
    cup: Seat | None = None  # whose dice are wanted, when counting cup by cup
    advice: Phrase | None = None  # what to do next
    offer: Option | None = None  # the doubtful picture calls for this option, and waits for the players' answer
    due: int | None = None  # an index into `sightings`; None once all pictures are complete

    @property
    def due_sighting(self) -> Sighting:
        assert self.due is not None
        return self.sightings[self.due]


def is_by_cup(evening: Evening) -> bool:
    """True if this reveal is counted cup by cup. A count goes on in the way in which it began."""
    tally = evening.record.tally
    return tally.by_cup if tally.sightings else evening.preferences.by_cup


def current_reveal(evening: Evening) -> Reveal:
    """How far the count has come, and what players should do next."""
    game, tally, by_cup = evening.game, evening.record.tally, is_by_cup(evening)
    shown, wanted = shown_bid(game), wanted_dice(game, by_cup)
    # Until somebody has said which bid was challenged, no die counts. Only a count by hand can come before that.
    counted = frozenset() if shown.guessed else game.rules.counted_faces(game, shown.bid.face)
    hand_count = tally.hand_count_for(None if shown.guessed else shown.bid)
    by_hand = hand_count is not None
    due = tally.first_due(wanted)
    if due is None:
        count = hand_count if by_hand or shown.guessed else count_matching(game, tally.marks)
        hint = say("Set the bid to see the count") if count is None else None
        return Reveal(counted, tally.sightings, count, by_hand, game.dice_in_play, game.dice_in_play, advice=hint)
    cup = game.active[due] if by_cup else None
    stored = tally.sightings[due] if due < len(tally.sightings) else TO_SHOW_AGAIN
    latest, option = _latest_try(evening, stored, cup, wanted[due])
    watching, is_photo_waiting = stored == TO_SHOW_AGAIN and not by_hand, stored.is_waiting and not by_hand
    is_open = watching or is_photo_waiting
    dice_seen = len(latest.dice) if latest else 0
    is_complete = latest is not None and dice_seen == wanted[due] and latest.problem not in NEVER_RIGHT
    offer = game.rules.options[option] if option and is_open else None
    advice = offer and say("{option}? {description}", option=offer.title, description=offer.description)
    return Reveal(
        counted,
        tally.with_sighting(due, latest) if latest else tally.sightings,
        hand_count,
        by_hand,
        dice_seen,
        wanted[due],
        watching=watching,
        is_photo_waiting=is_photo_waiting,
        can_accept_doubtful=is_open and is_complete and not offer,
        cup=cup,
        advice=None if by_hand else advice or _advice(evening, latest, wanted[due], is_open),
        offer=offer,
        due=due,
    )


def _latest_try(
    evening: Evening, stored: Sighting, cup: Seat | None, wanted: int
) -> tuple[Sighting | None, str | None]:
    """The newest try at the picture that is due, and the option that it suggests. `stored` is the tally's."""
    if stored.is_waiting:  # it is judged anew each time, so that it follows each correction of the game
        return judged(evening.record, without_old_numbers(replace(stored, is_waiting=False), wanted), cup)
    return (evening.camera.doubtful, evening.camera.offer) if stored == TO_SHOW_AGAIN else (stored, None)


def _advice(evening: Evening, latest: Sighting | None, wanted: int, is_open: bool) -> Phrase:
    """What players should do about the picture that is due. `latest` is the newest try at it, if there is one.

    `is_open` is True until a try has been accepted or corrected.
    """
    if latest is None and not evening.devices.camera_works:
        return say("Count the dice")
    if latest is None and evening.record.bid_is_seen and not is_by_cup(evening):  # the cups are up already
        return say("Counting")
    if latest is None or (latest.problem == "no-dice" and is_open):
        return say("Show your dice") if is_by_cup(evening) else problem_words("no-dice")
    if not is_open:
        return say("Add the missing dice") if len(latest.dice) < wanted else say("Remove the extra dice")
    if latest.problem in ABOUT_NUMBERS and latest.mismatches:
        return _about_hands(evening.game, latest)
    if latest.problem == "too-few" and (is_by_cup(evening) or not any(die.id for die in latest.dice)):
        missing = wanted - len(latest.dice)
        return say_n("{n} die is hidden or out of view", "{n} dice are hidden or out of view", missing)
    words = problem_words(latest.problem) if latest.problem else say("Check the dice")
    return say("{problem} ({place})", problem=words, place=_place(latest, *latest.where)) if latest.where else words


def _about_hands(game: Game, sighting: Sighting) -> Phrase:
    """Names the hand with a wrong number of dice, or else the cups that are still down."""

    def who(each: Mismatch) -> object:
        return game.name_of(each.seat) if each.seat else _place(sighting, each.x, each.y)

    # A hand of which no die is seen is still under its cup. Of the others, one with too many dice is named first.
    wrong = sorted((each for each in sighting.mismatches if each.seen), key=lambda each: not each.is_too_many)
    first, *others = dict.fromkeys(map(who, wrong or sighting.mismatches))
    if not wrong and len(others) > 1:
        return problem_words("too-few")
    if not wrong and others:
        return say("Still down: {who} + {other}", who=first, other=others[0])
    if not wrong:
        return say("Still down: {who}", who=first)
    hand = wrong[0]
    if hand.is_too_many:
        return say("{who}: {seen}, not {n}. Paid too few?", who=first, seen=hand.seen, n=hand.expected)
    if hand.seat and game.verdict and hand.seat in dict(game.verdict.lost):
        return say("{who}: {seen} of {n}. Hidden, or paid too many?", who=first, seen=hand.seen, n=hand.expected)
    if others:
        return say("Hidden die: {who} + {other}?", who=first, other=others[0])
    return say("Hidden die: {who}?", who=first)


def _place(sighting: Sighting, x: float, y: float) -> Phrase:
    return place_words(x / sighting.width, y / sighting.height)
