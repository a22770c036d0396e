"""Plays two evenings on release 7649f11. `scripts/make-release-folder` runs it, so every import is of that release."""

import sys
from pathlib import Path

from companion.messages import actions as do
from companion.messages.view import Phase
from tests.rig import Rig, table_of, until
from vision.drawing.table import draw_table

from companion.rules.events import PlaceBid, Player, Reseat, ShowDice
from companion.rules.notation.reading import parse_bid


def picture(*hands):
    return draw_table(table_of(*hands, width=560, height=420, die_size=28))


class Table(Rig):
    def do(self, *taps):
        for tap in taps:
            refusal = self.tap(tap)
            assert refusal is None, f"{tap}: {refusal}"
        return self

    def bid(self, name, bid):
        return self.do(PlaceBid(name, parse_bid(bid)))

    def by_hand(self, name, bid, count, exact_by=None):
        return self.bid(name, bid).do(do.CallBluff(exact_by), do.SetCount(count), do.Proceed())

    def lift(self, *hands):
        self.wait_for_a_look(), self.wait_for_a_look()
        self.camera.show(picture(*hands))
        return self

    def by_camera(self, name, bid, *hands):
        self.bid(name, bid).do(do.CallBluff()).lift(*hands).counted()
        self.camera.show(picture())
        return self

    def reseat(self, **dice):
        return self.do(Reseat(tuple(Player(*each) for each in dice.items())))

    def new(self, *setup):
        return (self if self.view.phase is Phase.SETUP else self.do(do.NewGame())).start(*setup)


def first_evening(table):
    # 1: won, with shown dice, corrected photos, a rename, a newcomer and undos.
    table.new("Anna=3 Ben=2 Gül=2", "bluff reroll").bid("Anna", "2x3").do(ShowDice("Ben", ("4",)))
    table.by_camera("Ben", "3x4", "123", "4*", "45").do(do.ChangeDie(0, 0, "4"), do.Proceed(), do.Proceed())
    table.do(do.Rename("Ben", 'Bo "B."')).reseat(Gül=2, Anna=2, Dora=1, **{'Bo "B."': 1})
    table.by_hand("Gül", "2x5", 0).do(do.Undo(), do.CorrectCall("Anna", parse_bid("3x5")), do.SetCount(1), do.Proceed())
    table.do(do.Proceed()).bid("Dora", "1x2").do(do.Undo())
    table.by_camera("Gül", "4x2", "13", "5", "4").do(do.ChangeDie(0, 1, None), do.AddDie(0, "2", 40, 40), do.Proceed())
    table.do(do.Proceed()).by_hand("Dora", "2x5", 0).do(do.Proceed())
    # 2: deleted, with its photo.
    table.new("Eva=1 Finn=1").by_camera("Eva", "2x3", "3", "1").do(do.Proceed(), do.Proceed())
    # 3: won, with a call of exact.
    table.new("Anna=2 Cem=1 Dora=1", "perudo calza", "pips").by_hand("Anna", "2x3", 2, "Cem").do(do.Proceed())
    table.reseat(Anna=1, Cem=1).by_hand("Anna", "2x6", 0).do(do.Proceed())
    # 4: withdrawn, by undoing its start.
    table.new("Anna Ben").bid("Anna", "1x2").do(do.Undo(), do.Undo())
    # 5: won, and counted cup by cup.
    table.do(do.CountByCup(True)).new("Anna=2 Cem=1", "liars-dice no-wilds", "pips")
    table.bid("Anna", "1x4").do(do.CallBluff()).lift("24", "")
    until(lambda: table.view.reveal.cup.name == "Cem")
    table.lift("", "").lift("", "3").counted()
    table.camera.show(picture())
    table.do(do.Proceed(), do.Proceed(), do.CountByCup(False))


def second_evening(table):
    for rules in ("bluff exact-challenger spare-last-die star-for-one", "perudo strict", "liars-dice"):
        # Each rule set has an unfinished game, a withdrawn one and one that is deleted.
        table.new("Anna=3 Ben=3", rules).by_hand("Anna", "2x4", 2).do(do.Proceed()).bid("Ben", "1x5")
        table.new("Eva Finn", rules).do(do.Undo())
        table.new("Eva=1 Finn=1", rules).by_hand("Eva", "2x4", 0).do(do.Proceed())
    # The last is switched off with the cups up.
    table.do(do.SetLanguage("de"), do.MarkBoard(((0.4, 0.4), (0.6, 0.4), (0.5, 0.6))), do.CountByCup(True))
    table.new("+1=2 Cem=3 李=2", "bluff reroll").by_hand("Cem", "2x2", 1).do(do.Proceed())
    table.bid("+1", "2x*").do(do.CallBluff(), do.SetCount(1))


def resume(table):
    table.do(do.Proceed(), do.Proceed())


if __name__ == "__main__":
    for evening in (resume,) if sys.argv[2:] == ["--resume"] else (first_evening, second_evening):
        table = Table(Path(sys.argv[1]), page=True, picture=picture())
        evening(table)
        table.stop()
