"""The checks that open no device, and so work while the service runs."""

import os
import subprocess
import sys
from collections.abc import Iterator, Sequence
from importlib.util import find_spec
from pathlib import Path

from companion.doctor.finding import Finding, Result, fault, fine, unchecked
from companion.settings import Settings, SettingsProblem
from companion.settings.keys import KEYS
from companion.store import room
from companion.store.history import History, HistoryError
from companion.web.network import host_for_phones
from hardware.wifi import Wifi, WifiError

DEVICES, SENSORS, APT_PACKAGES = Path("/dev"), Path("/sys/class/hwmon"), "/usr/lib/"
UNDERVOLTAGE_NOW, UNDERVOLTAGE_SINCE_BOOT = 1, 1 << 16


def check_settings(problems: Sequence[SettingsProblem]) -> Iterator[Finding]:
    for problem in problems:
        yield Finding(Result.FAULT, str(problem), f"{problem.key if problem.key in KEYS else 'a line'} is wrong")
    if not problems:
        yield fine("no mistakes")


def check_numpy() -> Iterator[Finding]:
    """Finds a NumPy from pip that hides apt's. apt's picamera2 is built against apt's, and fails with the other."""
    origins = {name: (spec := find_spec(name)) and spec.origin for name in ("numpy", "picamera2", "cv2")}
    if not (origins["numpy"] and origins["cv2"]):
        yield fault("NumPy or OpenCV is missing", "run the installer again: sudo systemd/install")
    elif (origins["picamera2"] or "").startswith(APT_PACKAGES) and not origins["numpy"].startswith(APT_PACKAGES):
        remedy = "remove it: pip uninstall numpy opencv-python opencv-python-headless"
        yield fault(f"pip's NumPy in {Path(origins['numpy']).parent} hides the one that picamera2 needs", remedy)
    else:
        yield fine("no clash with picamera2")


def check_groups(settings: Settings) -> Iterator[Finding]:
    wanted = ["video"] * (settings.camera.kind in ("pi", "usb")) + ["gpio", settings.display.bus] * bool(
        settings.has_console
    )
    if not wanted or sys.platform != "linux":
        yield fine("none is needed")
        return
    import grp  # here, since Windows has no such module

    existing = {group.gr_name: group.gr_gid for group in grp.getgrall()}
    needed = [name for name in wanted if name in existing]
    missing = [name for name in needed if existing[name] not in (*os.getgroups(), os.getgid())]
    if os.geteuid() == 0:
        yield fine("root needs none")
    elif missing:
        yield fault(
            f"you are not in {', '.join(missing)}", f"sudo usermod -aG {','.join(missing)} $USER, then log in again"
        )
    else:
        yield fine(f"in {', '.join(needed) or 'all that exist'}")


def check_bus(settings: Settings) -> Iterator[Finding]:
    bus = settings.display.bus
    if (DEVICES / ("i2c-1" if bus == "i2c" else "spidev0.0")).exists():
        yield fine(f"{bus.upper()} is on")
    else:
        yield fault(f"{bus.upper()} is off", f"on a Pi: sudo raspi-config nonint do_{bus} 0, then reboot")


def check_power() -> Iterator[Finding]:
    flags = _throttling()
    if flags is None:
        yield unchecked("this computer has no Raspberry Pi voltage sensor")
    elif flags & (UNDERVOLTAGE_NOW | UNDERVOLTAGE_SINCE_BOOT):
        when = "is" if flags & UNDERVOLTAGE_NOW else "has been"
        yield fault(f"the voltage {when} too low", "use the official power supply, and a short cable")
    else:
        yield fine("no undervoltage")


def _throttling() -> int | None:
    try:
        answer = subprocess.run(["vcgencmd", "get_throttled"], capture_output=True, text=True, timeout=5, check=True)
        return int(answer.stdout.partition("=")[2], 16)
    except (OSError, ValueError, subprocess.SubprocessError):
        alarms = [sensor / "in0_lcrit_alarm" for sensor in SENSORS.glob("*")]
        return next((int(alarm.read_text()) for alarm in alarms if os.access(alarm, os.R_OK)), None)


def check_network(settings: Settings, wifi: Wifi | None) -> Iterator[Finding]:
    if not settings.page.enabled:
        yield fine("the page is switched off")
        return
    host, why_not = host_for_phones(settings.page.host)
    if why_not:
        yield unchecked("the page is for this computer only" if why_not == "local-only" else "it is on no network")
    else:
        yield Finding(Result.OK, f"phones find the page on {host}", "it has an address for phones")
    try:
        if wifi and wifi.is_off():
            yield fault("Wi-Fi is off, as on a Pi with no country", "give yours: sudo systemd/install --country DE")
    except WifiError as error:
        yield unchecked(f"NetworkManager did not answer ({error})")


def check_log(folder: Path) -> Iterator[Finding]:
    errors: list[HistoryError] = []
    try:
        yield fine(f"games stored: {History(folder, warn=errors.append).check()}")
    except HistoryError as error:
        errors.append(error)
    yield from (Finding(Result.FAULT, str(error)) for error in errors)
    nearest = next(path for path in (folder.absolute(), *folder.absolute().parents) if path.exists())
    if hasattr(os, "statvfs") and os.statvfs(nearest).f_flag & os.ST_RDONLY:
        yield fault("the disk is read-only", "turn off the overlay in raspi-config, or replace a worn card")
    elif room.free_bytes(nearest) < room.SPARE_BYTES:
        yield fault("the disk is full", "make room on the host's Games tab, or delete other files")
    for aside in sorted(folder.glob("damaged-*.sqlite3")):
        yield fault(
            f"a damaged log was set aside as {aside}", "move it elsewhere; if it happens again, replace the card"
        )
