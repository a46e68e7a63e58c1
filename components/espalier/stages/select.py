"""Picks the winner on val, and seals its bundle with its thresholds, self-test, metrics and lineage."""

import shutil
import subprocess
import tempfile
from importlib.metadata import version as installed_version
from pathlib import Path
from typing import Any

import numpy as np
from pydantic_core import to_jsonable_python

from espalier.console import console
from espalier.data.dataset import Dataset
from espalier.data.examples import Example
from espalier.data.photo_store import PhotoStore
from espalier.evaluation.leaderboard import Leaderboard, candidate_name, leaderboard_of
from espalier.evaluation.settings import SelectSettings
from espalier.stages.outcome import NoCandidateError
from espalier.training.images import decode_images
from espalier_edge.bundle import ONNX_FILE, SELF_TEST_FILE, Bundle, Manifest
from espalier_edge.files import read_json, write_json
from espalier_edge.photos import encode
from espalier_edge.predictor import Predictor

_LIBRARIES = ("espalier-vision", "torch", "ultralytics", "onnx", "onnxruntime")
_LICENCE = "AGPL-3.0-only"


def run(
    select: SelectSettings,
    photos: Path,
    train_set: Path,
    version: Path,
    trained: dict[str, Path],
    distilled: dict[str, Path],
    pruned: dict[str, Path],
    redistilled: dict[str, Path],
    exported: dict[str, Path],
    latency: dict[str, Path],
    scores: dict[str, Path],
    winner: Path,
    **build_settings: Any,
) -> None:
    leaderboard = leaderboard_of(exported, latency, scores)
    standing, training = leaderboard[_choose(leaderboard, select.margin)], Dataset.load(train_set)
    slot, (step, model) = standing["recipe"], standing["model"].split("/")
    folders = {"trained": trained, "distilled": distilled, "pruned": pruned, "redistilled": redistilled}
    made = folders[step][slot] / model
    candidate = Bundle.open(exported[slot] / standing["step"])
    for name, row in leaderboard.items():
        if row.get("gain", 0) < 0:
            console.print(
                f"{name} is {-row['gain']:.3f} mAP50-95 worse on val than the step before, which stays a candidate."
            )

    manifest = candidate.manifest.model_copy(
        update={
            "thresholds": standing["thresholds"],
            "metrics": candidate.manifest.metrics | {"val": standing["val"], "latency": standing["latency"]},
            "lineage": candidate.manifest.lineage
            | {
                "data": read_json(version / "version.json")["hash"],
                "git_commit": _git_commit(),
                "settings": to_jsonable_python(build_settings | {"select": select}),
                "libraries": {name: installed_version(name) for name in _LIBRARIES},
                "licence": _LICENCE,
            },
        }
    )
    _seal(winner / "bundle", manifest, candidate.read(ONNX_FILE), training.examples(PhotoStore(photos).read))
    shutil.copytree(made / "checkpoint", winner / "checkpoint")
    shutil.copytree(made / "curves" / "plots" / "metrics", winner / "curves")
    shutil.copy(made / "trained_on.json", winner)
    write_json(winner / "leaderboard.json", leaderboard)
    prefix = "synthetic_val" if manifest.synthetic else "val"
    write_json(
        winner / "metrics.json",
        {
            "recipe": candidate_name(slot, standing["step"]),
            **{f"{prefix}_{name}": round(standing["val"][name], 4) for name in ("map50", "map50_95")},
            "latency_ms": standing["latency"]["median_ms"],
        },
    )


def _choose(leaderboard: Leaderboard, margin: float) -> str:
    accuracy = {slot: row["val"]["map50_95"] for slot, row in leaderboard.items() if "failure" not in row}
    if not accuracy:
        reasons = "\n".join(f"  {slot}: {row['failure']}" for slot, row in leaderboard.items())
        raise NoCandidateError(f"No recipe gave a model.\n{reasons}")
    # A model and its distilled self are one graph, and only noise would tell their latencies apart.
    best_of_graph = {}
    for name in sorted(accuracy, key=accuracy.__getitem__):
        best_of_graph[leaderboard[name]["recipe"], leaderboard[name]["size"]["params"]] = name
    good_enough = [name for name in best_of_graph.values() if accuracy[name] >= max(accuracy.values()) - margin]
    return min(good_enough, key=lambda name: leaderboard[name]["latency"]["median_ms"])


def _seal(path: Path, manifest: Manifest, model: bytes, examples: list[Example]) -> None:
    """The self-test photo is the network's view of a training photo with a usual number of objects."""
    labelled = sorted((example for example in examples if len(example.xyxy)), key=lambda example: len(example.xyxy))
    images = decode_images([labelled[len(labelled) // 2]], manifest.framing)
    files = {ONNX_FILE: model, SELF_TEST_FILE: encode(images.read(np.diff(images.offsets).argmax())[0], "PNG")}
    with tempfile.TemporaryDirectory() as scratch:
        draft = Bundle.write(Path(scratch, "bundle"), manifest, files)
        expected = Predictor(draft).predict(files[SELF_TEST_FILE]).detections
    Bundle.write(path, manifest.model_copy(update={"self_test": expected}), files)


def _git_commit() -> str | None:
    if not shutil.which("git"):
        return None
    answer = subprocess.run(["git", "rev-parse", "HEAD"], capture_output=True, text=True, check=False)
    return answer.stdout.strip() if answer.returncode == 0 else None
