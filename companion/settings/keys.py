"""Every key of the settings file, with the validator that turns what was typed into its value."""

import difflib
import ipaddress
import json
import math
import unicodedata
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

import voluptuous as vol

from companion.language import languages
from companion.rules.rule_sets import RULE_SETS
from companion.rules.rule_sets.base import DICE_SETS
from hardware.config import DEFAULT_BUTTON_PINS

FORMAT_VERSION = 1

Validator = Callable[[Any], Any]


class BadValue(Exception):
    """A validator's refusal, in words for the user. It is no `vol.Invalid`, so voluptuous passes it on unchanged."""

    def __init__(self, cause: str, remedy: str) -> None:
        self.cause, self.remedy = cause, remedy


def quote(value: object) -> str:
    """A value as a message shows it: in the file's own notation, and at most 40 characters long."""
    if isinstance(value, dict | list):
        return "a table" if isinstance(value, dict) else "a list"
    if isinstance(value, int) and value.bit_length() > 64:
        return "a huge number"
    if isinstance(value, str) and ("://" in value or "@" in value):  # it may hold a password
        return "an address"
    text = json.dumps(value, ensure_ascii=False) if isinstance(value, str | bool) else str(value)
    return text if len(text) <= 40 else text[:39] + "…"


def nearest(typed: str, choices: Iterable[str]) -> str:
    """The choice that is spelt most like `typed`."""
    return difflib.get_close_matches(typed[:40].lower(), choices, 1, cutoff=0)[0]


def _explained(schema: object, cause: str, remedy: str | Callable[[Any], str], show: Validator = quote) -> Validator:
    """A validator for `schema` that refuses with BadValue.

    A `{}` in `cause` stands for the refused value, as `show` writes it. `remedy` is text, or makes it from that value.
    """
    validate = vol.Schema(schema)

    def validator(value: object) -> object:
        try:
            return validate(value)
        except vol.Invalid:
            raise BadValue(cause.format(show(value)), remedy(value) if callable(remedy) else remedy) from None

    return validator


def one_of_words(*choices: str) -> Validator:
    """Accept any of `choices`, also in capitals or full-width letters."""
    spellings = {choice.lower(): choice for choice in choices}

    def remedy(value: object) -> str:
        return f'the nearest is "{nearest(quote(value), choices)}" (choose from {", ".join(choices)})'

    schema = vol.All(
        str, partial(unicodedata.normalize, "NFKC"), vol.Strip, vol.Lower, vol.In(spellings), spellings.get
    )
    return _explained(schema, "{} is not a choice", remedy)


def _one_of_numbers(*choices: int, show: Callable[[int], str] = quote) -> Validator:
    def remedy(number: int) -> str:
        closest = min(choices, key=lambda choice: abs(choice - number))
        return f"the nearest is {show(closest)} (choose from {', '.join(map(show, choices))})"

    return vol.All(_whole_number, _explained(vol.In(choices), "{} is not a choice", remedy, show))


def _between(lowest: int, highest: int) -> Validator:
    return _explained(
        vol.Range(lowest, highest),
        f"{{}} is not between {lowest} and {highest}",
        lambda number: f"the nearest is {vol.Clamp(lowest, highest)(number)}",
    )


def _optional(keyword: str, *validators: Validator) -> Validator:
    """Accept `keyword`, which gives None, or else what passes all of `validators`."""
    validate = vol.Schema(vol.Any(vol.All(vol.Strip, vol.Lower, keyword, vol.SetTo(None)), vol.All(*validators)))

    def validator(value: object) -> object:
        try:
            return validate(value)
        except BadValue as bad:
            raise BadValue(bad.cause, f'{bad.remedy}, or "{keyword}"') from None

    return validator


def _wifi_text(shortest: int, longest: int) -> Validator:
    """Accept a network's name or password, whose length counts in bytes. A refusal never repeats the value."""
    remedy = f"write {shortest} to {longest} characters, in quotes"
    length = vol.All(str.encode, vol.Length(shortest, longest), bytes.decode)
    return vol.All(
        _explained(str, "it is not text", remedy),
        _explained(_PRINTABLE, "it holds an invisible character, such as a no-break space", "type it again"),
        _explained(length, "it is too short or too long for Wi-Fi", f"{remedy} (ü counts as two, an emoji as four)"),
    )


