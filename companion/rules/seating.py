"""Who may sit at a table, and under what name."""

import unicodedata
from collections.abc import Sequence

from companion.rules.bid import MAX_DICE, MAX_NAME, MAX_PLAYERS, MIN_PLAYERS
from companion.rules.events import Player
from companion.rules.phrase import Refused, say

# Control characters, lone surrogates and line breaks: none survives a text file.
_UNWRITABLE = {"Cc", "Cs", "Zl", "Zp"}


def tidy_name(name: str) -> str:
    return unicodedata.normalize("NFC", " ".join(name.split()))


def name_key(name: str) -> str:
    """Equal for two spellings of one name."""
    return unicodedata.normalize("NFC", tidy_name(name).casefold())


def check_name(name: str) -> None:
    if not name.strip():
        raise Refused(say("Every player needs a name"))
    if any(unicodedata.category(character) in _UNWRITABLE for character in name):
        raise Refused(say("A name cannot hold control characters: use letters"))
    if len(name) > MAX_NAME:
        raise Refused(say("{name}… is too long: use up to {most} characters", name=name[:MAX_NAME], most=MAX_NAME))


def check_seating(players: Sequence[Player], opener: int, *, fewest_dice: int = 1) -> None:
    if not MIN_PLAYERS <= len(players) <= MAX_PLAYERS:
        raise Refused(
            say(
                "A game takes {fewest} to {most} players, not {n}", fewest=MIN_PLAYERS, most=MAX_PLAYERS, n=len(players)
            )
        )
    taken = set()
    for player in players:
        check_name(player.name)
        if name_key(player.name) in taken:
            raise Refused(say("Two players are called {name}: rename one", name=player.name))
        taken.add(name_key(player.name))
        if not fewest_dice <= player.dice <= MAX_DICE:
            raise Refused(say("{name} needs 1 to {most} dice, not {n}", name=player.name, most=MAX_DICE, n=player.dice))
    if not any(player.dice for player in players):
        raise Refused(say("Somebody needs dice"))
    if not 0 <= opener < len(players):
        raise Refused(say("The opener must be one of the players"))
