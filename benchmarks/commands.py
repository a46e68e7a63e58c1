"""Times each command that ends by itself, start included, on a tenth of a labelled source and on all of it.

    python benchmarks/commands.py DATA WORK

Each size has its own project, fleet and empty caches in WORK. Training is cut to a few steps, so that a time is of all
that lies around it. The fleet has a device for every ten photos, and those photos are the doubtful frames' source.
"""

import argparse
import os
import shlex
import shutil
import subprocess
import sys
import time
from pathlib import Path

import onnx
import torch

from espalier.models.checkpoint import Checkpoint
from espalier.models.detector import Decoded
from espalier.models.export import traced
from espalier_edge.bundle import Bundle
from espalier_edge.doubts.keeping import Doubts
from espalier_edge.hardware import processor_name, usable_cores
from espalier_edge.photos import PHOTO_SUFFIXES, decode
from espalier_edge.predictor import Predictor
from espalier_fleet.client import TOKEN_VARIABLE, Fleet
from espalier_fleet.controller import operator_token
from espalier_pipelines.launching import launched

MODULES = {"espalier": "espalier_pipelines", "espalier-edge": "espalier_edge"}
BUNDLE = "outputs/winner/bundle"
# Just enough to find something, or no model could be released.
SETTINGS = (
    "-S recipes=[espalier] -S 'variants.espalier.detector={width: 24, depth: 1}' -S model.size=128 "
    "-S train.steps=100 -S train.batch=8 -S gate.min_map50=0.001"
)

WITHOUT_INPUT = {
    "--help": "espalier --help",
    "models": "espalier models",
    "cluster compile": "espalier cluster compile",
    "demo --budget 10s": "espalier demo --project demo --budget 10s",
}
ON_DATA = {
    "init": f"espalier init . --data ../data {SETTINGS}",
    "run": "espalier run",
    "run, nothing changed": "espalier run",
    "report": "espalier report",
    "check": "espalier check ../data",
    "check, nothing changed": "espalier check ../data",
    "convert": "espalier convert ../data ../converted",
    "restore": f"espalier restore {BUNDLE} ../restored",
    "predict": f"espalier predict {BUNDLE} ../data",
    "evaluate": f"espalier evaluate {BUNDLE} ../data",
    "espalier-edge watch --once": f"espalier-edge watch {BUNDLE} ../camera --once --state ../state",
    "espalier-edge measure": "espalier-edge measure outputs/candidates ../profile.json",
}
ON_MODELS = {
    "espalier-edge export-doubts": "espalier-edge export-doubts ../doubts ../batch",
    "registry import": "espalier registry import ../today.onnx",
    **{f"registry {name}": f"espalier registry {name}" for name in ("list", "show", "history")},
    "registry promote": "espalier registry promote 2",
    "registry rollback": "espalier registry rollback",
}
ON_FLEET = {
    "fleet enroll": "espalier fleet enroll line",
    "fleet set": "espalier fleet set line --group belts",
    **{f"fleet {name}": f"espalier fleet {name}" for name in ("rollout", "status", "pause", "resume", "abort")},
    **{f"fleet {name}": f"espalier fleet {name}" for name in ("rollback", "audit", "rotate-keys")},
    "fleet revoke": "espalier fleet revoke line",
}
# These replace the project's outputs, so they come last.
ON_RECIPES = {
    "compare": "espalier compare --recipe yolo11n -S train.steps=2 -S model.size=64 -S runtimes=[]",
    "ablate": "espalier ablate gc",
    "gc": "espalier gc --days 0",
}


def seconds_of(commands: dict[str, str], folder: Path) -> dict[str, float]:
    seconds = {}
    for name, line in commands.items():
        program, *arguments = shlex.split(line)
        command, started = [sys.executable, "-m", MODULES[program], *arguments], time.perf_counter()
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
        seconds[name] = time.perf_counter() - started
        if done.returncode:
            raise SystemExit(f"`{line}` failed in {folder}:\n{done.stderr}")
        print(f"{name}: {seconds[name]:.1f} s", file=sys.stderr)
    return seconds


