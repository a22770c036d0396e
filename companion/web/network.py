"""Where phones can reach this computer. Nothing here sends a packet."""

import contextlib
import socket
import struct
import sys
from collections.abc import Sequence

_GET_ADDRESS, _GET_FLAGS, _RUNNING = 0x8915, 0x8913, 0x40  # Linux's SIOCGIFADDR, SIOCGIFFLAGS and IFF_RUNNING
_PREFERRED = ("wl", "e")  # Wi-Fi, then Ethernet, then bridges and tunnels


def own_address() -> str | None:
    if sys.platform != "linux":
        with contextlib.suppress(OSError):
            found = socket.gethostbyname_ex(socket.gethostname())[2]
            return next((address for address in found if not address.startswith("127.")), None)
        return None
    names = [name for _, name in socket.if_nameindex() if name != "lo"]
    names.sort(key=lambda name: [not name.startswith(kind) for kind in _PREFERRED])
    return next(filter(None, map(_address_of, names)), None)


def _address_of(interface: str) -> str | None:
    import fcntl

    request = struct.pack("256s", interface.encode()[:15])
    with contextlib.suppress(OSError), socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
        if struct.unpack_from("H", fcntl.ioctl(probe, _GET_FLAGS, request), 16)[0] & _RUNNING:
            return socket.inet_ntoa(fcntl.ioctl(probe, _GET_ADDRESS, request)[20:24])
    return None


def free_port(host: str, wishes: Sequence[int]) -> int:
    """The first that can be had; 0 stands for any. Raises OSError for the last."""
    try:
        with socket.create_server((host, wishes[0])) as probe:
            return int(probe.getsockname()[1])
    except OSError:
        if len(wishes) == 1:
            raise
        return free_port(host, wishes[1:])
