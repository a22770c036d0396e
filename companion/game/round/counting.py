"""Counts the dice at a reveal, from pictures, corrections or a count by hand, and then gives the verdict.

A picture that is sure goes straight into the record's tally. A doubtful one is shown until a better one replaces it, or
players accept or correct it. The camera's own waits in `CameraState.doubtful`, because the camera can always take
another. A photo from a phone is an entry, so it waits in the tally, and outlasts corrections and a restart.

The verdict comes by itself only if the bid is known, the count is sure and the camera's alone, and nothing is left to
ask. In every other case it waits for a press. `reveal.py` works out from the tally what is still missing.
"""

from collections.abc import Sequence
from dataclasses import replace

from companion.game.actions import AddDie, Answer, AnswerOffer, ChangeDie, CountByCup, LookAgain, Proceed, SetCount
from companion.game.effects import Sound
from companion.game.evening import NOT_NOW, Evening, Phase
from companion.game.players import roll_call
from companion.game.record.steps import Counted, CountedByHand, OfferAnswered, Settled
from companion.game.reports import DiceSeen, Source, TableSeen
from companion.game.round import added_dice
from companion.game.round.judging import is_countable, judged
from companion.game.round.questions import open_question
from companion.game.round.reveal import current_reveal, is_by_cup
from companion.game.round.standing_bid import shown_bid
from companion.game.round.tally import NOT_COUNTED, TO_SHOW_AGAIN, HandCount, Sighting, Tally
from companion.game.round.verdicts import has_only_harmless_doubt, objection_to_count, verdict_for
from companion.game.table import hand_owners, owners_by_arms
from companion.rules.bid import MAX_DICE, MAX_PLAYERS
from companion.rules.events import Seat
from companion.rules.phrase import Refused, say

MOST_DICE_IN_A_PICTURE = 2 * MAX_PLAYERS * MAX_DICE
LATE_PHOTO = say("A photo was not used, because the count had moved on.")


def take_picture(evening: Evening, seen: DiceSeen) -> Evening:
    """Takes the dice of one picture, from the camera or from a phone."""
    if seen.source is Source.PHONE:
        return _take_photo(evening, seen)
    return _take(evening, seen.sighting) if _is_wanted(evening, seen.request) else evening


def _take_photo(evening: Evening, seen: DiceSeen) -> Evening:
    """Puts a player's photo into the tally: counted if it is sure, and otherwise as it was read, to wait there."""
    if evening.phase is not Phase.REVEAL or not evening.camera.photos_from <= seen.request <= evening.camera.request:
        return replace(evening, loss=LATE_PHOTO)
    evening = replace(evening, loss=None)
    ready = look_again(evening, LookAgain()) if seen.replaces else evening
    reveal, dice = current_reveal(ready), evening.game.rules.dice
    if not reveal.watching:
        return replace(evening, loss=LATE_PHOTO)
    photo = replace(seen.sighting, read_for=seen.sighting.read_for or dice).read_as(dice)
    sighting, offer = judged(ready.record, photo, reveal.cup)
    if offer or not is_countable(ready.record, sighting, reveal.expected):
        return evening.taking(Counted(_tally_with(ready, replace(photo, is_waiting=True))))
    return _counting(evening, _tally_with(ready, sighting))


def take_table(evening: Evening, seen: TableSeen) -> Evening:
    """Takes the dice that the tracker has seen on the table, and works out whose they are."""
    if not _is_wanted(evening, seen.request):
        return evening
    evening = roll_call.before_the_count(evening)
    reveal = current_reveal(evening)
    sighting = hand_owners.one_cup(evening, seen, reveal.cup) if reveal.cup else hand_owners.whole_table(evening, seen)
    return _take(owners_by_arms.doubting_the_bidder(evening, sighting), sighting)


def _is_wanted(evening: Evening, request: int) -> bool:
    """True if a picture from the camera answers the newest request of this reveal, and one is still missing."""
    return evening.phase is Phase.REVEAL and request == evening.camera.request and current_reveal(evening).watching


def _take(evening: Evening, picture: Sighting) -> Evening:
    """Counts a sure picture from the camera, and shows a doubtful one."""
    reveal = current_reveal(evening)
    sighting, offer = judged(evening.record, picture, reveal.cup)
    if offer or not is_countable(evening.record, sighting, reveal.expected):
        return replace(evening, camera=replace(evening.camera, doubtful=sighting, offer=offer))
    return _counting(evening, _tally_with(evening, sighting))


