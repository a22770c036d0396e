"""Changing the referee's Wi-Fi, and the words for how that stands. `runtime/wifi_keeper.py` does the work."""

import re
from dataclasses import replace
from urllib.parse import urlsplit

from companion.game.actions import JoinWifi, UseHotspot
from companion.game.evening import DeviceStatus, Evening
from companion.game.inputs import WifiSeen
from companion.rules.phrase import Phrase, Refused, say

LONGEST_NAME = 32  # in bytes, as are the password's limits
PASSWORD_LENGTHS = range(8, 64)

UNREACHABLE = {
    "no-network": say("The referee is on no network. Give it Wi-Fi, or plug in a cable."),
    "local-only": say("The page is for this computer only. For phones, set its host to 0.0.0.0."),
}
_RADIO_IS_OFF = say("Wi-Fi is off until it has a country. Run the installer with --country.")
_ON_ITS_WAY = say("Looking for Wi-Fi. The code comes within a minute or two.")
_CHANGING = say("The Wi-Fi is being changed. The code comes within a minute or two.")
_HOTSPOT_HOST = re.compile(r"10\.42\.\d+\.1")  # NetworkManager's own address on a network that it opens
_FAILURES = {
    "password": say("{name} has refused the password."),
    "not-found": say("{name} was not found. Is it spelt right, and on 2.4 GHz?"),
    "not-open": say("{name} needs a password, or was not found."),
    "no-address": say("{name} has given the referee no address."),
    "failed": say("{name} could not be joined."),
    "none-known": say("No known Wi-Fi is near."),
    "no-hotspot": say("Its own Wi-Fi could not be opened."),
}


def may_change(wifi: WifiSeen | None) -> bool:
    """Only with the hotspot as the way back, so never on somebody's laptop."""
    return wifi is not None and wifi.hotspot is not None and wifi.mode != "off"


def is_hotspot_host(host: str | None) -> bool:
    return bool(host and _HOTSPOT_HOST.fullmatch(host))


def change(evening: Evening, action: JoinWifi | UseHotspot) -> Evening:
    wifi = evening.devices.wifi
    if wifi is None or not may_change(wifi):
        raise Refused(say("This referee cannot change its Wi-Fi"))
    if wifi.mode == "changing":
        raise Refused(say("The Wi-Fi is already being changed"))
    if isinstance(action, JoinWifi):
        _check(action.name, action.password)
    changing = replace(wifi, mode="changing", failure=None)
    return replace(evening, devices=replace(evening.devices, wifi=changing)).causing(action)


def take_status(evening: Evening, seen: WifiSeen) -> Evening:
    """While a change is under way, only its own result counts: any other report was made before it began."""
    wifi = evening.devices.wifi
    if wifi and wifi.mode == "changing" and not seen.ends_a_change:
        return evening
    return replace(evening, devices=replace(evening.devices, wifi=seen))


def why_no_code(devices: DeviceStatus) -> Phrase | None:
    """Why no phone can reach the page just now."""
    wifi, why = devices.wifi, devices.unreachable
    if wifi and why != "local-only":
        if why and wifi.failure == "no-hotspot":
            return _FAILURES["no-hotspot"]
        if wifi.mode == "changing":
            return _CHANGING
        # The hotspot has its address some seconds before it is known to be open.
        needs_wifi = why or is_hotspot_host(urlsplit(devices.address or "").hostname)
        if needs_wifi and wifi.hotspot and wifi.mode in ("searching", "connecting"):
            return _ON_ITS_WAY
        if why and wifi.mode == "off":
            return _RADIO_IS_OFF
    return UNREACHABLE[why] if why else None


def wifi_code(devices: DeviceStatus) -> str | None:
    """The content of the QR code for the Wi-Fi that a phone must join. A closed hotspot has none."""
    wifi = devices.wifi
    if wifi and wifi.mode == "hotspot":
        return wifi.hotspot
    return None if wifi and devices.hotspot == wifi.hotspot else devices.hotspot


def failure_words(wifi: WifiSeen) -> Phrase | None:
    return replace(_FAILURES[wifi.failure], values=(("name", wifi.tried),)) if wifi.failure else None


def _check(name: str, password: str) -> None:
    if re.search(r"[\x00-\x1f\x7f]", name + password):
        raise Refused(say("The name or the password holds an invisible character. Type it again."))
    if not 0 < len(name.encode()) <= LONGEST_NAME:
        raise Refused(say("A Wi-Fi's name has 1 to 32 characters"))
    is_raw_key = re.fullmatch("[0-9a-fA-F]{64}", password)
    if password and len(password.encode()) not in PASSWORD_LENGTHS and not is_raw_key:
        raise Refused(say("A Wi-Fi's password has 8 to 63 characters, or none"))
