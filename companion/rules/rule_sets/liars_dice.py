"""Liar's Dice, with or without wild ones."""

from collections.abc import Mapping
from typing import ClassVar

from companion.rules.game import Game
from companion.rules.phrase import say
from companion.rules.rule_sets.base import Option, RuleSet


class LiarsDice(RuleSet):
    name = "liars-dice"
    title = say("Liar's Dice")
    options: ClassVar[Mapping[str, Option]] = {
        "no-wilds": Option(say("No wilds"), say("Ones count only as ones.")),
        **RuleSet.options,
    }

    def wild_face(self, game: Game) -> str | None:
        return None if "no-wilds" in self.chosen else "1"
