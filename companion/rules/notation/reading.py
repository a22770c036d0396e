"""Plays through a game that is written down."""

import difflib
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from companion.rules.bid import MAX_DICE, STAR, Bid
from companion.rules.events import Challenge, Event, PlaceBid, Player, Reseat, RevealCount, RevealFaces, Setup, ShowDice
from companion.rules.game import Game
from companion.rules.notation.words import KEYWORDS, Unreadable, Word, split
from companion.rules.phrase import Refused
from companion.rules.play import NO_CHALLENGE, apply, start
from companion.rules.rule_sets import rule_set
from companion.rules.seating import name_key, tidy_name

PhotoReader = Callable[[str, Game], tuple[str, ...]]

_LINE = re.compile(r"([^\r\n]*)(?:\r\r?\n|\r|\n|$)")
_BID = re.compile(r"([0-9]{1,9}) ?[x×✕] ?([0-9]|\*)")
_STARS = str.maketrans(dict.fromkeys("★☆⭐∗", STAR) | {"\ufe0f": ""})


class NotationError(ValueError):
    """A line that cannot be read, or a move that is not allowed."""

    def __init__(self, line: int, cause: Exception) -> None:
        super().__init__(f"line {line}: {cause}")
        self.line, self.cause = line, cause


def play_through(text: str, read_photo: PhotoReader) -> Iterator[tuple[Game, Event | None]]:
    """The game as it starts, and after each event. `read_photo` may raise ValueError."""
    header, stated = Setup(()), set[str]()
    game: Game | None = None
    has_begun = False
    for number, match in enumerate(_LINE.finditer(text), 1):
        try:
            words = split(match[1])
            if not words:
                continue
            event = None
            if words[0].key in ("rules", "dice", "players"):
                header = _with_header_line(header, words, stated, has_begun)
                game = start(header) if "players" in stated else None
            elif game is None:
                raise Unreadable("The players are not named yet: begin with a line such as: players Anna Ben")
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
        raise Unreadable(f"{_shown(text)} is no bid: write one such as 3x4 or 2x*")
    return Bid(int(match[1]), match[2])


def _shown(text: str) -> str:
    return f"'{text[:30]}{'…' if len(text) > 30 else ''}'"


def _with_header_line(header: Setup, words: list[Word], stated: set[str], has_begun: bool) -> Setup:
    keyword, values = str(words[0].key), [word.text.lower() for word in words[1:]]
    if has_begun or keyword in stated:
        remedy = (
            "change them with seats, or start a new file" if keyword == "players" else "state them once, at the top"
        )
        raise Unreadable(f"The {keyword} are already settled: {remedy}")
    stated.add(keyword)
    if keyword == "players":
        return replace(header, players=_players(words[1:], None))
    if not values or (keyword == "dice" and len(values) > 1):
        raise Unreadable(f"Say which {keyword}, as in: {'rules bluff reroll' if keyword == 'rules' else 'dice pips'}")
    if keyword == "dice":
        header = replace(header, dice=values[0])
    else:
        header = replace(header, rules=values[0], options=frozenset(values[1:]))
    rule_set(header.rules, header.options, header.dice)
    return header


def _players(words: Sequence[Word], game: Game | None) -> tuple[Player, ...]:
    """Somebody who is already seated keeps their spelling and, unless stated, their dice."""
    seated = {name_key(player.name): player for player in game.players} if game else {}
    players: list[Player] = []
    rest = iter(words)
    for word in rest:
        if word.key == "=":
            dice = next(rest, None)
            if not players or dice is None:
                raise Unreadable("= needs a name before it and a number after it, as in: Cem=3")
            players[-1] = replace(players[-1], dice=_number(dice))
        elif word.key in KEYWORDS:
            raise Unreadable(f'{word.text} is a keyword: as a name, write it in quotes: "{word.text}"')
        else:
            players.append(seated.get(name_key(word.text), Player(tidy_name(word.text), MAX_DICE)))
    return tuple(players)


def _number(word: Word) -> int:
    if not re.fullmatch(r"[0-9]{1,9}", word.text):
        raise Unreadable(f"{_shown(word.text)} is no number of dice: write digits, such as 3")
    return int(word.text)


def _faces(words: Sequence[Word]) -> tuple[str, ...]:
    faces = tuple(word.text.translate(_STARS) for word in words)
    if odd := [face for face in faces if len(face) != 1]:
        raise Unreadable(f"{_shown(odd[0])} is no face: write each as 1 to 6 or *, with spaces between")
    return faces


def _event(game: Game, words: list[Word], line: str, read_photo: PhotoReader) -> Event:
    if words[0].key == "seats":
        return Reseat(_players(words[1:], game))
    if words[0].key == "reveal":
        return _reveal(game, words, line, read_photo)
    name, move = _seated(game, words[0]), words[1:]
    verb = move[0].key if move else None
    if verb == "shows":
        return ShowDice(name, _faces(move[1:]))
    if verb in ("challenge", "exact") and len(move) == 1:
        return Challenge(name, exact=verb == "exact")
    if not verb or not verb[0].isdigit():
        raise Unreadable(
            f"{name} makes no move here: follow the name with a bid such as 3x4, challenge, exact or shows"
        )
    return PlaceBid(name, parse_bid(" ".join(word.text for word in move)))


def _seated(game: Game, word: Word) -> str:
    names = {name_key(player.name): player.name for player in game.players}
    key = name_key(word.text)
    if key not in names and key.endswith(":"):
        key = key[:-1]
    if key in names:
        return names[key]
    close = difflib.get_close_matches(key[:30], [*names, *KEYWORDS[:5]], 1)
    remedy = (
        f"did you mean {names.get(close[0], close[0])}?" if close else f"the players are {', '.join(names.values())}"
    )
    raise Unreadable(f"{_shown(word.text)} is neither a player nor a statement: {remedy}")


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
