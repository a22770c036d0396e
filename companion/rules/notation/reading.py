"""Plays through a game that is written down."""

import difflib
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace

from companion.rules.bid import MAX_DICE, STAR, Bid, plain
from companion.rules.events import (
    Challenge,
    End,
    Event,
    OnesBid,
    PlaceBid,
    Reseat,
    RevealCount,
    RevealFaces,
    Seat,
    SeatId,
    Setup,
    ShowDice,
    numbered_seats,
)
from companion.rules.game import Game
from companion.rules.names import name_key, tidy_name
from companion.rules.notation.words import KEYWORDS, Unreadable, Word, split
from companion.rules.phrase import Refused
from companion.rules.play import NO_CHALLENGE, apply, start
from companion.rules.rule_sets import rule_set

PhotoReader = Callable[[str, Game], tuple[str, ...]]

MOST_NAMES = (
    100  # in one game, with all who have left; each change of seats takes time and memory for every one of them
)
_LINE = re.compile(r"([^\r\n]*)(?:\r\r?\n|\r|\n|$)")
_BID = re.compile(r"([0-9]{1,9}) ?[x×✕] ?([0-9]|\*)")
_STARS = str.maketrans(dict.fromkeys("★☆⭐∗", STAR) | {"\ufe0f": ""})
# These statements count only as whole lines, so a player may still be called End or Ones without quotes.
_WHOLE_LINES: dict[tuple[str | None, ...], Event] = {("ones", "bid"): OnesBid(), ("end",): End()}


class NotationError(ValueError):
    """A line that cannot be read, or a move that is not allowed."""

    def __init__(self, line: int, cause: Exception) -> None:
        super().__init__(f"line {line}: {cause}")
        self.line, self.cause = line, cause


def play_through(
    text: str, read_photo: PhotoReader, game: Game | None = None, names: Mapping[SeatId, str] | None = None
) -> Iterator[tuple[Game, Event | None]]:
    """Yields the game as it starts, and after each event. `read_photo` may raise ValueError.

    To continue a game instead of starting one, pass it as `game`, with the `names` of all who have ever played in it.
    """
    header, stated, has_begun = Setup(()), set[str](), game is not None
    # Ids are remembered by name, so that somebody who leaves and comes back is the same player.
    ids = {name_key(name): player for player, name in (names or {}).items()}
    for number, match in enumerate(_LINE.finditer(text), 1):
        try:
            words = split(match[1])
            if not words:
                continue
            event: Event | None = None
            if words[0].key in ("rules", "dice", "players"):
                header = _with_header_line(header, words, stated, has_begun)
                game = start(header) if "players" in stated else None
            elif game is None:
                raise Unreadable("The players are not named yet: begin with a line such as: players Anna Ben")
            else:
                if words[0].key == "seats":
                    event = _reseat(game, words[1:], ids)
                elif words[0].key == "corrected" and words[1:] and words[1].key == "seats":
                    event = replace(_reseat(game, words[2:], ids), is_correction=True)
                else:
                    event = _event(game, words, match[1], read_photo)
                game, has_begun = apply(game, event), True
        except ValueError as cause:
            raise NotationError(number, cause) from None
        if game:
            yield game, event


def parse_bid(text: str) -> Bid:
    match = _BID.fullmatch(" ".join(text.lower().translate(_STARS).split()))
    if match is None:
        raise Unreadable(f"{_excerpt(text)} is no bid: write one such as 3x4 or 2x*")
    return Bid(int(match[1]), match[2])


def _excerpt(text: str) -> str:
    """The start of a user's text, in quotes, for an error message."""
    return f"'{text[:30]}{'…' if len(text) > 30 else ''}'"


def _with_header_line(header: Setup, words: list[Word], stated: set[str], has_begun: bool) -> Setup:
    """The set-up after a `rules`, `dice` or `players` line, whose keyword is added to `stated`."""
    keyword, values = str(words[0].key), [word.text.lower() for word in words[1:]]
    if has_begun or keyword in stated:
        remedy = (
            "change them with seats, or start a new file" if keyword == "players" else "state them once, at the top"
        )
        raise Unreadable(f"The {keyword} are already settled: {remedy}")
    stated.add(keyword)
    if keyword == "players":
        return replace(header, seats=numbered_seats(_players(words[1:], ())))
    if not values or (keyword == "dice" and len(values) > 1):
        raise Unreadable(f"Say which {keyword}, as in: {'rules bluff reroll' if keyword == 'rules' else 'dice pips'}")
    if keyword == "dice":
        header = replace(header, dice=values[0])
    else:
        header = replace(header, rules=values[0], options=frozenset(values[1:]))
    rule_set(header.rules, header.options, header.dice)  # refuses unknown rules now, so that the error names this line
    return header


