"""From files to Settings, keeping every key that is good."""

import os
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
from companion.textfile import read_text
from hardware.config import DEFAULT_BUTTON_PINS, CameraConfig, DisplayConfig

DEFAULT_PATH = Path("/etc/bluff/settings.toml")
HOTSPOT_FILE = "hotspot.toml"  # the installer's, beside the settings, so that it never edits what a user wrote
LARGEST_FILE = 32_000

Values = dict[str, Any]


def load_settings(path: Path | None = None) -> tuple[Settings, tuple[SettingsProblem, ...]]:
    """Never raises. The default file may be absent; any other that is named must exist."""
    path = path or DEFAULT_PATH
    hotspot_path = path.parent / HOTSPOT_FILE
    hotspot, hotspot_problems = _read(hotspot_path) if os.access(hotspot_path, os.R_OK) else ({}, [])
    values, problems = _read(path)
    settings, clashes = _build(hotspot | values)
    return settings, (*_naming(path, problems + clashes), *_naming(hotspot_path, hotspot_problems))


def settings_from_text(text: str) -> tuple[Settings, tuple[SettingsProblem, ...]]:
    values, problems = _check(text)
    settings, clashes = _build(values)
    return settings, (*problems, *clashes)


def _naming(path: Path, problems: list[SettingsProblem]) -> list[SettingsProblem]:
    return [replace(problem, file=str(path)) for problem in problems]


def _read(path: Path) -> tuple[Values, list[SettingsProblem]]:
    try:
        if path.stat().st_size > LARGEST_FILE or not path.is_file():
            return {}, [SettingsProblem("file", "this is no settings file", "name a small TOML file")]
        text = read_text(path)
    except FileNotFoundError:
        return {}, [] if path == DEFAULT_PATH else [SettingsProblem("file", "it does not exist", "check the name")]
    except Exception as error:
        cause = getattr(error, "strerror", None) or str(error)
        return {}, [SettingsProblem("file", f"it cannot be read ({cause})", "save it as plain text that all may read")]
    return _check(text)


def _check(text: str) -> tuple[Values, list[SettingsProblem]]:
    entries, problems = parse(text)
    values = {}
    for key, value in entries.items():
        if key not in KEYS:
            problems.append(SettingsProblem(key[:40], "there is no such key", advice_for_unknown(key)))
            continue
        try:
            values[key] = KEYS[key](value)
        except BadValue as bad:
            problems.append(SettingsProblem(key, bad.cause, bad.remedy))
    return values, problems


def _section(values: Values, section: str) -> Values:
    return {key.partition(".")[2]: value for key, value in values.items() if key.startswith(f"{section}.")}


def _build(values: Values) -> tuple[Settings, list[SettingsProblem]]:
    chosen_pins = {key: values[key] for key in PIN_KEYS if key in values}
    pins, pin_problems = assign_pins(chosen_pins, spi=values.get("display.bus") == "spi")
    values = {key: value for key, value in values.items() if key not in PIN_KEYS} | dict(pins)
    rules, rule_problems = _rules(_section(values, "rules"))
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
    return settings, pin_problems + rule_problems


def _rules(values: Values) -> tuple[RuleSettings, list[SettingsProblem]]:
    name = values.get("name", RuleSettings.name)
    options, problems = set(), []
    for option in values.get("options", ()):
        try:
            options.add(one_of_words(*RULE_SETS[name].options)(option))
        except BadValue as bad:
            problems.append(SettingsProblem("rules.options", f"{bad.cause} in {name}", bad.remedy))
    return RuleSettings(name, frozenset(options), values.get("dice", RuleSettings.dice)), problems
