"""Plays two evenings on release 8fa7094. `scripts/make-release-folder` runs it, so every import is of that release."""

import subprocess
import sys
import time
from dataclasses import replace
from pathlib import Path

from companion.game.lesson import LessonStage
from companion.game.track_marks import Mark, Marking
from tests.rig import Rig, table_of, until

from companion.game import actions as do
from companion.game.evening import Phase
from companion.oled.screens.question import QuestionScreen
from companion.rules.events import PlaceBid, ShowDice
from companion.rules.notation.reading import parse_bid
from vision.synthetic.table import RED, TableDie, draw_table
from vision.synthetic.table import Table as DrawnTable

BOARD = DrawnTable(board=True, width=800, height=600, die_size=28)


def picture(*hands):
    return draw_table(
        table_of(*hands, seed=int("0" + "".join(hands).replace("*", "7")), width=560, height=420, die_size=28)
    )


def board_with_bid(field, face):
    return draw_table(replace(BOARD, dice=(TableDie(face, BOARD.field_place(field), 0.3, RED),)))


class Table(Rig):
    def do(self, *taps):
        for tap in taps:
            refusal = self.tap(tap)
            assert refusal is None, f"{tap}: {refusal}"
        return self

    def bid(self, seat, bid):
        return self.do(PlaceBid(seat, parse_bid(bid)))

    def by_hand(self, seat, bid, count, **call):
        return self.bid(seat, bid).do(do.CallBluff(**call), do.SetCount(count), do.Proceed())

    def show(self, frame, looks=4):
        self.camera.show(frame)
        for _ in range(looks):
            self.wait_for_a_look()
        return self

    def by_camera(self, seat, bid, *hands):
        self.show(picture()).bid(seat, bid).do(do.CallBluff()).throw(picture(*hands))
        until(lambda: not (reveal := self.view.reveal) or reveal.can_accept_doubtful)
        self.show(picture(*hands))
        while self.view.phase is Phase.REVEAL:  # with no cups to see, the camera may doubt that the dice are in play
            self.do(do.Proceed())
        return self

    def new(self, *setup):
        return (self if self.view.phase is Phase.SETUP else self.do(do.NewGame())).start(*setup)


def first_evening(table):
    table.press("next up down face next bluff back next next next")  # the guide
    # 1: won, with shown dice, corrected photos, a rename, changes of seat and undos.
    table.new("Anna=3 Ben=2 Gül=2", "bluff reroll").bid(1, "2x3").do(ShowDice(2, ("4",)))
    table.by_camera(2, "3x4", "123", "4*", "45").do(do.Undo(), do.ChangeDie(0, 0, "5"), do.Proceed(), do.Proceed())
    table.camera.show(picture())
    table.do(do.Rename(2, 'Bo "B."'), do.Join("Dora"), do.MoveUp(4), do.SetDice(((1, 2), (2, 1), (3, 2), (4, 1))))
    table.by_hand(3, "2x5", 0).do(do.Undo(), do.ChangeBid(), do.ConfirmBid(1, parse_bid("3x5")), do.SetCount(1))
    table.do(do.Proceed(), do.Proceed()).bid(4, "1x2").do(do.Undo(), do.ChooseDiceSet("pips"))
    table.by_camera(3, "4x2", "13", "5", "4").do(do.Undo(), do.ChangeDie(0, 1, None), do.AddDie(0, "2", 40, 40))
    table.camera.show(picture())
    table.do(do.Proceed(), do.Proceed(), do.Leave(3)).by_hand(2, "2x5", 0).do(do.Proceed())
    # 2: deleted, with its photo.
    table.new("Eva=2 Finn=2").by_camera(1, "2x3", "35", "12").do(do.Proceed())
    # 3: won and recorded, with places, and so with hands.
    table.new("Anna=2 Cem=1", "liars-dice no-wilds", "pips").show(picture()).do(do.Aim(True))
    until(lambda: table.view.aiming.frame_size)
    drawn = table_of(width=560, height=420)
    for seat in (1, 2):
        place = drawn.seat(seat - 1, 2)
        table.do(do.PlacePlayer(seat, place.real / drawn.width, place.imag / drawn.height))
    table.do(do.Aim(False), do.RecordGame(True)).by_camera(1, "2x4", "25", "4").do(do.Proceed())
    table.by_camera(2, "2x6", "3", "6").show(picture("3", "6")).do(do.Proceed()).referee.recorder.wait()
    table.camera.show(picture())
    # 4: won, with a call of exact, and bids from the buttons.
    table.new("Anna=2 Cem=1 Dora=1", "perudo calza any-challenger", "pips").by_hand(1, "2x3", 2, by=3, exact=True)
    table.do(do.Proceed(), do.Leave(3, keeps_seat=True), do.SetDice(((1, 1),)))
    table.press("up next").do(do.CallBluff()).press("up down").do(do.SetCount(0), do.Proceed(), do.Proceed())
    # 5: a game for points, which is ended.
    table.new("Anna Gül Cem", "chuiniu", "pips").do(do.NoteOnes(True)).by_hand(1, "4x3", 2, by=2).do(do.Proceed())
    table.bid(1, "3x1").by_hand(2, "5x2", 6, by=3).do(do.EndGame())
    # 6: unfinished, with double dice that the referee has noticed, and an answer to its question who has called.
    table.new("Anna=3 Ben=3 Cem=3", "bluff any-challenger").bid(1, "3x4").do(do.CallBluff())
    table.see("412435*21", tints="oyyoyyoyy").do(do.AnswerOffer(True))
    while table.view.phase is Phase.REVEAL:
        table.do(do.Answer(1) if isinstance(table.screen, QuestionScreen) else do.Proceed())


