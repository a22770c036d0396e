"""The menu under a held Back, and those that it opens."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from companion.flow.actions import BETWEEN_REVEALS, perform
from companion.flow.dial import is_raise, shown_call
from companion.flow.items import OFF, ON, Change, Item, following
from companion.flow.state import Menu, Panel, State
from companion.messages import actions
from companion.messages.advice import FAULTS, LANGUAGES
from companion.messages.effects import PowerOff, RenewSecret
from companion.messages.screens import MessageScreen, Name, QrScreen
from companion.messages.view import Phase
from companion.rules.bid import MAX_DICE
from companion.rules.events import Player, Reseat, ShowDice
from companion.rules.phrase import Phrase, say, say_n

CLOSE = say("Back: close")


def _doing(action: actions.Action) -> Change:
    return lambda state: replace(perform(state, action), panels=())


def _opening(panel: Panel) -> Change:
    return partial(State.opening, panel=panel)


def _main(state: State) -> list[Item]:
    by_cup, language = state.preferences.by_cup, following(list(LANGUAGES), state.language)
    return [
        *_game_items(state),
        *_phone_items(state),
        Item(
            say("Count cup by cup"),
            ON if by_cup else OFF,
            on_face=partial(perform, action=actions.CountByCup(not by_cup)),
        ),
        Item(
            say("Language"), LANGUAGES[state.language], on_face=partial(perform, action=actions.SetLanguage(language))
        ),
        *(
            Item(FAULTS[fault.part], "!", _opening(MessageScreen(FAULTS[fault.part], fault.detail)))
            for fault in state.faults
        ),
        Item(say("Power off"), on_next=_opening(Menu("power"))),
    ]


def _game_items(state: State) -> list[Item]:
    items = []
    if state.phase is Phase.BIDDING:
        if state.game.rules.may_show:
            items.append(Item(say("Show dice"), on_next=_opening(Menu("show"))))
        if state.game.rules.objection_to_exact(state.game) is None:
            items.append(Item(say("Call it exact"), on_next=_opening(Menu("exact"))))
    if state.phase in BETWEEN_REVEALS and not state.game.winner:
        dice = tuple(player.dice for player in state.game.players)
        items.append(Item(say("Correct dice"), on_next=_opening(Menu("dice", dice=dice))))
        items.append(Item(say("A player leaves"), on_next=_opening(Menu("leave"))))
    if state.phase is Phase.REVEAL:
        items.append(Item(say("Look again"), on_next=_doing(actions.LookAgain())))
    if state.phase is not Phase.SETUP:
        items.append(Item(say("New game"), on_next=_doing(actions.NewGame())))
    return items


def _phone_items(state: State) -> list[Item]:
    if state.address is None:
        return []
    wifi = (
        [Item(say("Join the Wi-Fi"), on_next=_opening(QrScreen(state.hotspot, say("Join the Wi-Fi"))))]
        if state.hotspot
        else []
    )
    join = _opening(join_screen(state.address))
    return [
        *wifi,
        Item(say("Join by phone"), on_next=join),
        Item(say("New phone code"), on_next=_opening(Menu("renew"))),
    ]


def join_screen(address: str) -> QrScreen:
    return QrScreen(address, say("Scan to join"))


def _for_players(state: State, action: Callable[[str], actions.Action], but: str | None = None) -> list[Item]:
    return [
        Item(Name(player.name, seat), on_next=_doing(action(player.name)))
        for seat, player in enumerate(state.game.players)
        if player.dice and player.name != but
    ]


def _show(state: State) -> list[Item]:
    """Whoever is likeliest to be showing comes first."""
    game, call = state.game, shown_call(state)
    turn = game.after(call.bidder) if state.dial and is_raise(game, call) else game.turn
    items = _for_players(state, ShowDice)
    first = [player.name for player in game.active].index(turn)
    return items[first : first + 1] if game.rules.strict else items[first:] + items[:first]


def _exact(state: State) -> list[Item]:
    return _for_players(state, actions.CallBluff, but=shown_call(state).bidder)


def _reseat(state: State, dice: tuple[int, ...]) -> Reseat:
    players = tuple(Player(player.name, count) for player, count in zip(state.game.players, dice, strict=True))
    return Reseat(players, state.game.seat(state.game.opener))


def _leave(state: State) -> list[Item]:
    players = state.game.players
    return _for_players(state, lambda name: _reseat(state, tuple(p.dice * (p.name != name) for p in players)))


def _dice(state: State) -> list[Item]:
    menu = state.panels[-1]
    assert isinstance(menu, Menu)

    def item(seat: int, player: Player) -> Item:
        dice = (*menu.dice[:seat], (menu.dice[seat] - 1) % (MAX_DICE + 1), *menu.dice[seat + 1 :])
        fewer = partial(State.with_top_panel, panel=replace(menu, dice=dice))
        value = say_n("{n} die", "{n} dice", menu.dice[seat])
        return Item(
            Name(player.name, seat), value, _doing(_reseat(state, menu.dice)), fewer, say("Face: dice  Next: OK")
        )

    return [item(seat, player) for seat, player in enumerate(state.game.players)]


def _asking(yes: Phrase, change: Change) -> Callable[[State], list[Item]]:
    return lambda _: [Item(say("No"), on_next=partial(State.with_top_panel, panel=None)), Item(yes, on_next=change)]


def _renew(state: State) -> State:
    return state.with_top_panel(join_screen(state.address or "")).causing(RenewSecret())


def _power_off(state: State) -> State:
    message = MessageScreen(say("Powering off"), say("Unplug when the green light stays dark."))
    return replace(state, panels=(message,)).causing(PowerOff())


MENUS: dict[str, tuple[Phrase, Callable[[State], list[Item]]]] = {
    "main": (say("Menu"), _main),
    "show": (say("Who shows dice?"), _show),
    "exact": (say("Who calls it exact?"), _exact),
    "dice": (say("Correct dice"), _dice),
    "leave": (say("Who leaves?"), _leave),
    "renew": (say("Lock all phones out?"), _asking(say("Yes, new code"), _renew)),
    "power": (say("Power off?"), _asking(say("Yes, power off"), _power_off)),
}
