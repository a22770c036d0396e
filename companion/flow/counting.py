"""The count at a reveal: by the camera, cup by cup, corrected or by hand."""

import math
from dataclasses import replace
from statistics import median

from companion.flow.dial import shown_call
from companion.flow.state import NOT_NOW, State
from companion.messages.actions import AddDie, ChangeDie
from companion.messages.advice import place_words, problem_words
from companion.messages.effects import Sound
from companion.messages.inputs import Seen
from companion.messages.steps import Called, Counted, Settled
from companion.messages.tally import HandCount, SeenDie, Sighting, Tally
from companion.messages.view import Phase, Reveal
from companion.rules.bid import MAX_DICE, MAX_PLAYERS
from companion.rules.phrase import Phrase, Refused, say

MOST_DICE_IN_A_PICTURE = 2 * MAX_PLAYERS * MAX_DICE


def _tally(state: State) -> Tally:
    tally = state.record.tally or Tally()
    return tally if tally.sightings else replace(tally, by_cup=state.preferences.by_cup)


def status(state: State) -> Reveal:
    game, tally, face = state.game, _tally(state), shown_call(state).bid.face
    counted = game.rules.counted_faces(game, face)
    wanted = [player.dice for player in game.active] if tally.by_cup else [game.dice_in_play]
    seen = [len(sighting.dice) for sighting in tally.sightings]
    # The first picture that is missing, or that has the wrong number of dice while players correct it.
    due = next((index for index, dice in enumerate(wanted) if seen[index : index + 1] != [dice]), None)
    count = state.hand_count
    if count is None and tally.by_hand and tally.by_hand.face == face:
        count = tally.by_hand.count
    by_hand = count is not None
    if not by_hand and due is None:
        count = _matching(state, tally.marks)
    watching = count is None and due == len(seen)
    sightings = tally.sightings + ((state.glimpse,) if state.glimpse and due == len(seen) else ())
    if due is None:
        return Reveal(counted, sightings, count, by_hand, False, None, game.dice_in_play, game.dice_in_play, None)
    latest = sightings[due] if due < len(sightings) else None
    advice = None if by_hand else _advice(state, latest, wanted[due], watching)
    cup = game.active[due] if tally.by_cup else None
    return Reveal(
        counted, sightings, count, by_hand, watching, cup, len(latest.dice) if latest else 0, wanted[due], advice
    )


def _matching(state: State, marks: tuple[str, ...]) -> int:
    rules = state.game.rules
    counted = rules.counted_faces(state.game, shown_call(state).bid.face)
    return sum(rules.marks.get(mark) in counted for mark in marks)


def _advice(state: State, latest: Sighting | None, wanted: int, watching: bool) -> Phrase:
    if latest is None:
        return problem_words("no-dice") if state.camera_works else say("Count the dice")
    if not watching:
        return say("Add the missing dice") if len(latest.dice) < wanted else say("Remove the extra dice")
    words = problem_words(latest.problem or "unclear")
    if latest.where is None:
        return words
    place = place_words(latest.where[0] / latest.width, latest.where[1] / latest.height)
    return say("{problem} ({place})", problem=words, place=place)


def on_seen(state: State, seen: Seen) -> State:
    if state.phase is not Phase.REVEAL or seen.reveal != state.reveal or not (reveal := status(state)).watching:
        return state
    sighting = _checked(state, seen.sighting, reveal.expected)
    return replace(state, glimpse=sighting) if sighting.problem else _accept(state, sighting)


def _checked(state: State, sighting: Sighting, expected: int) -> Sighting:
    """The reader knows neither which faces these dice have, nor which cups it has seen."""
    marks = state.game.rules.marks
    if foreign := [die for die in sighting.dice if die.mark not in marks]:
        dice = tuple(replace(die, doubt="wrong-dice") if die in foreign else die for die in sighting.dice)
        return replace(sighting, dice=dice, problem="wrong-dice", where=None)
    if sighting.dice and any(_same_dice(sighting, earlier) for earlier in _tally(state).sightings):
        return replace(sighting, problem="same-cup", where=None)
    if len(sighting.dice) != expected and not sighting.problem:
        return replace(sighting, problem="too-few" if len(sighting.dice) < expected else "too-many")
    return sighting


def _same_dice(one: Sighting, other: Sighting) -> bool:
    def is_in_other(die: SeenDie) -> bool:
        return any(
            die.mark == old.mark and math.hypot(die.x - old.x, die.y - old.y) < die.size / 3 for old in other.dice
        )

    return len(one.dice) == len(other.dice) and all(map(is_in_other, one.dice))


