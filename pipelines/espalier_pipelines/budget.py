"""Turns a time budget into a step count, from a stored timing, so that the same command gives the same model."""

import json
import re
import shutil
import subprocess
import time
from pathlib import Path
from typing import TypedDict

from espalier.console import console
from espalier.models.designs import Design
from espalier.recipes import recipe_named
from espalier.stages.outcome import failure_in
from espalier_edge.errors import InputError
from espalier_edge.files import read_versioned, write_json
from espalier_edge.hardware import processor_name, usable_cores
from espalier_pipelines.dvc_driver import dvc
from espalier_pipelines.graph import location
from espalier_pipelines.settings import Settings

FORMAT = 1
TIMINGS_FILE = Path("timings.json")

_UNIT_SECONDS = {"h": 3600, "m": 60, "s": 1}
_PART = r"(\d+(?:\.\d+)?)\s*(h(?:ours?|rs?)?|m(?:in(?:ute)?s?)?|s(?:ec(?:ond)?s?)?)\s*"
_VALIDATION_SHARE = 0.08
_SECONDS_AFTER_TRAINING = 25
_LEAST_SHARE_FOR_TRAINING = 1 / 3


class Timing(TypedDict):
    step_seconds: float
    data_seconds: float


def parse_duration(text: str) -> float:
    parts = re.findall(_PART, text.lower()) if re.fullmatch(rf"\s*({_PART})+", text.lower()) else []
    seconds = sum(float(amount) * _UNIT_SECONDS[unit[0]] for amount, unit in parts)
    if not seconds:
        raise InputError(f"--budget {text} is not a length of time. Write it with units: 90s, 15m or 1h30m.")
    return seconds


def steps_within(budget_seconds: float, work: list[tuple[Timing, float]]) -> int:
    """Every recipe's first training gets the same number of steps, so that they compare fairly."""
    overhead = max(timing["data_seconds"] for timing, _ in work) + _SECONDS_AFTER_TRAINING * len(work)
    training = max(budget_seconds - overhead, budget_seconds * _LEAST_SHARE_FOR_TRAINING)
    each_step = sum(timing["step_seconds"] * multiple for timing, multiple in work)
    return max(1, int(training / (1 + _VALIDATION_SHARE) / each_step))


def timed_work(settings: Settings) -> list[tuple[Timing, float]]:
    """Each phase's timing and length in the project that is the working directory, measured if none is stored."""
    stored = read_versioned(TIMINGS_FILE, FORMAT)["timings"] if TIMINGS_FILE.exists() else {}
    work = [
        (_key(design, settings), slot, design, multiple)
        for slot in settings.recipes
        for design, multiple in recipe_named(slot, settings.variants).work(settings.compress)
    ]
    if untimed := {key: (slot, design) for key, slot, design, _ in work if key not in stored}:
        started = time.perf_counter()
        dvc(Path(), "repro", "augment", "plan")
        console.print("Timing a training step on this machine, once")
        measured = {key: _step_seconds(slot, design, settings) for key, (slot, design) in untimed.items()}
        data_seconds = round(time.perf_counter() - started, 1)
        for key, seconds in measured.items():
            stored[key] = Timing(step_seconds=round(seconds, 5), data_seconds=data_seconds)
        write_json(TIMINGS_FILE, {"format": FORMAT, "timings": stored})
    return [(stored[key], multiple) for key, _, _, multiple in work]


def _key(design: Design, settings: Settings) -> str:
    """All that sets a step's cost, found without the seconds that importing torch takes."""
    train = settings.train
    hardware = [processor_name(), train.threads or usable_cores(), train.device, train.precision]
    hardware += [train.processes, train.capture]
    if shutil.which("nvidia-smi"):
        query = ["nvidia-smi", "--query-gpu=name", "--format=csv,noheader"]
        hardware += subprocess.run(query, capture_output=True, text=True, check=False).stdout.splitlines()
    return json.dumps(
        [
            design.model_dump(exclude_defaults=True) | {"family": design.family},
            *hardware,
            train.batch,
            settings.model.size,
            settings.model.tile,
            *settings.data.sources,
        ]
    )


def _step_seconds(recipe: str, design: Design, settings: Settings) -> float:
    from espalier.data.dataset import Dataset
    from espalier.data.photo_store import PhotoStore
    from espalier.stages.course import Course
    from espalier.training.timing import step_seconds

    if failure := failure_in(location("train_course", recipe)):
        raise SystemExit(f"{recipe} cannot be timed; {failure}")
    dataset = Dataset.load(location("train_set"))
    examples = dataset.examples(PhotoStore(location("photos")).read)
    framing = Course.load(location("train_course", recipe)).spec.framing
    return step_seconds(design, framing, examples, len(dataset.classes), settings.train, settings.augment)
