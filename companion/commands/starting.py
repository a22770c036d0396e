"""The options and start-up steps that `bluff play` and `bluff simulate` share."""

import contextlib
import logging
import sys
import threading
import webbrowser
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, TextIO
from urllib.parse import urlsplit

import click

from companion.commands.errors import BadInput
from companion.runtime.devices import Devices, for_this_computer
from companion.settings import PageSettings, Settings, SettingsProblem, load_settings
from companion.settings.keys import KEYS, BadValue, quote
from companion.status.faults import Fault, mistake_in
from companion.status.network import MOBILE_DATA_ADVICE, UNREACHABLE, PageServed, is_hotspot_host
from companion.store.folders import AlreadyRunning

if TYPE_CHECKING:
    from companion.runtime.referee import Referee

state_option = click.option(
    "--state",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="The folder for all that it stores.",
)
settings_option = click.option(
    "--settings", "settings_file", type=click.Path(path_type=Path), metavar="FILE", help="A settings file."
)


def _camera_named(_: click.Context, __: click.Parameter, source: str | None) -> dict[str, Any]:
    """The values under [camera] that `--camera` stands for."""
    if source is None:
        return {}
    if source.lower() in ("browser", "pi", "usb", "none"):
        return {"kind": source.lower()}
    for kind, key in (("usb", "device"), ("stream", "address")):
        with contextlib.suppress(BadValue):
            return {"kind": kind, key: KEYS[f"camera.{key}"](source)}
    choices = "browser, pi, none, a webcam's number or device, or an address that begins with http:// or rtsp://"
    raise BadInput(f"--camera: {quote(source)} names no camera that can be used; give {choices}")


camera_option = click.option(
    "--camera",
    metavar="SOURCE",
    callback=_camera_named,
    help="browser, pi, none, a webcam's number or device, or a stream's address.",
)
no_browser_option = click.option("--no-browser", is_flag=True, help="Only print the page's address.")
port_option = click.option("--port", type=click.IntRange(0, 65535), help="By default 8080, or else any free one.")


def table_settings(file: Path | None, camera: Mapping[str, Any]) -> tuple[Settings, tuple[SettingsProblem, ...]]:
    """The settings for a real table on this computer. `camera` is what `camera_option` gives."""
    settings, problems = load_settings(file)
    return for_this_computer(replace(settings, camera=replace(settings.camera, **camera))), problems


def with_free_port(page: PageSettings, port: int | None) -> PageSettings:
    """With the port that was asked for or, if none was, with the usual one or else any that is free."""
    from companion.web.network import free_port

    try:
        return replace(page, port=free_port(page.host, (page.port, 0) if port is None else (port,)))
    except OSError as error:
        where = f"port {page.port if port is None else port} of {page.host}"
        raise BadInput(f"{where} cannot be used ({error.strerror}); choose another with --port") from None


def open_in_browser(address: str) -> None:
    """In a thread, since a text browser would not return."""
    threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()


def start(settings: Settings, problems: Sequence[SettingsProblem], devices: Devices, folder: Path) -> "Referee":
    """Make the referee for the games in `folder`, and tell it of the mistakes in the settings."""
    from companion.runtime.referee import Referee

    logging.basicConfig(format="bluff: %(message)s", stream=sys.stderr)
    try:
        referee = Referee(settings, devices, folder)
    except AlreadyRunning:
        raise BadInput(
            f"{folder}: another referee is using it; end that one with Ctrl-C or, on a Pi, sudo systemctl stop bluff"
        ) from None
    for problem in reversed(problems):  # the screen shows only the last one posted, which should be the first
        referee.post(Fault("settings", mistake_in(problem.key, f"{problem.cause}; {problem.remedy} ({problem.file})")))
    return referee


def print_invitation(page: PageServed, out: TextIO) -> None:
    """Prints the addresses that may be passed round the table."""
    print_code("Phones join at", page.address, page, out)
    print("A TV watches at", page.tv_address, file=out, flush=True)
    if page.camera_address:
        print_code("A phone becomes the camera at", page.camera_address, page, out)
    print_network_advice(page, out)


def print_code(words: str, address: str, page: PageServed, out: TextIO) -> None:
    """Prints an address, with its QR code if `out` is a terminal."""
    import segno

    if out.isatty() and not page.unreachable:
        segno.make_qr(address).terminal(out, border=2, compact=True)
    print(words, address, file=out, flush=True)


def print_network_advice(page: PageServed, out: TextIO) -> None:
    if is_hotspot_host(urlsplit(page.address).hostname):
        print(MOBILE_DATA_ADVICE, file=out, flush=True)
    if page.unreachable:
        print(f"bluff: no phone can reach that. {UNREACHABLE[page.unreachable]}", file=sys.stderr, flush=True)
