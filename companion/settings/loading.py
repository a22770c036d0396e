"""Reads the settings files into `Settings`. A mistake in one key leaves the others in force."""

import os
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path
from types import MappingProxyType
from typing import Any

from companion.rules.rule_sets import RULE_SETS
from companion.settings.keys import KEYS, BadValue, one_of_words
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
from companion.settings.privacy import apply_careful_values
from companion.settings.spelling import advice_for_unknown, keys_meant
from companion.textfile import CutShort, NotText, read_text
from hardware.config import DEFAULT_BUTTON_PINS, CameraConfig, DisplayConfig

DEFAULT_PATH = Path("/etc/bluff/settings.toml")
# The installer writes files of its own beside the settings, so that it never has to edit what a user wrote.
INSTALLERS_FILES = ("hotspot.toml", "spi-display.toml", "no-display.toml")
MAX_BYTES = 10_000  # four times the example; tomllib's memory grows with the square of a key's length

Values = dict[str, Any]


def load_settings(path: Path | None = None) -> tuple[Settings, tuple[SettingsProblem, ...]]:
    """Read the settings file and the installer's files beside it. Whatever is wrong is returned, never raised.

    A missing file is a problem unless it is the default one.
    """
    path = path or DEFAULT_PATH
    values, problems = _read_file(path, doubts_if_unreadable=tuple(KEYS))
    for other in (path.parent / name for name in INSTALLERS_FILES):
        if os.access(other, os.R_OK):  # only the service may read the hotspot's password
            defaults, mistakes = _read_file(other)
            values, problems = defaults | values, problems + mistakes
    settings, problems = _build(values, problems)
    return settings, tuple(replace(problem, file=problem.file or str(path)) for problem in problems)


def settings_from_text(text: str) -> tuple[Settings, tuple[SettingsProblem, ...]]:
    """Like `load_settings`, for the text of one file."""
    settings, problems = _build(*_validate(text))
    return settings, tuple(problems)


def _read_file(path: Path, doubts_if_unreadable: Collection[str] = ()) -> tuple[Values, list[SettingsProblem]]:
    """The valid values in a file, and its problems, each of which names the file."""
    text, problems = "", []
    try:
        if path.stat().st_size > MAX_BYTES or not path.is_file():
            raise NotText(f"it is not a TOML file of up to {MAX_BYTES // 1000} kB")
        text = read_text(path)
    except CutShort as error:
        text, doubts = error.text, () if error.text else doubts_if_unreadable
        cause, remedy = "it ends in NUL bytes, as after a power cut", "delete them, and check that nothing is missing"
        problems.append(SettingsProblem("file", cause, remedy, keys_in_doubt=doubts))
    except (OSError, NotText) as error:
        if not isinstance(error, FileNotFoundError | NotADirectoryError) or path.is_symlink():
            cause = f"it cannot be read ({getattr(error, 'strerror', None) or error})"
            remedy = "save it as plain text that all may read"
            problems.append(SettingsProblem("file", cause, remedy, keys_in_doubt=doubts_if_unreadable))
        elif path != DEFAULT_PATH:
            problems.append(SettingsProblem("file", "it does not exist", "check the name"))
    values, mistakes = _validate(text)
    return values, [replace(problem, file=str(path)) for problem in problems + mistakes]


def _validate(text: str) -> tuple[Values, list[SettingsProblem]]:
    """The value of each key that is known and valid, and a problem for everything else."""
    entries, problems = parse(text)
    values: Values = {}
    for key, typed in entries:
        if key not in KEYS:
            advice = advice_for_unknown(key)
            problems.append(SettingsProblem(key[:40], "there is no such key", advice, keys_in_doubt=keys_meant(key)))
            continue
        try:
            value = KEYS[key](typed)
        except BadValue as bad:
            problems.append(SettingsProblem(key, bad.cause, bad.remedy, keys_in_doubt=[key]))
            continue
        if key in values:
            doubts = [key] if value != values[key] else []
            problems.append(SettingsProblem(key, "it is set twice", "delete one", keys_in_doubt=doubts))
        values[key] = value
    return values, problems


def _section(values: Values, section: str) -> Values:
    return {key.partition(".")[2]: value for key, value in values.items() if key.startswith(f"{section}.")}


def _build(values: Values, problems: list[SettingsProblem]) -> tuple[Settings, list[SettingsProblem]]:
    """Settings from valid values. To `problems` it adds those between keys, such as two buttons on one pin."""
    values, problems = apply_careful_values(values, problems)
    has_console: bool | None = any(key.startswith(("display.", "buttons.")) for key in values) or None
    chosen_pins = {key: values[key] for key in PIN_KEYS if key in values}
    pins, pin_problems = assign_pins(chosen_pins, spi=values.get("display.bus") == "spi")
    values = {key: value for key, value in values.items() if key not in PIN_KEYS} | dict(pins)
    rules, rule_problems = _build_rules(_section(values, "rules"))
    chip = values.get("buttons.chip")
    button_pins = MappingProxyType({name: values[f"buttons.{name}"] for name in DEFAULT_BUTTON_PINS})
    display = _section(values, "display")
    if display.get("controller") == "none":
        display, has_console = {}, False
    camera, camera_problems = _build_camera(_section(values, "camera"))
    settings = Settings(
        language=values.get("language", Settings.language),
        has_console=has_console,
        buttons=ButtonSettings(button_pins, chip),
        buzzer_pin=pins[BUZZER],
        display=DisplayConfig(chip=chip, **display),
        camera=camera,
        rules=rules,
        page=PageSettings(**_section(values, "page")),
        photos=PhotoSettings(**_section(values, "photos")),
    )
    return settings, problems + pin_problems + camera_problems + rule_problems


def _build_camera(values: Values) -> tuple[CameraConfig, list[SettingsProblem]]:
    """The [camera] section. An address alone is enough to choose a stream."""
    camera = CameraConfig(**values)
    if camera.kind == "stream" and not camera.address:
        remedy = 'add one such as address = "rtsp://192.168.1.20/live" (using no camera for now)'
        return replace(camera, kind="none"), [SettingsProblem("camera.kind", "a stream needs its address", remedy)]
    return replace(camera, kind="stream") if camera.address and camera.kind == "auto" else camera, []


def _build_rules(values: Values) -> tuple[RuleSettings, list[SettingsProblem]]:
    """The [rules] section. Its options are checked only here, because each rule set has its own."""
    name = values.get("name", RuleSettings.name)
    options, problems = set(), []
    for option in values.get("options", ()):
        try:
            options.add(one_of_words(*RULE_SETS[name].options, *RULE_SETS[name].built_in)(option))
        except BadValue as bad:
            problems.append(SettingsProblem("rules.options", f"{bad.cause} in {name}", bad.remedy))
    return RuleSettings(name, frozenset(options), values.get("dice", RuleSettings.dice)), problems
