"""`espalier demo`: the whole road on generated photos, ending with a small fleet that updates itself."""

import os
import tempfile
import time
import urllib.error
from collections.abc import Iterator
from contextlib import ExitStack, chdir, contextmanager, suppress
from pathlib import Path
from typing import Any
from unittest.mock import patch

from espalier.console import console
from espalier.data.synthetic import make_scene, write_scenes
from espalier.drawing import draw
from espalier.registry.fleet_link import roll_out
from espalier.registry.registry import Registry
from espalier.registry.settings import FleetSettings
from espalier_edge.bundle import Bundle
from espalier_edge.errors import InputError
from espalier_edge.files import write_secret
from espalier_edge.photos import decode, encode
from espalier_edge.predictor import Prediction
from espalier_edge.profiles import LOCAL
from espalier_fleet.client import TOKEN_VARIABLE, Fleet
from espalier_fleet.controller import operator_token
from espalier_pipelines.graph import OUTPUTS
from espalier_pipelines.launching import fetch, launched
from espalier_pipelines.project import Project
from espalier_pipelines.running import run

_PHOTOS, _DEVICES = 240, 3
_SOURCE = "data/synthetic"
_SECONDS_TO_ROLL_OUT = 120


def demo(project: Project, budget_seconds: float) -> dict[str, Any]:
    if project.exists() and project.settings().data.source != _SOURCE:
        raise InputError(f"{project.folder} is a project with other data. Give the demo a folder of its own.")
    console.print(f"Generating {_PHOTOS} synthetic photos of a feed tray in {project.folder}")
    write_scenes(project.folder / _SOURCE, _PHOTOS, seed=0)
    summary = run(project, {"data.source": _SOURCE}, budget_seconds)
    with chdir(project.folder):
        registry = Registry(project.settings().registry)

    unseen = make_scene(seed=1, number=0)
    photo = encode(unseen.pixels)
    with _small_fleet() as (url, devices):
        plan = FleetSettings(url=url, waves=[0.3, 1], soak_seconds=1, min_frames=10)
        roll_out(registry, registry.index().numbered(summary["version"]), LOCAL, plan)
        standing = _follow(Fleet(url), devices, photo)
        reply = Prediction.model_validate(fetch(f"{devices[-1]}/v1/detect", photo))
    picture = project.folder / OUTPUTS / "demo.jpg"
    draw(decode(photo), reply.detections, Bundle.open(Path(summary["bundle"])).manifest.classes).save(picture)
    truth = {label: unseen.labels.count(label) for label in reply.counts}
    return summary | {"served_counts": reply.counts, "true_counts": truth, "picture": str(picture), "fleet": standing}


@contextmanager
def _small_fleet() -> Iterator[tuple[str, list[str]]]:
    """The controller's address, and each device's."""
    console.print(f"Starting a controller and {_DEVICES} devices")
    with tempfile.TemporaryDirectory() as scratch, ExitStack() as stack:
        folder = Path(scratch)
        serving = ("fleet", "serve", "--folder", folder, "--poll-seconds", 0.3)
        url = stack.enter_context(launched("espalier_pipelines", *serving, cwd=folder)).url
        stack.enter_context(patch.dict(os.environ, {TOKEN_VARIABLE: operator_token(folder)}))
        devices = []
        for name in (f"tray-{number + 1}" for number in range(_DEVICES)):
            write_secret(folder / name, Fleet(url).enrol(name, {}).model_dump_json().encode())
            devices.append(
                stack.enter_context(launched("espalier_edge", "agent", folder / name, "--state", folder / "state")).url
            )
        yield url, devices


def _follow(fleet: Fleet, devices: list[str], photo: bytes) -> dict[str, str]:
    """Keep the devices busy, and tell the controller's decisions, until the rollout ends."""
    told, deadline = len(fleet.audit(100)), time.monotonic() + _SECONDS_TO_ROLL_OUT
    while True:
        status, decisions = fleet.status(), fleet.audit(100)
        for decision in decisions[told:]:
            console.print(f"  {decision['detail']}")
        told, state = len(decisions), status["rollouts"][-1]["state"]
        if state == "done":
            return {device["name"]: device["label"] for device in status["devices"]}
        if state == "rolled_back" or time.monotonic() > deadline:
            raise SystemExit("The rollout did not finish; the cause is above.")
        for device in devices:
            with suppress(urllib.error.HTTPError):  # it has no model yet
                fetch(f"{device}/v1/detect", photo)
        time.sleep(0.05)
