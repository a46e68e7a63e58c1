"""How long a training step takes on this machine: measured once, and kept in the project."""

import json
import shutil
import subprocess
import time
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import Any

from espalier.console import console
from espalier.models.designs import DESIGNS, Design
from espalier.outcome import failure_in, was_skipped
from espalier.search.settings import BASELINE, SEARCH_SLOTS
from espalier.stages.course import WARM_START, Course
from espalier_edge.bundle import MANIFEST_FILE
from espalier_edge.files import digest_of_json, read_json, read_versioned, write_json
from espalier_edge.hardware import processor_name, usable_cores
from espalier_edge.views import Framing
from espalier_pipelines.dvc_driver import dvc
from espalier_pipelines.graph import location
from espalier_pipelines.settings import Settings

FORMAT = 1
TIMINGS_FILE = Path("timings.json")


class Timings:
    """Of the project that is the working directory. The stages that a timing needs are run only if it is missing."""

    def __init__(self, settings: Settings) -> None:
        self._settings, self._started, self._built = settings, time.perf_counter(), set[str]()
        empty = {"format": FORMAT, "step_seconds": {}, "data_seconds": {}, "baseline_steps": {}}
        self._stored: dict[str, Any] = empty | (read_versioned(TIMINGS_FILE, FORMAT) if TIMINGS_FILE.exists() else {})

    def data_seconds(self) -> float:
        """What came before the first training, the first time."""
        spent = round(time.perf_counter() - self._started, 1)
        return self._remembered("data_seconds", self._settings.data.sources, lambda: spent)

    def proposals(self) -> list[str]:
        return list(self._proposals)

    def of_proposal(self, name: str) -> float:
        proposal = self._proposals[name]
        return self._step(proposal.design, proposal.framing.model_dump(), lambda: proposal.framing)

    def of_baseline(self) -> float:
        from espalier.search.proposals import stock_proposal

        name, model = self._settings.search.baseline, self._settings.model
        return self._step(
            DESIGNS[name], model.model_dump(), lambda: stock_proposal(name, model, self._examples).framing
        )

    def of_champion(self) -> float:
        start = location("outside") / WARM_START
        manifest = read_json(start / MANIFEST_FILE)
        return self._step(start / "checkpoint", manifest["graph"], lambda: Framing.model_validate(manifest["framing"]))

    def of_recipe(self, slot: str, design: Design) -> float:
        def framing() -> Framing:
            if set(SEARCH_SLOTS) & set(self._settings.recipes):  # planning would set off the search, unbudgeted
                from espalier.models.detector import Detector
                from espalier.models.framing import framing_for

                return framing_for(self._settings.model, self._examples, Detector(design, 1).input_multiple)
            self._build("plan")
            if failure := failure_in(location("train_course", slot)):
                raise SystemExit(f"{slot} cannot be timed; {failure}")
            return Course.load(location("train_course", slot)).spec.framing

        return self._step(design, self._settings.model.model_dump(), framing)

    def baseline_steps(self, affordable: int, growth: float) -> dict[str, int]:
        """Its steps stay for this data version, so it is not trained again, unless far more are to be had."""
        trained = self._stored["baseline_steps"].get(self._baseline_key(), 0)
        steps = affordable if affordable >= growth * trained else trained
        return {BASELINE: steps} if steps else {}

    def record_trained_baseline(self) -> None:
        """After the build: a long one that failed or was broken off must not bind a smaller budget."""
        steps = self._settings.budget.steps.get(BASELINE)
        if steps and BASELINE in self._settings.recipes and not failure_in(location("trained", BASELINE)):
            self._stored["baseline_steps"][self._baseline_key()] = steps
            write_json(TIMINGS_FILE, self._stored)

    def _baseline_key(self) -> str:
        version = read_json(location("version") / "version.json")["hash"]
        shaping = self._settings.model_dump(mode="json", include={"model", "train", "augment", "weights"})
        shaping["train"] |= {"steps": None, "epochs": None}
        return digest_of_json([version, self._settings.search.baseline, shaping])[:16]

    @cached_property
    def _proposals(self) -> dict[str, Any]:
        from espalier.search.proposals import load_proposals

        self._build("propose")
        return {} if was_skipped(location("proposals")) else load_proposals(location("proposals"))

    @cached_property
    def _training(self) -> Any:
        from espalier.data.dataset import Dataset

        self._build("propose")
        return Dataset.load(location("train_set"))

    @cached_property
    def _examples(self) -> Any:
        from espalier.data.photo_store import PhotoStore

        return self._training.examples(PhotoStore(location("photos")).read)

    def _step(self, design: Design | Path, input_key: object, framing: Callable[[], Framing]) -> float:
        def measure() -> float:
            from espalier.models.checkpoint import Checkpoint
            from espalier.models.classes import with_classes
            from espalier.models.detector import Detector
            from espalier.training.timing import step_seconds

            shape, examples, settings = framing(), self._examples, self._settings
            classes = self._training.classes
            detector = (
                with_classes(Checkpoint.load(design), classes)
                if isinstance(design, Path)
                else Detector(design, len(classes))
            )
            console.print(f"Timing a step of {detector.design.title} at {shape.width}x{shape.height}, once")
            return round(step_seconds(detector, shape, examples, settings.train, settings.augment), 5)

        named = (
            None if isinstance(design, Path) else design.model_dump(exclude_defaults=True) | {"family": design.family}
        )
        return self._remembered("step_seconds", [named, input_key, *self._conditions], measure)

    @cached_property
    def _conditions(self) -> list[object]:
        """All else that sets a step's cost, found without the seconds that importing torch takes."""
        train = self._settings.train
        hardware: list[object] = [processor_name(), train.threads or usable_cores(), train.device, train.precision]
        if shutil.which("nvidia-smi"):
            query = ["nvidia-smi", "--query-gpu=name", "--format=csv,noheader"]
            hardware += subprocess.run(query, capture_output=True, text=True, check=False).stdout.splitlines()
        return [*hardware, train.processes, train.capture, train.batch, train.optimiser, *self._settings.data.sources]

    def _remembered(self, kind: str, key: object, measure: Callable[[], float]) -> float:
        known = self._stored[kind]
        if (text := json.dumps(key)) not in known:
            known[text] = measure()
            write_json(TIMINGS_FILE, self._stored)
        return float(known[text])

    def _build(self, target: str) -> None:
        if not self._built & {target, "plan"}:
            dvc(Path(), "repro", "augment", target)
            self._built.add(target)
