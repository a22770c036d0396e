"""Whether a roll may be lying hidden on the table, which decides what pictures of it may leave the referee.

The phase cannot tell. People roll again while a verdict shows, and the cups stay down after a stray Bluff. Anybody can
also leave a game, end it or win it with a made-up count, look at the table, and undo all that a second later. So no tap
counts as proof that a roll is over. Only a count by the camera does, because the whole table has then seen those dice.
Otherwise the host must put the game away, which no undo takes back.
"""

from companion.game.evening import Evening, OpenGame, Phase
from companion.game.filming import is_taken_over
from companion.game.record.game_record import Record
from companion.game.record.steps import Settled


def may_hide_a_roll(evening: Evening) -> bool:
    """False only in the set-up, and only if no undo leads from there to dice that have not been shown."""
    games = evening.games
    if evening.phase is not Phase.SETUP or games.numbered_from is None:  # a log that is still unread may hold a game
        return True
    return games.is_start_undone or not (games.current is None or _is_shown_to_its_end(games.current))


def games_with_secrets(evening: Evening) -> frozenset[int]:
    """The numbers of the games whose films may show a roll that is in play, or that an undo would bring back."""
    games, secret = evening.games, set()
    for game in filter(None, (games.current, games.earlier)):
        number = games.number(game)
        if not _is_shown_to_its_end(game) or game is games.earlier or games.is_start_undone:
            secret.add(number)
        if game.was_found_over or any(map(_is_counted_by_camera, game.record.backwards())):
            break  # the rolls of all games before it are gone
        secret.add(number - 1)  # that film may run on into this game's first roll
    return frozenset(secret)


def _is_shown_to_its_end(game: OpenGame) -> bool:
    """True if the game was decided on an earlier evening, or by a verdict that the camera counted."""
    record = game.record
    if game.was_found_over or not record.game.is_over:
        return game.was_found_over
    return any(each.game.is_over and _is_counted_by_camera(each) for each in record.backwards())


def _is_counted_by_camera(record: Record) -> bool:
    """True if this record's last step is a verdict on the camera's own count."""
    tally = record.last_tally
    return isinstance(record.step, Settled) and bool(tally.sightings) and not is_taken_over(tally)