def answer_offer(evening: Evening, answer: AnswerOffer) -> Evening:
    """Switches the offered option on or turns it down, and then counts the picture that led to the offer."""
    reveal, option = current_reveal(evening), evening.game.rules.double_dice_option
    if not (reveal.offer and option):
        raise Refused(NOT_NOW)
    answered = evening.taking(OfferAnswered(option, answer.is_taken))
    if not reveal.is_photo_waiting:
        return _take(answered, reveal.due_sighting)
    photo = current_reveal(answered).due_sighting
    is_clear = is_countable(answered.record, photo, reveal.expected)
    return _counting(answered, _tally_with(answered, photo)) if is_clear else answered


def _tally_with(evening: Evening, sighting: Sighting) -> Tally:
    """The tally with that picture as the one that is due."""
    tally, due = evening.record.tally, current_reveal(evening).due
    assert due is not None
    return replace(tally, sightings=tally.with_sighting(due, sighting), by_cup=is_by_cup(evening))


def _counting(evening: Evening, tally: Tally) -> Evening:
    return settle_if_sure(evening.taking(Counted(tally)).causing(Sound.READING))


def settle_if_sure(evening: Evening, even_again: bool = False) -> Evening:
    """Gives the verdict with no press, if the round is sure and leaves nothing to ask.

    Otherwise it changes nothing, so it may be called at any time. A verdict that players have undone does not come back
    by itself, unless `even_again` is set.
    """
    return _settle(evening) if is_sure(evening, even_again) and not open_question(evening.record) else evening


def is_sure(evening: Evening, even_again: bool = False) -> bool:
    """True if the bid is known, and the count is complete, sure and the camera's alone."""
    if evening.phase is not Phase.REVEAL:
        return False
    record = evening.record
    is_bid_unsure = record.bid_is_open or record.bid_doubt or shown_bid(record.game).guessed
    if is_bid_unsure or (record.is_reopened and not even_again):
        return False
    has_doubt = any(each.problem and not has_only_harmless_doubt(record.game, each) for each in record.tally.sightings)
    if has_doubt or record.tally.by_hand or is_corrected(record.tally) or current_reveal(evening).count is None:
        return False
    return not objection_to_count(record)


def is_corrected(tally: Tally) -> bool:
    """True if a player has changed, added or removed a die in a picture."""
    return any(sighting.is_corrected for sighting in tally.sightings)


def accept(evening: Evening, _: Proceed) -> Evening:
    """Gives the verdict. A doubtful picture is first counted and shown, and is paid on only at the next press."""
    reveal = current_reveal(evening)
    if reveal.offer:
        return answer_offer(evening, AnswerOffer(is_taken=True))
    if reveal.can_accept_doubtful:
        return _counting(evening, _tally_with(evening, reveal.due_sighting))
    if shown_bid(evening.game).guessed or evening.record.bid_doubt:
        raise Refused(say("Set the bid and the bidder first"))
    if reveal.count is None:
        raise Refused(say("The dice are not all counted yet"))
    if question := open_question(evening.record):
        raise Refused(say("Answer first: {question}", question=question.title))
    return _settle(evening)


def answer(evening: Evening, action: Answer) -> Evening:
    """Answers the open question. To answer is to accept the count, so the last answer gives the verdict."""
    question = open_question(evening.record)
    if question is None or not 0 <= action.index < len(question.choices):
        raise Refused(NOT_NOW)
    answered = evening.taking(question.choices[action.index].step)
    return answered if open_question(answered.record) else _settle(answered)


def _settle(evening: Evening) -> Evening:
    named = owners_by_arms.by_the_arms(evening)
    return named.taking(Settled(verdict_for(named.record))).causing(Sound.VERDICT)


def set_count(evening: Evening, action: SetCount) -> Evening:
    """Takes a count by hand, which overrules the pictures."""
    most, shown = evening.game.highest_count, shown_bid(evening.game)
    if not 0 <= action.count <= most:
        raise Refused(say("The count must be {fewest} to {most}, not {n}", fewest=0, most=most, n=action.count))
    count = HandCount(None if shown.guessed else shown.bid.face, action.count)
    if count == evening.record.tally.by_hand:
        return evening
    # A photo that is still being read was sent before this count, and must not replace it.
    request = evening.camera.request + 1
    evening = replace(evening, camera=replace(evening.camera, request=request, photos_from=request))
    return evening.taking(CountedByHand(count, action.dialled))


