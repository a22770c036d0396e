"""A verdict in sentences and as JSON: the same for the command line, the page and its speech."""

from typing import Any

from companion.rules.bid import STAR, Bid
from companion.rules.game import Verdict
from companion.rules.phrase import Phrase, say, say_n


def tell(verdict: Verdict, bid: object = None) -> tuple[Phrase, ...]:
    """`bid` replaces the bid's signs, for speech."""
    who = {"bidder": verdict.bidder, "bid": bid or verdict.bid, "challenger": verdict.challenger}
    if verdict.exact:
        call = say("{bidder} bids {bid}, and {challenger} calls it exact.", **who)
    else:
        call = say("{bidder} bids {bid}, and {challenger} challenges.", **who)
    found = say_n("{n} die counts. {why}.", "{n} dice count. {why}.", verdict.count, why=verdict.why)
    payments = [
        say_n("{name} loses {n} die.", "{name} loses {n} dice.", dice, name=name)
        if dice > 0
        else say("{name} wins back a die.", name=name)
        for name, dice in verdict.lost
    ]
    out = [say("{name} is out.", name=name) for name in verdict.eliminated]
    ending = say("{name} wins!", name=verdict.winner) if verdict.winner else say("{name} opens.", name=verdict.opener)
    return (call, found, *payments, *out, ending)


def as_json(verdict: Verdict) -> dict[str, Any]:
    return {
        "round": verdict.round,
        "bidder": verdict.bidder,
        "bid": verdict.bid.notation,
        "challenger": verdict.challenger,
        "count": verdict.count,
        "lost": dict(verdict.lost),
        "dice": {player.name: player.dice for player in verdict.players},
        "next": verdict.opener,
        "winner": verdict.winner,
    }


def spoken(bid: Bid) -> Phrase:
    n = bid.count
    return {
        "1": say_n("a single one", "{n} ones", n),
        "2": say_n("a single two", "{n} twos", n),
        "3": say_n("a single three", "{n} threes", n),
        "4": say_n("a single four", "{n} fours", n),
        "5": say_n("a single five", "{n} fives", n),
        "6": say_n("a single six", "{n} sixes", n),
        STAR: say_n("a single star", "{n} stars", n),
    }[bid.face]