def photos_in(folder: Path) -> list[Path]:
    return sorted(path for path in folder.rglob("*") if path.suffix.lower() in PHOTO_SUFFIXES)


def write_inputs(source: Path, small: Path, large: Path) -> None:
    """As YOLO, where leaving a photo out means leaving out one label file."""
    seconds_of({"preparing": shlex.join(["espalier", "convert", str(source), str(large), "--to", "yolo"])}, Path())
    left_out = {photo.stem for number, photo in enumerate(photos_in(large)) if number % 10}
    shutil.copytree(large, small, ignore=lambda _, names: [name for name in names if Path(name).stem in left_out])


def write_as_ultralytics(winner: Path, file: Path) -> None:
    """The winner, with the output and the names that ultralytics gives its exports."""
    manifest = Bundle.open(winner / "bundle").manifest
    shape = manifest.framing.width, manifest.framing.height

    class Joined(torch.nn.Module):
        def __init__(self) -> None:
            super().__init__()
            self.decoded = Decoded(Checkpoint.load(winner / "checkpoint").detector, *shape)

        def forward(self, images: torch.Tensor) -> torch.Tensor:
            boxes, scores = self.decoded(images)
            return torch.cat([(boxes[:, :2] + boxes[:, 2:]) / 2, boxes[:, 2:] - boxes[:, :2], scores], 1)

    model = onnx.load_from_string(traced(Joined().eval(), *shape, ["output0"]))
    onnx.helper.set_model_props(model, {"names": str(dict(enumerate(manifest.classes)))})
    onnx.save(model, file)


def timed_on(folder: Path) -> dict[str, float]:
    project, photos = folder / "project", photos_in(folder / "data")
    os.environ["XDG_CACHE_HOME"] = str(folder / "cache")
    project.mkdir()
    (folder / "camera").mkdir()
    for photo in photos:
        (folder / "camera" / photo.name).hardlink_to(photo)
    seconds = seconds_of(ON_DATA, project)

    predictor = Predictor(Bundle.open(project / BUNDLE))
    for frame in map(Path.read_bytes, photos[::10]):
        # One that has just kept a frame would wait before it keeps the next.
        Doubts(folder / "doubts", megabytes=500).consider(frame, decode(frame), predictor)
    write_as_ultralytics(project / "outputs/winner", folder / "today.onnx")
    seconds |= seconds_of(ON_MODELS, project)

    with launched("espalier_pipelines", "fleet", "serve", "--folder", folder / "fleet", cwd=folder) as controller:
        os.environ.update({TOKEN_VARIABLE: operator_token(folder / "fleet"), "ESPALIER_FLEET_URL": controller.url})
        for number in range(len(photos) // 10):
            Fleet(controller.url).enrol(f"device-{number}", {})
        seconds |= seconds_of(ON_FLEET, project)
    return seconds | seconds_of(ON_RECIPES, project)


def shown(name: str) -> str:
    command, comma, remark = name.partition(",")
    return f"`{command}`{comma}{remark}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    options = parser.parse_args()
    work = options.work.resolve() / "commands"
    shutil.rmtree(work, ignore_errors=True)
    work.mkdir(parents=True)
    os.environ["XDG_CACHE_HOME"] = str(work / "cache")
    folders = [work / "small", work / "large"]
    write_inputs(options.data, *(folder / "data" for folder in folders))

    small, large = map(timed_on, folders)
    alone = seconds_of(WITHOUT_INPUT, work)
    sizes = " | ".join(f"{len(photos_in(folder / 'data')):,} photos, s" for folder in folders)
    print(f"{processor_name()}, {usable_cores()} cores\n\n| Command | {sizes} |\n|---|---|---|")
    for name in small:
        print(f"| {shown(name)} | {small[name]:.1f} | {large[name]:.1f} |")
    for name, seconds in alone.items():
        print(f"| {shown(name)} | {seconds:.1f} | |")


if __name__ == "__main__":
    main()
