"""A view as the JSON that the page draws. All that depends on the rule set is worked out here."""

from dataclasses import asdict, replace
from typing import Any

from companion.language import catalogue
from companion.messages.advice import FAULTS, LANGUAGES, problem_words
from companion.messages.record import Record, Round
from companion.messages.steps import Call
from companion.messages.tally import Sighting
from companion.messages.view import Phase, View
from companion.rules.bid import MAX_DICE, MAX_NAME, MAX_PLAYERS, MIN_PLAYERS, bid_face_first
from companion.rules.events import PlaceBid, Player
from companion.rules.odds import odds_of
from companion.rules.phrase import Phrase
from companion.rules.rule_sets import RULE_SETS
from companion.rules.rule_sets.base import DICE_SETS
from companion.rules.telling import spoken, tell
from companion.rules.track import open_fields

Json = dict[str, Any]
LIMITS = {"dice": MAX_DICE, "name": MAX_NAME, "fewest": MIN_PLAYERS, "most": MAX_PLAYERS}


def players_json(players: tuple[Player, ...]) -> list[Json]:
    return [{"name": player.name, "dice": player.dice} for player in players]


class Presenter:
    def __init__(self, language: str) -> None:
        self._catalogue = catalogue(language)

    def words(self, phrase: Phrase | None) -> str | None:
        return phrase.text(self._catalogue) if phrase else None

    def view(self, view: View) -> Json:
        record, aiming = view.record, view.aiming
        has_verdict = view.phase in (Phase.VERDICT, Phase.WON, Phase.BIDDING)
        return {
            "revision": view.revision,
            "phase": view.phase,
            "language": view.language,
            "languages": LANGUAGES,
            "limits": LIMITS,
            "can_undo": view.can_undo,
            "has_camera": view.has_camera,
            "by_cup": view.preferences.by_cup,
            "board": view.preferences.board,
            "faults": [{"title": self.words(FAULTS[fault.part]), "detail": fault.detail} for fault in view.faults],
            "aiming": aiming and asdict(aiming) | {"problems": [self.words(problem_words(p)) for p in aiming.problems]},
            "setup": None if record else self._setup(view),
            "game": record and self._game(record, view.dial) | {"number": view.game},
            "reveal": record and self._reveal(view, record),
            "verdict": self.round(record, record.rounds[-1], not view.dice_are_secret)
            if record and record.rounds and has_verdict
            else None,
        }

    def round(self, record: Record, played: Round, with_photos: bool) -> Json:
        verdict = played.verdict
        sightings = played.tally.sightings if with_photos else ()
        return {
            "round": verdict.round,
            "bids": [{"player": each.player, "bid": str(each.bid)} for each in verdict.bids],
            "count": verdict.count,
            "counted": bid_face_first(verdict.counted_faces, verdict.bid),
            "by_hand": verdict.faces is None,
            "sentences": [self.words(sentence) for sentence in tell(verdict)],
            "speech": " ".join(str(self.words(sentence)) for sentence in tell(verdict, spoken(verdict.bid))),
            "odds": float(odds_of(verdict)),
            "players": players_json(verdict.players),
            "lost": verdict.lost,
            "sightings": [self._sighting(record, each, verdict.counted_faces) for each in sightings],
        }

    def _setup(self, view: View) -> Json:
        setup = view.preferences.setup
        options = RULE_SETS[setup.rules].options.items()
        return {
            "players": players_json(setup.players),
            "opener": setup.opener,
            "rules": setup.rules,
            "dice": setup.dice,
            "options": sorted(setup.options),
            "rule_sets": [
                {"name": name, "title": self.words(rules.title), "options": list(rules.options)}
                for name, rules in RULE_SETS.items()
            ],
            "dice_sets": [{"name": name, "title": self.words(title)} for name, title in DICE_SETS.items()],
            "offered": [
                {"name": name, "title": self.words(option.title), "description": self.words(option.description)}
                for name, option in options
            ],
        }

    def _game(self, record: Record, dial: Call | None) -> Json:
        game, rules = record.game, record.game.rules
        about = {
            "title": self.words(rules.title),
            "round": game.round,
            "round_title": self.words(rules.round_title(game)),
            "players": players_json(game.players),
            "opener": game.seat(game.opener),
            "winner": game.winner,
            "has_bids": bool(game.bids or game.shown),
            "marks": list(rules.marks),
        }
        if dial is None:
            return about
        is_open = dial.guessed or (rules.strict and dial.bid != game.bid)
        if record.call:
            fields = open_fields(game, with_standing_bid=not game.must_raise)
        else:  # a bid that is only dialled is on every screen, and is the one to beat
            fields = open_fields(game if is_open else replace(game, bids=(PlaceBid(dial.bidder, dial.bid),)))
        return about | {
            "dial": {"player": dial.bidder, "guessed": dial.guessed, "exact_by": dial.exact_by} | asdict(dial.bid),
            "challenger": dial.exact_by or game.after(dial.bidder),
            "next_bidder": dial.bidder if is_open else game.after(dial.bidder),
            "track": [[field.count, "".join(field.faces)] for field in fields],
            "faces": rules.faces,
            "wild": rules.wild_face(game),
            "strict": rules.strict,
            "may_show": rules.may_show,
            "must_raise": game.must_raise,
            "may_call_exact": rules.objection_to_exact(game) is None,
        }

    def _reveal(self, view: View, record: Record) -> Json | None:
        reveal = view.reveal
        if reveal is None or view.dial is None:
            return None
        return {
            "count": reveal.count,
            "counted": bid_face_first(reveal.counted_faces, view.dial.bid),
            "by_hand": reveal.by_hand,
            "watching": reveal.watching,
            "cup": reveal.cup and reveal.cup.name,
            "seen": reveal.seen,
            "expected": reveal.expected,
            "advice": self.words(reveal.advice),
            "sightings": [self._sighting(record, each, reveal.counted_faces) for each in reveal.sightings],
        }

    def _sighting(self, record: Record, sighting: Sighting, counted: frozenset[str]) -> Json:
        marks = record.game.rules.marks
        dice = [
            {"mark": die.mark, "x": die.x, "y": die.y, "size": die.size, "corrected": die.corrected}
            | {"counts": marks.get(die.mark) in counted, "doubt": die.doubt and self.words(problem_words(die.doubt))}
            for die in sighting.dice
        ]
        left_out = [{"mark": die.mark, "x": die.x, "y": die.y, "size": die.size} for die in sighting.left_out]
        size = {"width": sighting.width, "height": sighting.height}
        return {"photo": sighting.photo, "dice": dice, "left_out": left_out, "where": sighting.where} | size
