"""Whether a roll may be lying hidden on the table, which decides what pictures of it may leave the referee.

The phase cannot tell. People roll again while a verdict shows, and the cups stay down after a stray Bluff. Anybody can
also leave a game, end it or win it with a made-up count, look at the table, and undo all that a second later. So no tap
counts as proof that a roll is over. Only a count by the camera does, because the whole table has then seen those dice.
"""

from companion.game.evening import Evening, Phase
from companion.game.filming import is_taken_over
from companion.game.record.game_record import Record
from companion.game.record.steps import Settled


def may_hide_a_roll(evening: Evening) -> bool:
    """False only in the set-up, and only if no undo leads from there to dice that have not been shown."""
    games = evening.games
    if evening.phase is not Phase.SETUP or games.numbered_from is None:  # a log that is still unread may hold a game
        return True
    if games.current is None:  # after a start that was undone, the dice may have been rolled already
        return games.next_key > 1 and not games.deletions
    return not _is_shown_to_its_end(games.current.record)


def games_with_secrets(evening: Evening) -> frozenset[int]:
    """The numbers of the games whose films may show a roll that is in play, or that an undo would bring back."""
    games, secret = evening.games, set()
    for game in filter(None, (games.current, games.earlier)):
        number = games.number(game)
        if not _is_shown_to_its_end(game.record) or game is games.earlier:
            secret.add(number)
        if any(map(_is_counted_by_camera, game.record.backwards())):
            break  # the rolls of all games before it are gone
        secret.add(number - 1)  # that film may run on into this game's first roll
    return frozenset(secret)


def _is_shown_to_its_end(record: Record) -> bool:
    """True if the game was decided by a verdict that the camera counted."""
    if not record.game.is_over:
        return False
    return any(each.game.is_over and _is_counted_by_camera(each) for each in record.backwards())


def _is_counted_by_camera(record: Record) -> bool:
    """True if this record's last step is a verdict on the camera's own count."""
    tally = record.last_tally
    return isinstance(record.step, Settled) and bool(tally.sightings) and not is_taken_over(tally)
