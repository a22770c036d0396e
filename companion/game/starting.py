"""Which game is being played: starting one, resuming one, and following what is deleted or brought back."""

from dataclasses import replace

from companion.game.actions import ChooseDiceSet, ChooseRules, NewGame, Proceed, PutAway
from companion.game.effects import LogStart
from companion.game.evening import NOT_NOW, Evening, OpenGame, Phase, Stage
from companion.game.players.next_game import next_seats, with_seats
from companion.game.players.place_changes import with_places
from companion.game.players.places import known_places
from companion.game.record.game_record import Record, begin
from companion.game.record.steps import DiceSetChosen
from companion.game.reports import GameBroughtBack, LogOpened
from companion.rules import play
from companion.rules.bid import MIN_PLAYERS
from companion.rules.events import Setup
from companion.rules.phrase import Refused


def with_setup(evening: Evening, setup: Setup) -> Evening:
    """Remembers the set-up for the next game. Raises `Refused` if no game could start from it."""
    play.start(setup)
    return evening.with_preferences(replace(evening.preferences, setup=setup))


def choose_rules(evening: Evening, action: ChooseRules) -> Evening:
    setup = evening.preferences.setup
    return with_setup(evening, replace(setup, rules=action.rules, options=action.options, dice=action.dice))


def choose_dice_set(evening: Evening, action: ChooseDiceSet) -> Evening:
    """Changes the dice set of the game in play, and of the next set-up."""
    chosen = with_setup(evening, replace(evening.preferences.setup, dice=action.dice))
    return chosen if action.dice == evening.game.rules.dice else chosen.taking(DiceSetChosen(action.dice))


def open_setup(evening: Evening, _: NewGame) -> Evening:
    return evening.at_stage(Stage.SETUP)


def may_put_away(evening: Evening) -> bool:
    """True between games."""
    return evening.phase in (Phase.SETUP, Phase.RESUME) or (evening.game.is_over and not evening.games.is_practice)


def put_away(evening: Evening, _: PutAway) -> Evening:
    if not may_put_away(evening):
        raise Refused(NOT_NOW)
    games = replace(evening.games, current=None, earlier=None, is_rematch=False, is_start_undone=False)
    return evening.with_games(replace(games, stage=Stage.SETUP))


def resume(evening: Evening, _: Proceed) -> Evening:
    return evening.at_stage(Stage.PLAY)


def start(evening: Evening, _: Proceed) -> Evening:
    games = evening.games
    game = OpenGame(games.next_key, begin(evening.preferences.setup))
    games = replace(games, stage=Stage.PLAY, current=game, earlier=games.current, next_key=game.key + 1)
    started = evening.with_games(replace(games, is_rematch=evening.phase is Phase.WON, is_start_undone=False))
    return started.causing(LogStart(game.key, game.record))


def rematch(evening: Evening, action: Proceed) -> Evening:
    """Starts the next game or, if the winner is alone, opens the set-up."""
    setup = _rematch_setup(evening.record)
    if len(setup.seats) < MIN_PLAYERS:
        return evening.at_stage(Stage.SETUP)
    started, places = start(with_setup(evening, setup), action), known_places(evening)
    return with_places(started, places) if places else started


def _rematch_setup(record: Record) -> Setup:
    """The next game's set-up: everybody who has not left, with the dice that they began with. The winner opens."""
    game = record.game
    return with_seats(replace(record.setup, opener=game.winner or game.opener), next_seats(record))


def offer_stored_game(evening: Evening, log: LogOpened) -> Evening:
    """Takes the preferences from the log, and its newest game too unless players have already begun another."""
    games = replace(evening.games, numbered_from=log.highest_number, kept_numbers={})
    if log.newest and games.current is None:
        number, record = log.newest
        is_over = record.game.is_over and not record.verdict_showing
        found = OpenGame(number - log.highest_number, record, was_found_over=is_over)
        games = replace(games, current=found, stage=Stage.SETUP if is_over else Stage.OFFER)
    return replace(evening, games=games, preferences=replace(evening.preferences, **log.preferences))


def offer_again(evening: Evening, back: GameBroughtBack) -> Evening:
    """Offers an unfinished game that has come out of the recycle bin, unless the table is busy with another."""
    games = replace(evening.games, deletions=evening.games.deletions + 1)
    is_idle = evening.phase in (Phase.SETUP, Phase.RESUME) and evening.trial is None
    if back.record and not back.record.game.is_over and is_idle and games.numbered_from is not None:
        kept = (key for key, number in games.kept_numbers.items() if number == back.number)
        found = OpenGame(next(kept, back.number - games.numbered_from), back.record)
        return evening.with_games(replace(games, stage=Stage.OFFER, current=found, earlier=None, is_rematch=False))
    return replace(evening, games=games)


def forget_game(evening: Evening, number: int) -> Evening:
    """Lets go of a game that has been deleted, so that no undo leads back to it."""
    games = replace(evening.games, deletions=evening.games.deletions + 1)
    if games.earlier and games.number(games.earlier) == number:
        return replace(evening, games=replace(games, earlier=None, is_rematch=False))
    if games.current and games.number(games.current) == number:
        return evening.with_games(replace(games, stage=Stage.SETUP, current=None, earlier=None, is_rematch=False))
    return replace(evening, games=games)
