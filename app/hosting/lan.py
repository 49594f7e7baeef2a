"""Serving a classroom over the local network."""

import socket
from ipaddress import IPv4Address

from ressdenet import InputError


def room_addresses() -> list[str]:
    """This computer's, the likeliest first: homes and schools use 192.168 and 10, and containers 172."""
    import psutil  # not at the top: a Space does without it

    running = {name for name, state in psutil.net_if_stats().items() if state.isup}
    found = [
        IPv4Address(entry.address)
        for name, entries in psutil.net_if_addrs().items()
        for entry in entries
        if name in running and entry.family == socket.AF_INET
    ]
    usable = [str(address) for address in found if not (address.is_loopback or address.is_link_local)]
    if not usable:
        raise InputError("This computer is on no network: join the room's Wi-Fi, or start a hotspot.")
    return sorted(usable, key=lambda address: (not address.startswith("192.168."), not address.startswith("10.")))
