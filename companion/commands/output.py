"""Printing that more than one command needs."""

import json
import sys

from companion.commands.errors import printable
from companion.rules.game import Game, Verdict
from companion.rules.telling import as_json, tell


def print_json(value: object) -> None:
    print(json.dumps(value, ensure_ascii="utf" not in (sys.stdout.encoding or "utf").lower()))


def print_verdict(verdict: Verdict, in_json: bool) -> None:
    if in_json:
        print_json(as_json(verdict))
    else:
        print(printable(f"Round {verdict.round}: " + " ".join(map(str, tell(verdict)))))


def print_who_is_left(game: Game) -> None:
    left = ", ".join(f"{player.name} {player.dice}" for player in game.active)
    if game.winner:
        ending = f"{game.winner} has won."
    elif game.challenge:
        ending = f"{game.challenge.player} has challenged {game.bid}."
    else:
        ending = f"{game.bidder} has bid {game.bid}." if game.bid else f"{game.opener} opens."
    print(printable(f"Dice left: {left}. {ending}"))
