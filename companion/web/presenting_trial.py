"""A trial, and the judgement of the camera's picture, as the JSON that the page draws."""

from collections.abc import Callable

from companion.game.advice import FINDINGS
from companion.game.reports import AimingAdvice
from companion.game.trial import ROUNDS, TrialView
from companion.rules.phrase import Phrase
from companion.web.presenting_seats import Json

Words = Callable[[Phrase | None], str | None]


def aiming_json(aiming: AimingAdvice, words: Words) -> Json:
    problems = [
        {"cause": cause, "title": words(FINDINGS[cause][0]), "remedy": words(FINDINGS[cause][1])}
        | {"boxes": [box for marked, box in aiming.marks if marked == cause]}
        for cause in aiming.problems
    ]
    seen = {"dice": aiming.dice, "die_pixels": aiming.die_pixels, "hands": aiming.hands, "board": aiming.board}
    return seen | {"frame_size": aiming.frame_size, "problems": problems, "is_veiled": aiming.is_veiled}


def trial_json(trial: TrialView, words: Words) -> Json:
    return {
        "stage": trial.stage,
        "checked": trial.checked and aiming_json(trial.checked, words),
        "is_ready": trial.is_ready,
        "rounds_wanted": ROUNDS,
        "rounds": [
            {"has_counted": each.has_counted, "has_read_bids": each.has_read_bids, "trouble": words(each.trouble)}
            for each in trial.rounds
        ],
    }