_PRINTABLE = vol.All(str, vol.truth(str.isprintable))
_INTEGER = vol.Any(
    vol.All(int, vol.truth(lambda number: not isinstance(number, bool))),
    vol.All(float, vol.truth(float.is_integer), vol.Coerce(int)),
    vol.All(str, vol.Strip, vol.Match(r"-?[0-9]{1,9}$"), vol.Coerce(int)),
    vol.All(str, vol.Strip, vol.Match(r"0[xX][0-9a-fA-F]{1,8}$"), partial(int, base=16)),
)
_FRACTION = vol.Any(
    vol.All(float, vol.truth(math.isfinite)),
    vol.All(str, vol.Strip, vol.Match(r"-?[0-9]{1,9}[.,][0-9]{1,2}$"), vol.Replace(",", "."), vol.Coerce(float)),
)
# i2cdetect shows the display's address without its 0x, and many displays have it printed doubled, as 0x78 or 0x7A.
_ADDRESS_SPELLINGS = {"3c": 0x3C, "3d": 0x3D, "120": 0x3C, "122": 0x3D}

_whole_number = _explained(_INTEGER, "{} is not a whole number", "write one in digits")
_number = _explained(vol.Any(_FRACTION, _INTEGER), "{} is not a number", "write one in digits")
_version = _explained(
    vol.Equal(FORMAT_VERSION), "format {} is unknown here", f"upgrade bluff, or write {FORMAT_VERSION}"
)
_switch = vol.Any(vol.All(vol.Strip, vol.Boolean()), one_of_words("true", "false"))
_display_address = vol.Any(
    vol.All(vol.Lower, vol.In(_ADDRESS_SPELLINGS), _ADDRESS_SPELLINGS.get),
    _one_of_numbers(0x3C, 0x3D, show=lambda number: hex(number)[:20]),
)
_ip_address = _explained(
    vol.All(str, vol.Strip, ipaddress.ip_address, vol.Coerce(str)),
    "{} is not an IP address",
    'write "0.0.0.0" for every network, or "127.0.0.1" for this computer only',
)
_webcam = _explained(
    vol.Any(
        vol.All(_PRINTABLE, vol.Match("/dev/"), vol.Length(max=255)),
        vol.All(_INTEGER, vol.Range(0, 99), vol.Coerce(str)),
    ),
    "{} is neither a webcam's number nor a device file",
    'write one such as 0 or "/dev/video0"',
)
_stream_address = _explained(  # a refusal never repeats it, since it may hold a password
    vol.All(_PRINTABLE, vol.Strip, vol.Match(r"(?i)(https?|rtsps?)://[^/]"), vol.Length(max=2000)),
    "it is not a stream's address",
    'write one such as "http://192.168.1.20:8080/video" or "rtsp://192.168.1.20/live"',
)
_list_of_words = _explained(
    vol.Any([str], vol.All(str, vol.Replace(",", " "), str.split)),
    "{} is not a list of words",
    'write one such as ["reroll"]',
)

KEYS: dict[str, Validator] = {
    "version": vol.All(_whole_number, _version),
    "language": lambda value: one_of_words(*languages())(value),
    **{f"buttons.{name}": _whole_number for name in DEFAULT_BUTTON_PINS},
    "buttons.chip": _optional("auto", _whole_number, _between(0, 255)),
    "buzzer.pin": _optional("none", _whole_number),
    "display.controller": one_of_words("ssd1306", "ssd1309", "sh1106", "none"),
    "display.bus": one_of_words("i2c", "spi"),
    "display.address": _display_address,
    "display.rotate": _one_of_numbers(0, 180),
    "display.dc_pin": _whole_number,
    "display.reset_pin": _whole_number,
    "camera.kind": one_of_words("auto", "pi", "usb", "stream", "browser", "none"),
    "camera.device": _optional("auto", _webcam),
    "camera.address": _stream_address,
    "camera.focus_cm": _optional("auto", _number, _between(10, 300)),
    "camera.exposure": vol.All(_number, _between(-4, 4)),
    "camera.mains_hz": _optional("auto", _one_of_numbers(50, 60)),
    "rules.name": one_of_words(*RULE_SETS),
    "rules.options": _list_of_words,
    "rules.dice": one_of_words(*DICE_SETS),
    "page.enabled": _switch,
    "page.port": vol.All(_whole_number, _between(1024, 65535)),
    "page.host": _ip_address,
    "page.hotspot_name": _wifi_text(1, 32),
    "page.hotspot_password": _wifi_text(8, 63),
    "photos.keep": _switch,
    "photos.limit_mb": _optional("none", _whole_number, _between(1, 1_000_000)),
}