def _accept(state: State, sighting: Sighting) -> State:
    tally = _tally(state)
    accepted = state.taking(Counted(Tally((*tally.sightings, sighting), tally.by_cup)))
    return replace(accepted, dial=state.dial).causing(Sound.READING)


def can_accept_glimpse(state: State) -> bool:
    reveal = status(state)
    is_whole = reveal.watching and reveal.seen == reveal.expected
    return is_whole and state.glimpse is not None and state.glimpse.problem != "wrong-dice"


def proceed(state: State) -> State:
    """A doubtful picture is first accepted and shown, and only then paid on."""
    if state.glimpse and can_accept_glimpse(state):
        return _accept(state, state.glimpse)
    call = shown_call(state)
    if call.guessed:
        raise Refused(say("Set the bid and the bidder first"))
    if status(state).count is None:
        raise Refused(say("The dice are not all counted yet"))
    by_hand = () if state.hand_count is None else (_counted_by_hand(state, state.hand_count),)
    return state.taking(*amendment(state), *by_hand, Settled()).causing(Sound.VERDICT)


def amendment(state: State) -> tuple[Called, ...]:
    return (Called(state.dial),) if state.dial and state.dial != state.record.call else ()


def _counted_by_hand(state: State, count: int) -> Counted:
    return Counted(replace(_tally(state), by_hand=HandCount(shown_call(state).bid.face, count)))


def set_count(state: State, count: int) -> State:
    if not 0 <= count <= state.game.dice_in_play:
        raise Refused(
            say("The count must be {fewest} to {most}, not {n}", fewest=0, most=state.game.dice_in_play, n=count)
        )
    return replace(state.taking(*amendment(state), _counted_by_hand(state, count)), hand_count=None)


def dial_count(state: State, steps: int) -> State:
    """The first press only shows a number to start from: the camera's so far, or else the bid's."""
    reveal = status(state)
    if reveal.count is not None:
        count = reveal.count + steps
    else:
        marks = tuple(die.mark for sighting in reveal.sightings for die in sighting.dice)
        count = _matching(state, marks) if len(marks) * 2 > state.game.dice_in_play else shown_call(state).bid.count
    count = max(0, min(count, state.game.dice_in_play))
    return state if count == reveal.count else replace(state, hand_count=count)


def correct(state: State, change: ChangeDie | AddDie) -> State:
    sightings = list(status(state).sightings)
    if not 0 <= change.sighting < len(sightings):
        raise Refused(NOT_NOW)
    if change.mark is not None:
        state.game.rules.die_faces([change.mark])
    sighting = sightings[change.sighting]
    sightings[change.sighting] = (
        _changed(sighting, change) if isinstance(change, ChangeDie) else _added(sighting, change)
    )
    tally = _tally(state)
    kept = tuple(sightings[: max(len(tally.sightings), change.sighting + 1)])
    return replace(state.taking(Counted(Tally(kept, tally.by_cup))), dial=state.dial, hand_count=None)


def _changed(sighting: Sighting, change: ChangeDie) -> Sighting:
    if not 0 <= change.die < len(sighting.dice):
        raise Refused(NOT_NOW)
    dice = list(sighting.dice)
    die = replace(dice[change.die], mark=change.mark or dice[change.die].mark, doubt=None, corrected=True)
    dice[change.die : change.die + 1] = [die] if change.mark else []
    return replace(sighting, dice=tuple(dice), left_out=sighting.left_out + (() if change.mark else (die,)))


def _added(sighting: Sighting, added: AddDie) -> Sighting:
    in_picture = 0 <= added.x <= sighting.width and 0 <= added.y <= sighting.height
    if not in_picture or len(sighting.dice) >= MOST_DICE_IN_A_PICTURE:
        raise Refused(NOT_NOW)
    size = median([die.size for die in sighting.dice] or [sighting.width / 30])
    left_out = tuple(die for die in sighting.left_out if math.hypot(die.x - added.x, die.y - added.y) > size / 2)
    die = SeenDie(added.mark, added.x, added.y, size, corrected=True)
    return replace(sighting, dice=(*sighting.dice, die), left_out=left_out)


def look_again(state: State) -> State:
    tally = state.record.tally
    if tally is None:
        return state.at(state.table, state.stage)
    kept = tally.sightings[:-1] if tally.by_cup else ()
    return state.taking(*amendment(state), Counted(Tally(kept, by_cup=True) if kept else None))


def count_by_cup(state: State, on: bool) -> State:
    changed = state.preferring(replace(state.preferences, by_cup=on))
    if state.phase is not Phase.REVEAL or on == _tally(state).by_cup:
        return changed
    return changed.taking(Counted(None)) if state.record.tally else changed.at(state.table, state.stage)
