"""The bench's players, with no clock and no picture: the test tells the game what lies on the table."""

import random

import pytest

from companion.game import actions
from companion.game.evening import Phase
from companion.rules.bid import Bid
from companion.rules.events import PlaceBid
from companion.simulator.bidding import choose_bid
from companion.simulator.boards import fields_of
from companion.simulator.layout import SIZE, Role
from companion.simulator.moving_table import MovingTable
from companion.simulator.self_play import PATIENCE, SelfPlay, first_move
from companion.simulator.tabletop import Tabletop
from tests.table import Table


class Watched:
    def __init__(self, game, is_followed=True):
        self.game, self.is_followed, self.now = game, is_followed, 0
        self.table = MovingTable(Tabletop(game.view, seed=2))
        self.players = SelfPlay(self.table, lambda: game.view, random.Random(2))

    def run(self):
        table = self.table
        while self.players.advance(self.now) is not None:
            self.now += 0.1
            table.advance(self.now)
            visible = table.visible(self.now)
            table.was_shown(visible, table.reaching.pose, self.now)
            if self.is_followed and visible.hands and not table.reaching.pose:
                self.tell(visible)
                table.top.follow(self.game.view)
        return self

    def tell(self, layout):
        """A bid that the rules refuse fails the test."""
        game, die = self.game, layout.bet_die
        field = [name for name, at in fields_of(self.table.top.bare).items() if abs(at - die.place) < SIZE / 4]
        bid = field and Bid(int(field[0].rstrip("*")), game.game.rules.marks[die.face])
        if game.view.phase is Phase.VERDICT:
            if layout.is_covered:
                game.cups_down()
        elif game.view.phase is Phase.BIDDING and bid and bid != game.game.bid:
            game.do(PlaceBid(game.game.turn, bid))
        elif all(hand.aside for hand in layout.hands_in_play):
            if game.view.phase is Phase.BIDDING:
                game.do(actions.CallBluff())
            game.see([each.face for each in layout.dice if each.role is Role.IN_CUP])


@pytest.mark.parametrize(
    ("rules", "dice"), [("bluff", "star"), ("bluff star-for-one", "pips"), ("perudo", "star"), ("liars-dice", "pips")]
)
def test_the_players_keep_the_rules_and_pay_until_one_has_won(rules, dice):
    played = Watched(Table("Anna=3 Ben=3 Cem=3", f"{rules} strict", dice)).run()
    verdicts = played.game.record.verdicts()
    assert played.game.game.winner and len(verdicts[0].bids) <= 3
    assert any(len(verdict.bids) > 1 for verdict in verdicts)
    assert len(played.table.top.layout.dice_of(None, Role.LOST)) == 9 - verdicts[-1].dice_in_play


def test_they_take_a_game_up_at_a_bid_a_challenge_or_a_verdict():
    for game in (
        Table("Anna=1 Ben=1").dial("Anna", "2x*"),
        Table("Anna=1 Ben=1").challenge("Anna", "1x2"),
        Table("Anna=2 Ben=1").round("Anna", "1x2", "345"),
    ):
        assert Watched(game).run().game.game.winner


def test_they_give_up_on_a_referee_that_does_not_follow():
    played = Watched(Table(), is_followed=False).run()
    assert (PATIENCE < played.now < PATIENCE + 3, played.table.top.layout.is_covered) == (True, True)


def test_a_player_doubts_a_hopeless_bid_and_raises_on_their_own_dice():
    def answer(bid):
        game = Table("Anna Ben").do(PlaceBid(1, bid)).game
        return choose_bid(game, "4444*", lambda _: True, random.Random(0))

    assert (answer(Bid(8, "2")), answer(Bid(3, "2"))) == (None, Bid(3, "4"))


def test_the_referee_is_only_asked_to_get_a_game_going():
    won = Table("Anna=1 Ben=1").round("Anna", "2x2", "34")
    for game in (Table(start=False), Table().dial("Anna", "3x2").restarted(), Table().do(actions.Aim(True)), won):
        while action := first_move(game.view):
            game.do(action)
        assert (game.view.phase, game.view.aiming) == (Phase.BIDDING, None)
