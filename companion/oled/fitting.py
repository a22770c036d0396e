"""Text and names, cut to the room that they have."""

from functools import lru_cache

from companion.oled import font


def fitted(text: str, room: int, scale: int = 1, ending: str = "…") -> str:
    """The text, cut short if it is wider than `room` pixels."""
    return text if font.width(text, scale) <= room else _cut(text, room, scale, ending)


def _cut(text: str, room: int, scale: int, ending: str) -> str:
    while len(text) > 1 and font.width(text + ending, scale) > room:
        text = text[:-1]
    return text.rstrip() + ending


@lru_cache(maxsize=64)
def fitted_names(names: tuple[str, ...], room: int, scale: int = 1, ending: str = "…") -> tuple[str, ...]:
    """One table's names, cut short such that none can be taken for another.

    Where the start of a name would also fit another, it keeps its last letter, or else the first letter in which it
    differs, or else gives way to the seat's number.
    """
    labels = [fitted(name, room, scale, ending) for name in names]
    unclear = {
        place
        for place, label in enumerate(labels)
        if label != names[place] and sum(name.startswith(label.removesuffix(ending)) for name in names) > 1
    }
    for tails in ([name[-1:] for name in names], [_own_letter(name, names) for name in names]):
        for place in unclear:
            labels[place] = _cut(names[place][:-1], room, scale, ending + tails[place])
        too_wide = {place for place in unclear if font.width(labels[place], scale) > room + 2}
        unclear = too_wide | {place for place in unclear if labels.count(labels[place]) > 1}
    return tuple(f"#{place + 1}" if place in unclear else label for place, label in enumerate(labels))


def _own_letter(name: str, names: tuple[str, ...]) -> str:
    """The first letter with which the name leaves all the others behind."""
    ends = (end for end in range(1, len(name) + 1) if sum(other.startswith(name[:end]) for other in names) == 1)
    return name[next(ends, len(name)) - 1 :][:1]
