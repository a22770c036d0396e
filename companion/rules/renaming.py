"""Giving a player another name throughout a game."""

from dataclasses import replace

from companion.rules.events import Challenge, Event, PlaceBid, Player, Reseat, Setup, ShowDice
from companion.rules.phrase import Refused, say
from companion.rules.seating import check_name, name_key


def rename(setup: Setup, events: tuple[Event, ...], old: str, new: str) -> tuple[Setup, tuple[Event, ...]]:
    seatings = [setup.players, *(event.players for event in events if isinstance(event, Reseat))]
    names = {player.name for players in seatings for player in players}
    check_name(new)
    if old not in names:
        raise Refused(say("{name} is not at the table: the players are {names}", name=old, names=tuple(sorted(names))))
    if name_key(new) in {name_key(name) for name in names - {old}}:
        raise Refused(say("Two players are called {name}: rename one", name=new))

    def in_seats(players: tuple[Player, ...]) -> tuple[Player, ...]:
        return tuple(replace(player, name=new) if player.name == old else player for player in players)

    def in_event(event: Event) -> Event:
        if isinstance(event, Reseat):
            return replace(event, players=in_seats(event.players))
        if isinstance(event, PlaceBid | ShowDice | Challenge) and event.player == old:
            return replace(event, player=new)
        return event

    return replace(setup, players=in_seats(setup.players)), tuple(map(in_event, events))
