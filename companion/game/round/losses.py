"""Names what players have entered in a round and a change takes away, so that nothing goes without a word.

It compares the records before and after, and so needs no help from whatever makes the change. An entry that players
overwrite themselves, such as one count by hand with another, is a correction and no loss.
"""

from collections.abc import Iterator

from companion.game.record import steps
from companion.game.record.game_record import Record
from companion.game.round.tally import TO_SHOW_AGAIN
from companion.rules.events import PlaceBid
from companion.rules.phrase import Phrase, say

PHOTO = say("the photo")


def lost_by_step(record: Record) -> tuple[Phrase, ...]:
    """What the step that made this record has dropped."""
    before = record.previous
    if before is None or isinstance(record.step, steps.Settled):
        return ()
    strikes_out = isinstance(
        record.step, steps.BidPlaced | steps.Reseated | steps.OnesNoted | steps.Ended | steps.Mended
    )
    lost = (*(_lost_moves(before, record) if strikes_out else ()), *lost_from_count(before, record))
    # Whoever has just sent a new photo must not think that it is the one that was dropped.
    return tuple(say("the earlier photo") if each == PHOTO else each for each in lost)


def lost_from_count(before: Record, after: Record) -> Iterator[Phrase]:
    """The photos, counted cups, corrections and count by hand that `before` has, and `after` does not."""
    old, new = before.tally, after.tally
    for index, was in enumerate(old.sightings):
        now = new.sightings[index] if index < len(new.sightings) else TO_SHOW_AGAIN
        if was == TO_SHOW_AGAIN or (now != TO_SHOW_AGAIN and now.photo == was.photo):
            continue
        if old.by_cup and not was.is_waiting:
            yield say("the counted cup of {name}", name=before.game.active[index].name)
        elif was.is_sent:
            yield PHOTO
        if was.is_corrected:
            yield say("corrected dice")
    if old.by_hand and not new.by_hand:
        yield say("the count by hand")


def _lost_moves(before: Record, after: Record) -> Iterator[Phrase]:
    for move in before.game.moves:
        name = before.names[move.player]
        if move not in after.game.moves and isinstance(move, PlaceBid):
            yield say("{bid} by {name}", bid=move.bid, name=name)
        elif move not in after.game.moves:
            yield say("the dice that {name} showed", name=name)
