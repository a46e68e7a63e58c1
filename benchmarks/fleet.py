"""One controller under simulated devices that poll every 30 s, each time on a new connection, during a rollout.

python benchmarks/fleet.py BUNDLE [DEVICES] [SECONDS]
"""

import asyncio
import json
import os
import sys
import tempfile
import time
from pathlib import Path
from urllib.parse import urlsplit

import numpy as np

from espalier_edge.agent.protocol import Report
from espalier_edge.bundle import Bundle
from espalier_fleet.client import TOKEN_VARIABLE, Fleet
from espalier_fleet.controller import operator_token
from espalier_fleet.plan import Expected, Plan
from espalier_pipelines.launching import launched

BUNDLE = Bundle.open(Path(sys.argv[1]))
DEVICES, SECONDS = (int(text) for text in [*sys.argv[2:], *["5000", "180"][len(sys.argv) - 2 :]])
POLL_SECONDS = 30


async def device(port: int, token: str, first_poll: float, end: float, milliseconds: list[float]) -> None:
    """A poll is timed from when it was due, so a stalled controller cannot hide its queue."""
    report = Report(frames=1000, median_ms=3)
    for due in np.arange(first_poll, end, POLL_SECONDS):
        await asyncio.sleep(due - time.monotonic())
        reader, writer = await asyncio.open_connection("127.0.0.1", port)
        body = report.model_dump_json()
        head = f"POST /v1/poll HTTP/1.1\r\nHost: fleet\r\nAuthorization: Bearer {token}\r\nConnection: close"
        writer.write(f"{head}\r\nContent-Length: {len(body)}\r\n\r\n{body}".encode())
        report.bundle = json.loads((await reader.read()).partition(b"\r\n\r\n")[2])["bundle"] or report.bundle
        milliseconds.append(1000 * (time.monotonic() - due))
        writer.close()


async def poll_all(port: int, tokens: list[str]) -> list[float]:
    start, milliseconds = time.monotonic() + 1, []
    firsts = start + np.random.default_rng(0).uniform(0, POLL_SECONDS, len(tokens))
    async with asyncio.TaskGroup() as tasks:
        for token, first in zip(tokens, firsts, strict=True):
            tasks.create_task(device(port, token, first, start + SECONDS, milliseconds))
    return milliseconds


with (
    tempfile.TemporaryDirectory() as folder,
    launched("espalier_pipelines", "fleet", "serve", "--folder", folder, cwd=folder) as server,
):
    os.environ[TOKEN_VARIABLE] = operator_token(Path(folder))
    fleet = Fleet(server.url)
    tokens = [fleet.enrol(f"device-{number}", {}).token for number in range(DEVICES)]
    fleet.roll_out(BUNDLE, "", "default", Plan(waves=[0.02, 1], soak_seconds=0), Expected())
    times = asyncio.run(poll_all(urlsplit(server.url).port, tokens))
    print(f"{len(times):,} polls: median {np.median(times):.1f} ms, p99 {np.quantile(times, 0.99):.1f} ms")
    print({key: fleet.status()["rollouts"][0][key] for key in ("state", "wave", "running_it", "devices")})
