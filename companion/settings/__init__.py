"""The settings file. All of it is optional, and a mistake affects only the key that it is in."""

from companion.settings.loading import DEFAULT_PATH, load_settings
from companion.settings.model import (
    ButtonSettings,
    PageSettings,
    PhotoSettings,
    RuleSettings,
    Settings,
    SettingsProblem,
)

__all__ = [
    "DEFAULT_PATH",
    "ButtonSettings",
    "PageSettings",
    "PhotoSettings",
    "RuleSettings",
    "Settings",
    "SettingsProblem",
    "load_settings",
]
