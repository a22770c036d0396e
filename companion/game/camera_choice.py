"""Chooses the camera's task, and what a phone's photo would be read for, from the state of the game."""

from dataclasses import replace

from companion.game.actions import LookAgain
from companion.game.camera_tasks import Aiming, CameraTask, Rest, Scene, Survey, Watch
from companion.game.evening import Evening, Phase
from companion.game.players.places import places_in_play
from companion.game.players.roll_call import cup_wanted
from companion.game.round.counting import look_again
from companion.game.round.reveal import Reveal, current_reveal
from companion.game.secrecy import may_hide_a_roll
from companion.rules.bid import MAX_DICE
from companion.rules.phrase import Refused
from companion.rules.play import start


def camera_task(evening: Evening) -> CameraTask:
    phase = evening.phase
    if evening.teaching.lesson:
        return evening.teaching.lesson.camera_task
    if evening.camera.aiming:
        return _aiming(evening)
    if phase in (Phase.SETUP, Phase.WON):
        return Rest()
    return wanted_picture(evening) or Survey(
        _scene(evening), is_challenged=evening.record.call is not None, cup_wanted=cup_wanted(evening)
    )


def wanted_picture(evening: Evening) -> Watch | None:
    """What to look for on the table, while the count after a challenge is waiting for a picture."""
    reveal = current_reveal(evening) if evening.phase is Phase.REVEAL else None
    return _watch(evening, reveal) if reveal and reveal.watching else None


def replacing_picture(evening: Evening) -> Watch | None:
    """What to look for in a phone's photo that is to replace the count. None if the count cannot be dropped."""
    try:
        again = look_again(evening, LookAgain())
    except Refused:
        return None
    return replace(_watch(again, current_reveal(again)), request=evening.camera.request, replaces=True)


def _aiming(evening: Evening) -> Aiming:
    preferences, is_in_setup, is_veiled = evening.preferences, evening.phase is Phase.SETUP, may_hide_a_roll(evening)
    if evening.trial and is_in_setup:
        game = start(preferences.setup)
        return Aiming(
            game.rules.dice, len(game.seats), game.rules.board if preferences.reads_board else None, is_veiled
        )
    return Aiming((preferences.setup if is_in_setup else evening.record.setup).dice, is_veiled=is_veiled)


def _watch(evening: Evening, reveal: Reveal) -> Watch:
    counted = frozenset(die.id for each in evening.record.tally.sightings for die in each.dice)
    place = places_in_play(evening).get(reveal.cup.id) if reveal.cup else None
    return Watch(_scene(evening), evening.camera.request, reveal.expected, reveal.cup is not None, counted, place)


def _scene(evening: Evening) -> Scene:
    assert evening.games.current
    record, game, places = evening.record, evening.game, places_in_play(evening)
    return Scene(
        game=evening.game_number,
        game_key=evening.games.current.key,
        round=game.round,
        dice=game.rules.dice,
        bet_die=game.rules.has_bet_die,
        may_show=game.rules.may_show,
        board=evening.preferences.board,
        boards_of=game.rules.board if evening.preferences.reads_board else None,
        hands=tuple(seat.dice for seat in game.active),
        places=tuple(places.values()) if len(places) == len(game.active) else (),
        lost_dice=MAX_DICE * len(record.left | {seat.id for seat in game.seats}) - game.dice_in_play,
        follows_verdict=record.verdict_showing,
        double_dice=game.most_double_dice,
    )
