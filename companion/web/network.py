"""The address and port at which phones can reach this computer. Nothing here sends a packet."""

import re
import socket
from collections.abc import Sequence

# Interfaces as Linux, macOS and Windows name them.
_WIFI = re.compile(r"wl|wi-?fi|wireless", re.IGNORECASE)
_ETHERNET = re.compile(r"e", re.IGNORECASE)
_LOOPBACK = re.compile(r"lo\d*$|loopback", re.IGNORECASE)


def own_address() -> str | None:
    """The IPv4 address of a running interface: Wi-Fi first, then Ethernet, then any other but loopback."""
    import psutil  # here, so that the first screen does not wait for it

    try:
        addresses, states = psutil.net_if_addrs(), psutil.net_if_stats()
    except OSError:
        return None
    running = [name for name in addresses if name in states and states[name].isup and not _LOOPBACK.match(name)]
    running.sort(key=lambda name: (not _WIFI.match(name), not _ETHERNET.match(name)))
    ipv4 = (entry.address for name in running for entry in addresses[name] if entry.family == socket.AF_INET)
    return next((address for address in ipv4 if not address.startswith("127.")), None)


def free_port(host: str, ports: Sequence[int]) -> int:
    """The first of `ports` that `host` can listen on; 0 stands for any. Raises OSError if none is free."""
    try:
        with socket.create_server((host, ports[0])) as probe:
            return int(probe.getsockname()[1])
    except OSError:
        if len(ports) == 1:
            raise
        return free_port(host, ports[1:])
