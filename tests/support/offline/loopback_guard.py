"""Refuses any use of the network beyond loopback, and notes it where the running test will look."""

import ipaddress
import os
import sys
from pathlib import Path

REPORT_VARIABLE = "GLEANERY_TEST_NETWORK_REPORT"


class NetworkForbidden(RuntimeError):
    """Not an OSError, which a client would take for an outage and retry."""


def install():
    sys.addaudithook(_audit)


def _audit(event, args):
    if event in ("socket.connect", "socket.sendto", "socket.sendmsg"):
        host = args[1][0] if isinstance(args[1], tuple) else None
    elif event in ("socket.getaddrinfo", "socket.gethostbyname", "socket.gethostbyaddr"):
        host = args[0]
    else:
        return
    report = os.environ.get(REPORT_VARIABLE)
    if report and not _is_loopback(host):
        with Path(report).open("a") as file:
            file.write(f"{event} {host}\n")
        raise NetworkForbidden(f"tests stay on loopback: {event} {host}")


def _is_loopback(host):
    host = host.decode() if isinstance(host, bytes) else host
    try:
        return host in (None, "localhost") or ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False
