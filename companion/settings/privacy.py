"""The keys that guard privacy. One that was evidently meant, but cannot be read, takes its careful value."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from companion.settings.keys import KEYS, is_switch, quote, similarity
from companion.settings.model import SettingsProblem

CAREFUL_VALUES: Mapping[str, object] = {"photos.keep": False, "page.enabled": False, "page.host": "127.0.0.1"}
PRIVACY_KEYS = frozenset(CAREFUL_VALUES)

# What people may call the two sections, and each key within its section.
_SECTION_NAMES = {
    "photos": ("photos", "pictures", "images", "fotos"),
    "page": ("page", "web", "webpage", "phones", "server"),
}
_SWITCH_NAMES = ("enabled", "disabled", "active")
_KEY_NAMES = {
    "photos.keep": ("keep", "save", "store", *_SWITCH_NAMES),
    "page.enabled": _SWITCH_NAMES,
    "page.host": ("host", "hostname", "bind", "listen", "ip", "address"),
}
_SECTION_SWITCHES = {"photos": "photos.keep", "page": "page.enabled"}
# Sections whose names say nothing of what a stray privacy key in them is about.
_NEUTRAL_SECTIONS = ("buttons", "display", "rules", "bluff", "general", "privacy", "settings")
# These can themselves be switched off, so `enabled` under them is not about the page.
_OPTIONAL_DEVICES = ("buzzer", "camera")
# The least similarity of a misspelling. The stricter one tells "beep" from "keep", and "hots" from "photos".
_SIMILAR, _VERY_SIMILAR = 0.75, 0.85


def privacy_keys_meant(key: str, value: object) -> frozenset[str]:
    """The privacy keys that an unusable entry was evidently meant to set. Most entries mean none."""
    if key in KEYS:
        return PRIVACY_KEYS & {key}
    if isinstance(value, list):
        inner = [(key, table) for table in value if isinstance(table, dict)]
    elif isinstance(value, dict):
        inner = [(f"{key}.{name}", each) for name, each in value.items()]
    else:
        inner = []
    return _keys_named_by(key, value).union(*(privacy_keys_meant(*entry) for entry in inner if len(key) < 80))


def _keys_named_by(key: str, value: object) -> frozenset[str]:
    """The privacy keys of which `key` is a misspelling, another name, or the name in a wrong section."""
    section, _, name = key.rpartition(".")
    section_words = _words(section)
    named = {word: topic for word in _words(name) if (topic := _topic(word, _VERY_SIMILAR))}
    topics = {*named.values(), *map(_topic, section_words)}
    remaining = [word for word in _words(name) if word not in named]
    if not remaining and is_switch(value):  # such as `photos = false`
        return frozenset(_SECTION_SWITCHES[topic] for topic in named.values())
    if len(remaining) != 1:
        return frozenset()
    (word,) = remaining
    meant = set()
    for privacy_key, names in _KEY_NAMES.items():
        own_section, _, own_name = privacy_key.partition(".")
        if own_section in topics:
            if _resembles(word, names) or (len(word) > 1 and own_name.startswith(word)):
                meant.add(privacy_key)
        elif _resembles(word, [own_name], _VERY_SIMILAR) and _may_stray_into(privacy_key, section_words):
            meant.add(privacy_key)
    return frozenset(meant)


def _may_stray_into(privacy_key: str, section_words: Sequence[str]) -> bool:
    """False where the name would be about something else, as in `[buzzer] enabled` or `[mqtt] host`."""
    if privacy_key == "photos.keep":  # nothing else is kept
        return True
    sections = _NEUTRAL_SECTIONS + (_OPTIONAL_DEVICES if privacy_key == "page.host" else ())
    return all(_topic(word) or _resembles(word, sections) for word in section_words)


def _topic(word: str, least: float = _SIMILAR) -> str | None:
    """The section, "photos" or "page", that `word` names."""
    return next((section for section, names in _SECTION_NAMES.items() if _resembles(word, names, least)), None)


def _resembles(word: str, names: Iterable[str], least: float = _SIMILAR) -> bool:
    return any(similarity(word, name) >= least for name in names)


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W\d_]+", text.lower())


def apply_careful_values(
    values: Mapping[str, Any], problems: Sequence[SettingsProblem]
) -> tuple[dict[str, Any], list[SettingsProblem]]:
    """Give each privacy key in doubt its careful value, and make each problem with one say which value is in use."""
    careful = {**values, **{key: CAREFUL_VALUES[key] for problem in problems for key in problem.keys_in_doubt}}

    def with_values_in_use(problem: SettingsProblem) -> SettingsProblem:
        keys = [key for key in CAREFUL_VALUES if key in problem.keys_in_doubt or key == problem.key]
        in_use = ", ".join(f"{key} = {quote(careful[key])}" for key in keys if key in careful)
        return replace(problem, remedy=f"{problem.remedy} (using {in_use} for now)") if in_use else problem

    return careful, [with_values_in_use(problem) for problem in problems]
