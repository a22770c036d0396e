"""The preferences as rows of the log. Each has its own, so that a bad one costs no other."""

from collections.abc import Callable, Iterator
from dataclasses import fields
from typing import Any

from companion.game.preferences import Outline, Preferences, Spans
from companion.language import languages
from companion.rules import play
from companion.rules.events import Setup
from companion.rules.names import check_names
from companion.store import codec
from companion.store.rows import as_damage


def changed_rows(before: Preferences, after: Preferences) -> Iterator[codec.Json]:
    for name in (field.name for field in fields(Preferences)):
        if (value := getattr(after, name)) != getattr(before, name):
            yield {"preference": name, "value": codec.write_setup(value) if isinstance(value, Setup) else value}


def read_preference(row: codec.Json) -> Any:
    """The value for that field of `Preferences`. Raises `Damaged` if the referee could not work with it."""
    with as_damage("a preference"):
        return _READERS[row["preference"]](row["value"])


def _setup(value: Any) -> Setup:
    setup = codec.read_setup(value)
    play.start(setup)
    return setup


def _language(value: Any) -> str:
    if value not in languages():
        raise ValueError("there is no catalogue for it")
    return str(value)


def _board(value: Any) -> Outline:
    outline = tuple((x, y) for x, y in value)
    if len(outline) in (1, 2) or not all(0 <= share <= 1 for corner in outline for share in corner):
        raise ValueError("it is no outline within the picture")
    return outline


def _regulars(value: Any) -> tuple[str, ...]:
    if not isinstance(value, list | tuple):
        raise ValueError("it is no list of names")
    check_names(value)
    return tuple(value)


def _nights(value: Any) -> tuple[int, ...]:
    if not all(type(number) is int and number > 0 for number in value):
        raise ValueError("they are no numbers of games")
    return tuple(value)


def _spans(value: Any) -> Spans:
    return tuple((first, last) for first, last in map(_nights, value))


_READERS: dict[str, Callable[[Any], Any]] = {
    "setup": _setup,
    "language": _language,
    "board": _board,
    "by_cup": bool,
    "reads_board": bool,
    "regulars": _regulars,
    "nights": _nights,
    "has_seen_guide": bool,
    "restored": _spans,
}
