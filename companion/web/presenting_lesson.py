"""The teaching of a board, as the JSON that `static/table/teaching.js` draws."""

import secrets
from collections.abc import Callable
from typing import Any

from companion.game.teaching.lesson import FEWEST_NUMBERS, Lesson, LessonStage, TeachingState
from companion.game.teaching.track_marks import fill_in
from companion.rules.bid import MAX_BID, face_sign
from companion.rules.phrase import Phrase

Words = Callable[[Phrase | None], str | None]
_RUN = secrets.token_hex(4)  # lessons are counted from 1 after each restart, but a phone keeps its marks


def teaching_json(state: TeachingState, words: Words) -> dict[str, Any]:
    lesson = state.lesson and _lesson(state.lesson, words)
    return {"stored_fields": state.stored_fields, "outcome": words(state.outcome), "lesson": lesson}


def _walk(lesson: Lesson) -> dict[str, Any]:
    state = {"has_begun": bool(lesson.stops), "is_astray": lesson.walk.is_astray, "may_end": lesson.is_long_enough}
    return state | {"field": face_sign(lesson.names[len(lesson.fields)])}


def _lesson(lesson: Lesson, words: Words) -> dict[str, Any]:
    marking, bid = lesson.marking, lesson.bid
    marked = dict(zip(fill_in(marking, lesson.names)[1], marking.marks, strict=True)) if marking.marks else {}
    fields = [
        {"name": name, "x": round(place.real, 1), "y": round(place.imag, 1)}
        | {"is_marked": at in marked, "is_named": at in marked and marked[at].field == name}
        for at, (name, place) in enumerate(lesson.fields.items())
    ]
    return {
        "number": lesson.number,
        "picture": f"{_RUN}-{lesson.number}",
        "by_phone": lesson.by_phone,
        "stage": lesson.stage,
        "size": lesson.size,
        "track": {key: getattr(marking, key) for key in ("last", "has_stars", "is_curved", "is_ring")},
        "may_have_stars": lesson.may_have_stars,
        "last_range": (FEWEST_NUMBERS, MAX_BID),
        "fields": fields,
        "walk": _walk(lesson) if lesson.stage is LessonStage.WALKING else None,
        "bid": bid and {"count": bid.count, "face": bid.face, "words": str(bid), "field": lesson.on_the_track[0][0]},
        "objection": words(lesson.objection) if lesson.stage is LessonStage.TRYING else None,
    }
