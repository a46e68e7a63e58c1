"""Starts one of our servers as a process of its own, on a free port."""

import json
import subprocess
import sys
import threading
import urllib.request
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

_ANNOUNCEMENT = "Listening on "


class Launched(NamedTuple):
    url: str
    process: subprocess.Popen[str]
    log: list[str]


@contextmanager
def launched(module: str, *arguments: object, **options: Any) -> Iterator[Launched]:
    """Runs `python -m module`, and yields once it listens."""
    port = [] if "--port" in arguments else ["--port", "0"]
    command = [sys.executable, "-m", module, *map(str, arguments), *port]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, **options) as process:
        try:
            assert process.stderr
            log = []
            for line in process.stderr:
                log.append(line)
                if line.startswith(_ANNOUNCEMENT):
                    break
            else:
                raise SystemExit(f"The server did not start:\n{''.join(log)}")
            reader = threading.Thread(target=log.extend, args=(process.stderr,), daemon=True)
            reader.start()
            yield Launched(line.removeprefix(_ANNOUNCEMENT).strip(), process, log)
        finally:
            process.terminate()


def fetch(url: str, body: bytes | None = None) -> Any:
    # A proxy from the environment could not reach this machine's loopback.
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(url, body, timeout=30) as reply:
        return json.load(reply)
