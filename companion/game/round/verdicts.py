"""The verdict that the rules give on a reveal as it stands."""

from collections.abc import Iterable
from dataclasses import replace

from companion.game.record.game_record import Record
from companion.game.round.standing_bid import checked_round, shown_bid
from companion.game.round.tally import SeenDie, Sighting
from companion.rules.bid import count_of, plain
from companion.rules.events import RevealCount, RevealFaces, SeatId
from companion.rules.game import Game, Verdict
from companion.rules.phrase import Phrase, Refused, say
from companion.rules.play import apply


def wanted_dice(game: Game, by_cup: bool) -> list[int]:
    """How many dice each picture of a reveal must have."""
    return [seat.dice for seat in game.active] if by_cup else [game.dice_in_play]


def count_matching(game: Game, marks: Iterable[str]) -> int:
    """What dice with these marks add up to, for the bid that the screens show."""
    counted = game.rules.counted_faces(game, shown_bid(game).bid.face)
    return count_of(map(game.rules.face_of, marks), counted)


def has_only_harmless_doubt(game: Game, sighting: Sighting) -> bool:
    """True if some dice may show another face, but none that would change the count for the standing bid."""

    def is_harmless(die: SeenDie) -> bool:
        marks = [mark for mark in (plain(die.mark), *die.rivals) if mark in game.rules.marks]
        return bool(die.rivals) and len({count_matching(game, [mark]) for mark in marks}) == 1

    doubtful = [die for die in sighting.dice if die.doubt]
    is_only_that = sighting.problem == "unclear" and bool(doubtful) and not shown_bid(game).guessed
    return is_only_that and all(map(is_harmless, doubtful))


def objection_to_count(record: Record) -> Phrase | None:
    """Why the rules give no verdict on a complete count, such as a face that these dice do not have."""
    try:
        verdict_for(record)
    except Refused as refusal:
        return refusal.why
    return None


def verdict_for(record: Record) -> Verdict:
    """What the rules make of the standing bid, the call and the count. Raises `Refused`."""
    game, tally = checked_round(record), record.tally
    count = tally.hand_count_for(shown_bid(game).bid)
    if count is None and tally.first_due(wanted_dice(game, tally.by_cup)) is not None:
        raise Refused(say("The dice are not all counted yet"))
    if count is None and any(has_only_harmless_doubt(game, sighting) for sighting in tally.sightings):
        count = count_matching(record.game, tally.marks)  # a face that stays in doubt is not stored as known
    verdict = apply(game, RevealFaces(tally.marks) if count is None else RevealCount(count)).verdict
    assert verdict
    return replace(verdict, hands=_hands(record)) if count is None else verdict


def _hands(record: Record) -> tuple[tuple[SeatId, tuple[str, ...]], ...]:
    """Each player's faces. Empty unless the owner of every die is known.

    If players have corrected the dice so that some hands do not fit, the others are still known.
    """
    game, sightings = record.game, record.tally.sightings
    if record.tally.by_cup:
        hands = [cup.dice for cup in sightings]
    else:
        hands = [tuple(die for each in sightings for die in each.dice if die.seat == seat.id) for seat in game.active]
    whole = [(seat, hand) for seat, hand in zip(game.active, hands, strict=True) if len(hand) == seat.dice]
    if len(whole) < len(hands) and not any(each.is_corrected for each in sightings):
        return ()
    return tuple((seat.id, game.rules.die_faces(die.mark for die in hand)) for seat, hand in whole)
