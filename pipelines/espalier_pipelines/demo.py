"""`espalier demo`: the whole road on generated photos, ending with a served model."""

import json
import socket
import subprocess
import sys
import time
import urllib.error
import urllib.request
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from espalier.console import console
from espalier.data.synthetic import make_scene, write_scenes
from espalier_edge.bundle import Bundle
from espalier_edge.drawing import draw
from espalier_edge.errors import InputError
from espalier_edge.photos import decode, encode
from espalier_edge.predictor import Prediction
from espalier_pipelines.graph import OUTPUTS
from espalier_pipelines.project import Project
from espalier_pipelines.running import run

_PHOTOS = 240
_SOURCE = "data/synthetic"
_SECONDS_TO_START = 60


def demo(project: Project, budget_seconds: float) -> dict[str, Any]:
    if project.exists() and project.settings().data.source != _SOURCE:
        raise InputError(f"{project.folder} is a project with other data. Give the demo a folder of its own.")
    console.print(f"Generating {_PHOTOS} synthetic photos of a feed tray in {project.folder}")
    write_scenes(project.folder / _SOURCE, _PHOTOS, seed=0)
    summary = run(project, {"data.source": _SOURCE, "model.size": 256}, budget_seconds)

    unseen = make_scene(seed=1, number=0)
    photo = encode(unseen.pixels)
    with serving(Path(summary["bundle"])) as url:
        console.print(f"Sending a new photo to {url}/v1/detect")
        reply = Prediction.model_validate(fetch(f"{url}/v1/detect", photo))
    picture = project.folder / OUTPUTS / "demo.jpg"
    draw(decode(photo), reply.detections, Bundle.open(Path(summary["bundle"])).manifest.classes).save(picture)
    truth = {label: unseen.labels.count(label) for label in reply.counts}
    return summary | {"served_counts": reply.counts, "true_counts": truth, "picture": str(picture)}


@contextmanager
def serving(bundle: Path) -> Iterator[str]:
    """Run `espalier-edge serve` on a free loopback port, and yield its address once it is ready."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    url = f"http://127.0.0.1:{port}"
    command = [sys.executable, "-m", "espalier_edge", "serve", str(bundle), "--port", str(port)]
    with subprocess.Popen(command) as server:
        try:
            deadline = time.monotonic() + _SECONDS_TO_START
            while not _is_ready(url):
                if server.poll() is not None or time.monotonic() > deadline:
                    raise SystemExit("The server did not start; the cause is above.")
                time.sleep(0.05)
            yield url
        finally:
            server.terminate()


def fetch(url: str, body: bytes | None = None) -> Any:
    # A proxy from the environment could not reach this machine's loopback.
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(url, body, timeout=30) as reply:
        return json.load(reply)


def _is_ready(url: str) -> bool:
    try:
        return bool(fetch(f"{url}/health/ready")["ready"])
    except urllib.error.URLError:
        return False