def second_evening(table):
    for rules in (
        "bluff double-die exact-challenger spare-last-die star-for-one",
        "perudo strict",
        "liars-dice spot-on face-resets",
        "chuiniu strict",
    ):
        # Each rule set has an unfinished game, a withdrawn one and one that is deleted.
        table.new("Anna=3 Ben=3", rules).by_hand(1, "3x4", 3).do(do.Proceed()).bid(2, "3x5")
        table.new("Eva Finn", rules).do(do.Undo())
        table.new("Eva=2 Finn=2", rules).by_hand(1, "3x4", 0).do(do.Proceed())
    table.do(do.NewGame(), do.EndNight(), do.ForgetRegular("Finn"), do.ChooseRules("bluff", frozenset(), "star"))
    table.camera.show(draw_table(BOARD))
    table.do(do.TeachBoard(by_phone=True), do.TakeBoardPicture())
    until(lambda: table.view.teaching.lesson.stage is LessonStage.MARKING)
    table.do(do.MarkTrack(Marking(tuple(Mark(BOARD.field_place(name)) for name in ("1", "7", "11", "17")))))
    table.camera.show(board_with_bid("2*", "*"))
    until(lambda: table.screen.bid)
    table.do(do.KeepTaughtBoard())
    until((table.folder / "board.json").exists)
    # The last has a bid from the board, and is switched off with the cups up.
    table.camera.show(draw_table(BOARD))
    table.new("+1=2 Cem=3 李=2", "bluff reroll")
    until(lambda: table.referee._loop.state.evening.board.is_found)
    table.show(draw_table(BOARD)).throw(board_with_bid("3", "2"))
    until(lambda: table.view.record.game.bid)
    table.do(do.CallBluff(), do.ChangeBid(), do.ConfirmBid(1, parse_bid("3x2")), do.SetCount(2), do.Proceed())
    table.do(do.Proceed(), do.ReadBoard(False), do.CountByCup(True))
    table.do(do.SetLanguage("de"), do.MarkBoard(((0.4, 0.4), (0.6, 0.4), (0.5, 0.6))))
    table.bid(1, "2x*").do(do.CallBluff(), do.SetCount(1))


def resume(table):
    table.do(do.Proceed(), do.Proceed())


def visit_the_bench(folder):
    """The simulator stores its table and its own secret."""
    command = [sys.executable, "-m", "companion", "simulate", "--no-browser", "--port", "0", "--state", folder]
    with subprocess.Popen([*command, "--seed", "1"], stdout=subprocess.PIPE) as simulator:
        simulator.stdout.readline()
        time.sleep(3)
        simulator.terminate()


if __name__ == "__main__":
    folder, is_resuming = Path(sys.argv[1]), sys.argv[2:] == ["--resume"]
    for evening in (resume,) if is_resuming else (first_evening, second_evening):
        table = Table(folder, page=True, picture=picture(), guides_first_boot=True)
        evening(table)
        table.stop()
    if not is_resuming:
        visit_the_bench(folder)
