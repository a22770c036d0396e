"""What the bench suggests next. It speaks of the table; what the buttons do is left to the OLED's own hint."""

from companion.game.evening import Phase
from companion.game.view import View
from companion.oled.console import Screen
from companion.oled.screens.initials import InitialsScreen
from companion.oled.screens.lists import ListScreen
from companion.oled.screens.message import MessageScreen
from companion.oled.screens.qr_code import QrScreen
from companion.oled.screens.setup import SetupScreen
from companion.oled.screens.which_bid import WhichBidScreen
from companion.simulator.tabletop import Tabletop

SEE_OLED = "The OLED says what to press."
HINTS = {
    "aiming": f"The game is paused while the camera is aimed. {SEE_OLED}",
    "teaching": f"The game is paused while a board is taught. {SEE_OLED}",
    "message": "The OLED shows a message. Back closes it.",
    "code": "The OLED shows a code for phones to scan. Back closes it.",
    "name": f"A name is being entered. {SEE_OLED}",
    "menu": "A menu is open. Up and Down go through it, and Back closes it.",
    "resume": f"A game was left unfinished. {SEE_OLED}",
    "setup": "Press Next to start with these players, or Down to change the set-up.",
    "setting": f"Up and Down go through the set-up, and its first line starts the game. {SEE_OLED}",
    "bidding": f"Peek under a cup, dial a bid, and press Bluff to doubt it. {SEE_OLED}",
    "lifted-early": "The cups are up before anybody has pressed Bluff. Dial the bid and press it, or roll again.",
    "bid-wanted": f"The referee asks which bid was doubted. {SEE_OLED}",
    "watching": "Lift the cups, and the camera counts by itself.",
    "counting": "The camera is counting. If it cannot, the OLED says why.",
    "counted": f"Check the count. {SEE_OLED}",
    "verdict": f"The round is settled. Roll again, and the lost dice go to the middle. {SEE_OLED}",
    "last-verdict": f"That was the last round. {SEE_OLED}",
    "won": f"The game is over. {SEE_OLED}",
}
WITHOUT_THE_TABLE = {
    "bidding": f"Dial a bid and press Bluff, and the referee counts this picture. {SEE_OLED}",
    "watching": HINTS["counting"],
    "verdict": f"The round is settled. {SEE_OLED}",
}
PLAYING = "The players move the red die and lift their cups, and nobody presses a button. Do anything to take over."
DUE = {"watching": "lift", "verdict": "roll"}  # the control that is lit
_OVERLAYS = {MessageScreen: "message", QrScreen: "code", InitialsScreen: "name", ListScreen: "menu"}


def situation(view: View, screen: Screen | None, *, cups_are_up: bool) -> str:
    """The key of the hint that fits. `cups_are_up` is about the drawn table, and means all of them."""
    if view.aiming:
        return "aiming"
    if view.teaching.lesson:
        return "teaching"
    if isinstance(screen, SetupScreen):
        return "setting" if screen.cursor else "setup"
    if overlay := next((key for kind, key in _OVERLAYS.items() if isinstance(screen, kind)), None):
        return overlay
    if view.phase is Phase.REVEAL:
        if isinstance(screen, WhichBidScreen):
            return "bid-wanted"
        if view.reveal and view.reveal.count is not None:
            return "counted"
        return "counting" if cups_are_up else "watching"
    if view.phase is Phase.VERDICT and view.record and view.record.game.winner:
        return "last-verdict"
    return "lifted-early" if view.phase is Phase.BIDDING and cups_are_up else view.phase.value


def advice(view: View, screen: Screen | None, table: Tabletop | None, *, is_playing: bool) -> dict[str, object]:
    """`table` is None while the camera is shown something else."""
    cups_are_up = table is not None and all(hand.aside is not None for hand in table.layout.hands_in_play)
    key = situation(view, screen, cups_are_up=cups_are_up)
    hints = HINTS if table else HINTS | WITHOUT_THE_TABLE
    return {
        "situation": key,
        "hint": PLAYING if is_playing else hints[key],
        "due": DUE.get(key) if table and not is_playing else None,
        "is_bidding": view.phase in (Phase.BIDDING, Phase.VERDICT),
    }
