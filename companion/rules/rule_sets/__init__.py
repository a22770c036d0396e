"""The rule sets, by the names that the notation and the settings use."""

from collections.abc import Iterable

from companion.rules.phrase import Refused, say
from companion.rules.rule_sets.base import DICE_SETS, RuleSet
from companion.rules.rule_sets.bluff import Bluff
from companion.rules.rule_sets.liars_dice import LiarsDice
from companion.rules.rule_sets.perudo import Perudo

RULE_SETS: dict[str, type[RuleSet]] = {rules.name: rules for rules in (Bluff, Perudo, LiarsDice)}


def rule_set(name: str, options: Iterable[str] = (), dice: str = "star") -> RuleSet:
    if name not in RULE_SETS:
        raise Refused(say("There is no rule set {name}: choose from {known}", name=name, known=tuple(RULE_SETS)))
    rules, chosen = RULE_SETS[name], frozenset(options)
    if unknown := sorted(chosen - rules.options.keys()):
        known = tuple(rules.options)
        raise Refused(
            say("{rules} has no option {name}: choose from {known}", rules=name, name=unknown[0], known=known)
        )
    if dice not in DICE_SETS:
        raise Refused(say("There are no {name} dice: choose from {known}", name=dice, known=tuple(DICE_SETS)))
    return rules(chosen, dice)
