"""Every key of the settings file, and what it accepts."""

import difflib
import ipaddress
import json
import math
import re
from collections.abc import Callable, Iterable

from companion.rules.rule_sets import RULE_SETS
from companion.rules.rule_sets.base import DICE_SETS
from hardware.config import DEFAULT_BUTTON_PINS

FORMAT_VERSION = 1

Check = Callable[[object], object]


class BadValue(Exception):
    def __init__(self, cause: str, remedy: str) -> None:
        self.cause, self.remedy = cause, remedy


def written(value: object) -> str:
    """A value as it would stand in the file, kept short."""
    if isinstance(value, dict | list):
        return "a table" if isinstance(value, dict) else "a list"
    if isinstance(value, int) and value.bit_length() > 64:
        return "a huge number"
    text = json.dumps(value, ensure_ascii=False) if isinstance(value, str | bool) else str(value)
    return text if len(text) <= 40 else text[:39] + "…"


def nearest(word: str, choices: Iterable[str]) -> str:
    return max(choices, key=lambda choice: difflib.SequenceMatcher(None, word[:40].lower(), choice).ratio())


def word(*choices: str) -> Check:
    def check(value: object) -> str:
        typed = value.strip().lower() if isinstance(value, str) else written(value)
        if typed in choices:
            return typed
        remedy = f'the nearest is "{nearest(typed, choices)}" (choose from {", ".join(choices)})'
        raise BadValue(f"{written(value)} is not a choice", remedy)

    return check


def whole_number(value: object) -> int:
    """Quotes round a number are forgiven."""
    if isinstance(value, str) and re.fullmatch(r"\s*(-?[0-9]{1,9}|0[xX][0-9a-fA-F]{1,8})\s*", value):
        return int(value, 16 if "x" in value.lower() else 10)
    if isinstance(value, float) and value.is_integer():
        return int(value)
    if isinstance(value, bool) or not isinstance(value, int):
        raise BadValue(f"{written(value)} is not a whole number", "write one in digits")
    return value


def _between(lowest: int, highest: int, fractions: bool = False) -> Check:
    def check(value: object) -> float:
        if fractions and isinstance(value, str) and re.fullmatch(r"\s*-?[0-9]{1,9}[.,][0-9]{1,2}\s*", value):
            value = float(value.replace(",", "."))
        is_fraction = fractions and isinstance(value, float) and math.isfinite(value)
        number = value if is_fraction and isinstance(value, float) else whole_number(value)
        if lowest <= number <= highest:
            return number
        remedy = f"the nearest is {lowest if number < lowest else highest}"
        raise BadValue(f"{written(number)} is not between {lowest} and {highest}", remedy)

    return check


def _one_of(*choices: int, spell: Callable[[int], str] = str) -> Check:
    def check(value: object) -> int:
        number = whole_number(value)
        if number in choices:
            return number
        closest = min(choices, key=lambda choice: abs(choice - number))
        remedy = f"the nearest is {spell(closest)} (choose from {', '.join(map(spell, choices))})"
        raise BadValue(f"{spell(number)[:20] if abs(number) < 2**32 else written(number)} is not a choice", remedy)

    return check


def _or_word(keyword: str, check: Check) -> Check:
    """`keyword` stands for None."""

    def either(value: object) -> object:
        if isinstance(value, str) and value.strip().lower() == keyword:
            return None
        try:
            return check(value)
        except BadValue as bad:
            raise BadValue(bad.cause, f'{bad.remedy}, or "{keyword}"') from None

    return either


def _version(value: object) -> int:
    if whole_number(value) != FORMAT_VERSION:
        raise BadValue(f"format {written(value)} is unknown here", f"upgrade bluff, or write {FORMAT_VERSION}")
    return FORMAT_VERSION


def _switch(value: object) -> bool:
    if isinstance(value, bool):
        return value
    return word("true", "false")(value) == "true"


def _address(value: object) -> object:
    """Boards are printed with the address doubled, and i2cdetect shows it without its 0x."""
    known = {"3c": 0x3C, "3d": 0x3D, "120": 0x3C, "122": 0x3D}
    return known.get(written(value).strip('"').lower()) or _one_of(0x3C, 0x3D, spell=hex)(value)


def _host(value: object) -> str:
    try:
        return str(ipaddress.ip_address(value.strip() if isinstance(value, str) else ""))
    except ValueError:
        remedy = 'write "0.0.0.0" for every network, or "127.0.0.1" for this computer only'
        raise BadValue(f"{written(value)} is not an IP address", remedy) from None


def _device_file(value: object) -> str:
    if not (isinstance(value, str) and value.startswith("/dev/") and value.isprintable() and len(value) < 256):
        raise BadValue(f"{written(value)} is not a device file", 'write one such as "/dev/video0"')
    return value


def _text(shortest: int, longest: int) -> Check:
    def check(value: object) -> str:  # it never repeats the value, which may be a password
        if not (isinstance(value, str) and value.isprintable() and shortest <= len(value.encode()) <= longest):
            raise BadValue("Wi-Fi would not accept this", f"write {shortest} to {longest} characters, in quotes")
        return value

    return check


def _words(value: object) -> tuple[str, ...]:
    items = value.replace(",", " ").split() if isinstance(value, str) else value
    if not (isinstance(items, list) and all(isinstance(item, str) for item in items)):
        raise BadValue(f"{written(value)} is not a list of words", 'write one such as ["reroll"]')
    return tuple(items)


KEYS: dict[str, Check] = {
    "version": _version,
    "language": word("en", "de"),
    **{f"buttons.{name}": whole_number for name in DEFAULT_BUTTON_PINS},
    "buttons.chip": _or_word("auto", _between(0, 255)),
    "buzzer.pin": _or_word("none", whole_number),
    "display.controller": word("ssd1306", "ssd1309", "sh1106"),
    "display.bus": word("i2c", "spi"),
    "display.address": _address,
    "display.rotate": _one_of(0, 180),
    "display.dc_pin": whole_number,
    "display.reset_pin": whole_number,
    "camera.kind": word("pi", "usb", "none"),
    "camera.device": _or_word("auto", _device_file),
    "camera.focus_cm": _or_word("auto", _between(10, 300, fractions=True)),
    "camera.exposure": _between(-4, 4, fractions=True),
    "camera.mains_hz": _one_of(50, 60),
    "rules.name": word(*RULE_SETS),
    "rules.options": _words,
    "rules.dice": word(*DICE_SETS),
    "page.enabled": _switch,
    "page.port": _between(1024, 65535),
    "page.host": _host,
    "page.hotspot_name": _text(1, 32),
    "page.hotspot_password": _text(8, 63),
    "photos.keep": _switch,
    "photos.limit_mb": _between(1, 1_000_000),
}


def advice_for_unknown(key: str) -> str:
    """The same name in another section is the likeliest meaning."""
    name = key.rpartition(".")[2]
    candidates = [known for known in KEYS if name == known.rpartition(".")[2] or known.startswith(f"{key}.")]
    section, _, name = nearest(key, candidates or KEYS).rpartition(".")
    return f"the nearest is `{name}` " + (f"under [{section}]" if section else "above the first [section]")
