"""The settings as data, with their defaults."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import Literal

from companion.language import SOURCE_LANGUAGE
from hardware.config import DEFAULT_BUTTON_PINS, DEFAULT_BUZZER_PIN, CameraConfig, DisplayConfig


@dataclass(frozen=True)
class ButtonSettings:
    pins: Mapping[str, int] = field(default_factory=lambda: DEFAULT_BUTTON_PINS)
    chip: int | None = None


@dataclass(frozen=True)
class RuleSettings:
    """The rules of the very first game. Each later game starts with the rules of the one before."""

    name: str = "bluff"
    options: frozenset[str] = frozenset()
    dice: Literal["star", "pips"] = "star"


@dataclass(frozen=True)
class PageSettings:
    enabled: bool = True
    port: int = 8080
    host: str = "0.0.0.0"
    hotspot_name: str | None = None
    hotspot_password: str | None = field(default=None, repr=False)


@dataclass(frozen=True)
class PhotoSettings:
    keep: bool = True
    limit_mb: int | None = None


@dataclass(frozen=True)
class Settings:
    language: str = SOURCE_LANGUAGE
    has_console: bool | None = None  # the display, the buttons and the buzzer; None expects them only on a Pi
    buttons: ButtonSettings = field(default_factory=ButtonSettings)
    buzzer_pin: int | None = DEFAULT_BUZZER_PIN
    display: DisplayConfig = field(default_factory=DisplayConfig)
    camera: CameraConfig = field(default_factory=CameraConfig)
    rules: RuleSettings = field(default_factory=RuleSettings)
    page: PageSettings = field(default_factory=PageSettings)
    photos: PhotoSettings = field(default_factory=PhotoSettings)


@dataclass(frozen=True)
class SettingsProblem:
    """A mistake in a settings file, and how to mend it."""

    key: str  # such as "buttons.up"; "line 7" or "file" where no key could be made out
    cause: str
    remedy: str
    file: str = ""
    keys_in_doubt: Collection[str] = ()  # the keys that the user may have meant to set here

    def __str__(self) -> str:
        line = f"{self.file + ': ' if self.file else ''}{self.key}: {self.cause}; {self.remedy}"
        return "".join(character if character.isprintable() else "?" for character in line)
