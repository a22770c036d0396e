"""Reads the settings files into `Settings`. A mistake in one key leaves the others in force."""

import os
import re
from dataclasses import replace
from pathlib import Path
from types import MappingProxyType
from typing import Any

from companion.rules.rule_sets import RULE_SETS
from companion.settings.keys import KEYS, BadValue, advice_for_unknown, one_of_words
from companion.settings.model import (
    ButtonSettings,
    PageSettings,
    PhotoSettings,
    RuleSettings,
    Settings,
    SettingsProblem,
)
from companion.settings.parsing import parse
from companion.settings.pins import BUZZER, PIN_KEYS, assign_pins
from companion.settings.privacy import PRIVACY_KEYS, apply_careful_values, privacy_keys_meant
from companion.textfile import CutShort, read_text
from hardware.config import DEFAULT_BUTTON_PINS, CameraConfig, DisplayConfig

DEFAULT_PATH = Path("/etc/bluff/settings.toml")
INSTALLERS_FILES = ("hotspot.toml", "spi-display.toml")  # beside the settings, so that it never edits what a user wrote
LARGEST_FILE = 32_000

Values = dict[str, Any]


def load_settings(path: Path | None = None) -> tuple[Settings, tuple[SettingsProblem, ...]]:
    """Read the settings file and the installer's files beside it. Whatever is wrong is returned, never raised.

    A missing file is a problem unless it is the default one.
    """
    path = path or DEFAULT_PATH
    values, problems = _read_file(path, doubts_if_unreadable=PRIVACY_KEYS)
    for other in (path.parent / name for name in INSTALLERS_FILES):
        if os.access(other, os.R_OK):
            defaults, mistakes = _read_file(other)
            values, problems = defaults | values, problems + mistakes
    settings, problems = _build(values, problems)
    return settings, tuple(replace(problem, file=problem.file or str(path)) for problem in problems)


def settings_from_text(text: str) -> tuple[Settings, tuple[SettingsProblem, ...]]:
    """Like `load_settings`, for the text of one file."""
    settings, problems = _build(*_validate(text))
    return settings, tuple(problems)


def _read_file(path: Path, doubts_if_unreadable: frozenset[str] = frozenset()) -> tuple[Values, list[SettingsProblem]]:
    """The valid values in a file, and its problems, each of which names the file."""
    problems = []
    try:
        text = _settings_text(path)
    except CutShort as error:
        text, doubts = error.text, frozenset() if error.text.strip() else doubts_if_unreadable
        cause, remedy = "it ends in NUL bytes, as after a power cut", "delete them, and check that nothing is missing"
        problems.append(SettingsProblem("file", cause, remedy, keys_in_doubt=doubts))
    except Exception as error:
        text = ""
        if not isinstance(error, FileNotFoundError | NotADirectoryError) or path.is_symlink():
            cause = f"it cannot be read ({getattr(error, 'strerror', None) or error})"
            remedy = "save it as plain text that all may read"
            problems.append(SettingsProblem("file", cause, remedy, keys_in_doubt=doubts_if_unreadable))
        elif path != DEFAULT_PATH:
            problems.append(SettingsProblem("file", "it does not exist", "check the name"))
    values, mistakes = _validate(text)
    if not values and _is_garbled(text):
        mistakes = [SettingsProblem("file", "it is garbled", "write it again", keys_in_doubt=doubts_if_unreadable)]
    return values, [replace(problem, file=str(path)) for problem in problems + mistakes]


def _settings_text(path: Path) -> str:
    if path.stat().st_size > LARGEST_FILE or not path.is_file():
        raise ValueError("it is not a small TOML file")
    return read_text(path)


def _is_garbled(text: str) -> bool:
    """True if, comments aside, most of `text` is not printable ASCII, as from a failing SD card."""
    content = re.sub(r"#.*|\s", "", text)
    return len(re.findall(r"[^!-~]", content)) > max(len(content) / 2, 8)


def _validate(text: str) -> tuple[Values, list[SettingsProblem]]:
    """The value of each key that is known and valid, and a problem for everything else."""
    entries, problems = parse(text)
    typed: dict[str, list[object]] = {}
    for key, value in entries:
        typed.setdefault(key, []).append(value)
    values = {}
    for key, (*earlier, last) in typed.items():
        doubts = frozenset().union(*(privacy_keys_meant(key, value) for value in typed[key]))
        if key not in KEYS:
            advice = advice_for_unknown(key)
            problems.append(SettingsProblem(key[:40], "there is no such key", advice, keys_in_doubt=doubts))
            continue
        if doubts and not all(_agree(key, value, last) for value in earlier):
            cause = "it is set twice, to different values"
            problems.append(SettingsProblem(key, cause, "delete one", keys_in_doubt=doubts))
        elif earlier:
            problems.append(SettingsProblem(key, "it is set twice, and the last one counts", "delete the other"))
        try:
            values[key] = KEYS[key](last)
        except BadValue as bad:
            problems.append(SettingsProblem(key, bad.cause, bad.remedy, keys_in_doubt=doubts))
    return values, problems


def _agree(key: str, one: object, other: object) -> bool:
    """True if both are valid for `key` and mean the same, as true and "yes" do."""
    try:
        return bool(KEYS[key](one) == KEYS[key](other))
    except BadValue:
        return False


def _section(values: Values, section: str) -> Values:
    return {key.partition(".")[2]: value for key, value in values.items() if key.startswith(f"{section}.")}


def _build(values: Values, problems: list[SettingsProblem]) -> tuple[Settings, list[SettingsProblem]]:
    """Settings from valid values. To `problems` it adds those between keys, such as two buttons on one pin."""
    values, problems = apply_careful_values(values, problems)
    chosen_pins = {key: values[key] for key in PIN_KEYS if key in values}
    pins, pin_problems = assign_pins(chosen_pins, spi=values.get("display.bus") == "spi")
    values = {key: value for key, value in values.items() if key not in PIN_KEYS} | dict(pins)
    rules, rule_problems = _build_rules(_section(values, "rules"))
    chip = values.get("buttons.chip")
    button_pins = MappingProxyType({name: values[f"buttons.{name}"] for name in DEFAULT_BUTTON_PINS})
    settings = Settings(
        language=values.get("language", Settings.language),
        buttons=ButtonSettings(button_pins, chip),
        buzzer_pin=pins[BUZZER],
        display=DisplayConfig(chip=chip, **_section(values, "display")),
        camera=CameraConfig(**_section(values, "camera")),
        rules=rules,
        page=PageSettings(**_section(values, "page")),
        photos=PhotoSettings(**_section(values, "photos")),
    )
    return settings, problems + pin_problems + rule_problems


def _build_rules(values: Values) -> tuple[RuleSettings, list[SettingsProblem]]:
    name = values.get("name", RuleSettings.name)
    options, problems = set(), []
    for option in values.get("options", ()):
        try:
            options.add(one_of_words(*RULE_SETS[name].options, *RULE_SETS[name].built_in)(option))
        except BadValue as bad:
            problems.append(SettingsProblem("rules.options", f"{bad.cause} in {name}", bad.remedy))
    return RuleSettings(name, frozenset(options), values.get("dice", RuleSettings.dice)), problems
