"""What a past game's page tells beside the verdicts: who bluffed, who came and went, and what was corrected."""

from collections import defaultdict
from collections.abc import Iterator

from companion.game.record import steps
from companion.game.record.game_record import Record
from companion.game.record.rearranging import present, rearrangement, told
from companion.game.record.renamed import Names
from companion.game.round.counting import is_corrected
from companion.rules.bluffing import JudgedBid, judged_bids
from companion.rules.phrase import Phrase, say, say_n
from companion.rules.rule_sets.base import DICE_SETS
from companion.rules.telling import tell_end


def bids_by_round(record: Record) -> dict[int, list[JudgedBid]]:
    """Each finished round's bids with their odds. The open round is left out, since its odds would betray the hands."""
    games = (each.previous.game for each in record.forwards() if isinstance(each.step, steps.Settled) and each.previous)
    return {
        verdict.round: list(judged_bids(game, verdict)) for game, verdict in zip(games, record.verdicts(), strict=True)
    }


def changes_by_round(record: Record) -> dict[int, list[Phrase]]:
    """The `changes` of a whole game, by round. One that was made between two rounds goes with the later."""
    found: dict[int, list[Phrase]] = defaultdict(list)
    for after in record.forwards():
        if before := after.previous:
            found[before.game.round] += changes(before, after, after.names)
    for number in record.mended:
        found[number].append(say("This verdict was corrected later"))
    return found


def changes(before: Record, after: Record, names: Names) -> Iterator[Phrase]:
    """In words, what the step between these two records has corrected or rearranged. Ordinary play gives nothing."""
    match after.step:
        case steps.Reseated():
            yield from told(rearrangement(before, after), names)
            old, new = present(before), present(after)
            for player in sorted(old.keys() & new.keys()):
                if (was := old[player].dice) != (now := new[player].dice):
                    yield say("{name}: dice corrected from {old} to {new}", name=names[player], old=was, new=now)
        case steps.Mended(verdict):
            yield say("Round {n} was corrected", n=verdict.round)
            yield from consequences(before, after, names)
        case steps.Renamed(player, name):
            yield say("{old} is now called {name}", old=before.names[player], name=name)
        case steps.DiceSetChosen(dice):
            yield say("Other dice: {dice}", dice=DICE_SETS[dice])
        case steps.OfferAnswered(option, True):
            yield say("Switched on: {option}", option=after.game.rules.options[option].title)
        case steps.Settled():
            if is_corrected(before.tally):
                yield say("Dice were corrected on the photo")
            if before.is_reopened:
                yield say("The verdict was taken back and given again")


def consequences(before: Record, after: Record, names: Names) -> list[Phrase]:
    """What the mending of a round, the step between these two records, means for the table."""
    old, new = before.game, after.game
    said = list(_payments(before, after, names)) or [say("Nobody gains or loses by it")]
    if (end := tell_end(new)) and (old.is_over, old.winner) != (True, new.winner):
        said.append(end)
    elif old.is_over and not new.is_over:
        said.append(say("The game goes on"))
    if new.is_over:
        return said
    if old.moves and not new.moves:
        said.append(say("This round's bids are void"))
    elif gone := {move.player for move in old.moves} - {move.player for move in new.moves}:
        said += (say("The bids of {name} are void", name=names[player]) for player in sorted(gone))
    if not new.moves and (old.moves or old.is_over or old.opener != new.opener):
        said.append(say("{name} opens", name=names[new.opener]))
    if (title := new.rules.round_title(new)) and title != old.rules.round_title(old):
        said.append(title)
    return said


def _payments(before: Record, after: Record, names: Names) -> Iterator[Phrase]:
    old, new = before.game, after.game
    for player in present(after):
        name, gain = names[player], new.dice_of(player) - old.dice_of(player)
        if gain > 0 and old.dice_of(player):
            yield say_n("{name} gets {n} die back", "{name} gets {n} dice back", gain, name=name)
        elif gain > 0:
            yield say_n("{name} is back in, with {n} die", "{name} is back in, with {n} dice", gain, name=name)
        elif gain < 0 and new.dice_of(player):
            yield say_n("{name} pays {n} die", "{name} pays {n} dice", -gain, name=name)
        elif gain < 0:
            yield say_n("{name} pays {n} die, and is out", "{name} pays {n} dice, and is out", -gain, name=name)
        if (points := new.points_of(player)) != old.points_of(player):
            yield say_n("{name} now has {n} point", "{name} now has {n} points", points, name=name)


def mending_news(record: Record) -> list[Phrase]:
    """What the screens say about the last mending, until the cups go up in the round in which it was made."""
    for each in () if record.call or not record.mended else record.this_round():
        if isinstance(each.step, steps.Mended) and each.previous:
            return list(changes(each.previous, each, record.names))
    return []