def _players(words: Sequence[Word], seats: Sequence[Seat]) -> list[tuple[str, int]]:
    """Each player's name and number of dice. Those in `seats` keep their spelling and, unless stated, their dice."""
    seated = {name_key(seat.name): (seat.name, seat.dice) for seat in seats}
    players: list[tuple[str, int]] = []
    rest = iter(words)
    for word in rest:
        if word.key == "=":
            dice = next(rest, None)
            if not players or dice is None:
                raise Unreadable("= needs a name before it and a number after it, as in: Cem=3")
            players[-1] = players[-1][0], _number(dice)
        elif word.key in KEYWORDS:
            raise Unreadable(f'{word.text} is a keyword: as a name, write it in quotes: "{word.text}"')
        else:
            players.append(seated.get(name_key(word.text), (tidy_name(word.text), MAX_DICE)))
    return players


def _reseat(game: Game, words: Sequence[Word], ids: dict[str, SeatId]) -> Reseat:
    """The event for the words after `seats`. Each newcomer is added to `ids`."""
    ids.update((name_key(seat.name), seat.id) for seat in game.seats)
    seats = tuple(
        Seat(ids.setdefault(name_key(name), len(ids) + 1), name, dice) for name, dice in _players(words, game.seats)
    )
    if len(ids) > MOST_NAMES:
        raise Unreadable(f"Over {MOST_NAMES} players have had a seat in this game: start a new file")
    return Reseat(seats, seats[0].id if seats else game.opener)


def _number(word: Word) -> int:
    if not re.fullmatch(r"[0-9]{1,9}", word.text):
        raise Unreadable(f"{_excerpt(word.text)} is no number of dice: write digits, such as 3")
    return int(word.text)


def _faces(words: Sequence[Word]) -> tuple[str, ...]:
    faces = tuple(word.text.lower().translate(_STARS) for word in words)
    if odd := [face for face in faces if len(plain(face)) != 1]:
        raise Unreadable(f"{_excerpt(odd[0])} is no face: write each as 1 to 6 or *, with spaces between")
    return faces


def _event(game: Game, words: list[Word], line: str, read_photo: PhotoReader) -> Event:
    if words[0].key == "reveal":
        return _reveal(game, words, line, read_photo)
    if event := _WHOLE_LINES.get(tuple(word.key for word in words)):
        return event
    seat, move = _seat_named(game, words[0]), words[1:]
    verb = move[0].key if move else None
    if verb == "shows":
        return ShowDice(seat.id, _faces(move[1:]))
    if verb in ("challenge", "exact") and len(move) == 1:
        return Challenge(seat.id, exact=verb == "exact")
    if not verb or not verb[0].isdigit():
        raise Unreadable(
            f"{seat.name} makes no move here: follow the name with a bid such as 3x4, challenge, exact or shows"
        )
    return PlaceBid(seat.id, parse_bid(" ".join(word.text for word in move)))


def _seat_named(game: Game, word: Word) -> Seat:
    seats = {name_key(seat.name): seat for seat in game.seats}
    key = name_key(word.text)
    if key not in seats and key.endswith(":"):
        key = key[:-1]
    if key in seats:
        return seats[key]
    names = {known: seat.name for known, seat in seats.items()}
    names |= {"ones": "ones bid", "end": "end, alone on its line"} if game.rules.is_for_points else {}
    close = difflib.get_close_matches(key[:30], [*names, *KEYWORDS[:5]], 1)
    players = ", ".join(seat.name for seat in game.seats)
    remedy = f"did you mean {names.get(close[0], close[0])}?" if close else f"the players are {players}"
    raise Unreadable(f"{_excerpt(word.text)} is neither a player nor a statement: {remedy}")


def _reveal(game: Game, words: list[Word], line: str, read_photo: PhotoReader) -> Event:
    kind = words[1].key if len(words) > 1 else None
    if kind == "count":
        if len(words) != 3:
            raise Unreadable("Give one number, as in: reveal count 3")
        return RevealCount(_number(words[2]))
    if kind != "photo":
        return RevealFaces(_faces(words[1:]))
    if len(words) < 3:
        raise Unreadable("Name the photo, as in: reveal photo round-2.jpg")
    if game.challenge is None:
        raise Refused(NO_CHALLENGE)
    name = words[2].text if len(words) == 3 else line[words[1].end : words[-1].end].strip()
    return RevealFaces(read_photo(name, game))
