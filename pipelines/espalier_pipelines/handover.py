"""Asks the stage server to run a stage. Every stage starts here, so this imports next to nothing."""

import json
import os
import signal
import socket
from pathlib import Path

SOCKET_VARIABLE = "ESPALIER_STAGE_SOCKET"


def handed_over(name: str = "", slot: str = "") -> int | None:
    """The stage's exit status, or None if there is no server."""
    with socket.socket(socket.AF_UNIX) as connection:
        try:
            connection.connect(os.environ[SOCKET_VARIABLE])
        except KeyError, OSError:
            return None
        signal.signal(signal.SIGINT, signal.SIG_IGN)  # the fork gets it too, and DVC must wait until that has ended
        request = {"name": name, "slot": slot, "folder": str(Path.cwd()), "environment": dict(os.environ)}
        connection.sendall(json.dumps(request).encode() + b"\n")
        return int(connection.recv(16) or 1)