def correct(evening: Evening, change: ChangeDie | AddDie) -> Evening:
    """Changes, removes or adds a die. Whoever does so wants the picture counted, in place of a count by hand."""
    reveal, tally, by_cup = current_reveal(evening), evening.record.tally, is_by_cup(evening)
    sightings = reveal.sightings
    if reveal.offer or not 0 <= change.sighting < len(sightings) or sightings[change.sighting] == TO_SHOW_AGAIN:
        raise Refused(NOT_NOW)
    if change.mark is not None:
        evening.game.rules.die_faces([change.mark])  # raises `Refused` for a mark that these dice lack
    # What players have made of a photo now stands, whatever the reader would see with other dice.
    sighting = replace(sightings[change.sighting], is_waiting=False, other_reading=None)
    seats = evening.game.active[change.sighting : change.sighting + 1] if by_cup else evening.game.active
    if isinstance(change, ChangeDie):
        changed = _with_die_changed(sighting, change)
    else:
        changed = _with_die_added(sighting, seats, change)
    corrected = tally.with_sighting(change.sighting, added_dice.with_hands_made_up(changed, seats))
    return evening.taking(Counted(Tally(corrected, by_cup, None if reveal.by_hand else tally.by_hand)))


def _with_die_changed(sighting: Sighting, change: ChangeDie) -> Sighting:
    if not 0 <= change.die < len(sighting.dice):
        raise Refused(NOT_NOW)
    before, after = sighting.dice[: change.die], sighting.dice[change.die + 1 :]
    die = replace(sighting.dice[change.die], doubt=None, corrected=True)
    if change.mark:
        return replace(sighting, dice=(*before, replace(die, mark=change.mark), *after))
    return replace(sighting, dice=before + after, left_out=(*sighting.left_out, die))


def _with_die_added(sighting: Sighting, seats: Sequence[Seat], added: AddDie) -> Sighting:
    at = None if added.x is None or added.y is None else complex(added.x, added.y)
    in_picture = at is None or (0 <= at.real <= sighting.width and 0 <= at.imag <= sighting.height)
    may_own = added.player in (None, *(seat.id for seat in seats))
    if not (in_picture and may_own) or len(sighting.dice) >= MOST_DICE_IN_A_PICTURE:
        raise Refused(NOT_NOW)
    return added_dice.with_die_added(sighting, seats, added.mark, at, added.player)


def look_again(evening: Evening, action: LookAgain) -> Evening:
    """Drops the count, so that the camera looks again. Cup by cup, it drops only one cup, by default the latest."""
    tally, reveal = evening.record.tally, current_reveal(evening)
    if action.cup is not None and not 0 <= action.cup < len(reveal.sightings):
        raise Refused(NOT_NOW)
    if not tally.by_cup:
        return _watching_with(evening, NOT_COUNTED)
    counted = [index for index, each in enumerate(tally.sightings) if each != TO_SHOW_AGAIN]
    usual = reveal.due if reveal.due in counted else max(counted, default=0)
    kept = tally.with_sighting(usual if action.cup is None else action.cup, TO_SHOW_AGAIN)
    while kept[-1:] == (TO_SHOW_AGAIN,):
        kept = kept[:-1]
    return _watching_with(evening, Tally(kept, by_cup=True) if kept else NOT_COUNTED)


def count_by_cup(evening: Evening, action: CountByCup) -> Evening:
    """Switches between counting cup by cup and the whole table. An unfinished count by camera starts again."""
    changed = evening.with_preferences(replace(evening.preferences, by_cup=action.on))
    if evening.phase is not Phase.REVEAL or action.on == is_by_cup(evening):
        return changed
    tally, reveal = evening.record.tally, current_reveal(evening)
    if reveal.is_photo_waiting and len(tally.sightings) == 1:  # it may be of the first cup, or of the whole table
        return changed.taking(Counted(replace(tally, by_cup=action.on)))
    if not (reveal.watching or reveal.is_photo_waiting):
        return changed
    return _watching_with(changed, Tally(by_hand=tally.by_hand))


def _watching_with(evening: Evening, tally: Tally) -> Evening:
    """Sets the tally back to that one, and asks the camera for a new picture."""
    return (evening if tally == evening.record.tally else evening.taking(Counted(tally))).with_new_request()
