"""Picks a winner on val for this machine and for each device profile, and gives it its lineage."""

import csv
import shutil
import subprocess
from importlib.metadata import version as installed_version
from pathlib import Path
from typing import Any

from pydantic_core import to_jsonable_python

from espalier.console import console
from espalier.evaluation.leaderboard import (
    CHOICE_FILE,
    PROFILE_FILE,
    Leaderboard,
    candidate_name,
    leaderboard_of,
    on_device,
)
from espalier.evaluation.selection import choose, front_of
from espalier.evaluation.settings import Profile, SelectSettings
from espalier.fingerprint import fingerprint
from espalier.outcome import TRAINED_ON_FILE, NoCandidateError
from espalier.search.settings import BASELINE
from espalier.section import Section
from espalier.stages.course import SHORTLIST_FILE
from espalier_edge.bundle import Bundle
from espalier_edge.files import read_json, write_json
from espalier_edge.profiles import read_profile

_LIBRARIES = ("espalier-vision", "torch", "ultralytics", "onnx", "onnxruntime", "openvino", "ncnn")
_LICENCE = "AGPL-3.0-only"
_MODEL_FOLDERS = ("trained", "teachers", "distilled", "pruned", "redistilled")


def run(
    select: SelectSettings,
    latency_ms: float | None,
    profiles: dict[str, Profile],
    version: Path,
    device_profiles: Path,
    shortlist: Path,
    scored: dict[str, Path],
    latency: Path,
    winner: Path,
    **rest: Any,
) -> None:
    """`rest` is each slot's model folders, and all the settings that shaped the models."""
    models: dict[str, dict[str, Path]] = {name: rest.pop(name) for name in _MODEL_FOLDERS}
    leaderboard = leaderboard_of(scored, latency)
    _check(leaderboard)
    lineage = {
        "data": read_json(version / "version.json")["hash"],
        "git_commit": _git_commit(),
        "code": fingerprint("espalier.stages.train"),
        "settings": _unlike_defaults(rest | {"select": select, "latency_ms": latency_ms}),
        "libraries": {name: installed_version(name) for name in _LIBRARIES},
        "licence": _LICENCE,
    }

    def made_in(row: dict[str, Any]) -> Path:
        step, model = row["model"].split("/")
        return models[step][row["recipe"]] / str(model)

    def crown(row: dict[str, Any], folder: Path) -> None:
        candidate = Bundle.open(scored[row["recipe"]] / row["step"])
        facts = candidate.manifest
        added = {"metrics": facts.metrics | {"latency": row["latency"]}, "lineage": facts.lineage | lineage}
        Bundle.write(folder / "bundle", facts.model_copy(update=added), candidate.contents())
        shutil.copytree(made_in(row) / "checkpoint", folder / "checkpoint")
        shutil.copy(made_in(row) / TRAINED_ON_FILE, folder)

    def decide(rows: Leaderboard, limit_ms: float | None, folder: Path) -> dict[str, Any]:
        name, reason = choose(rows, select, limit_ms)
        crown(rows[name], folder)
        write_json(
            folder / CHOICE_FILE, {"name": name, "reason": reason, "limit_ms": limit_ms, "front": front_of(rows)}
        )
        return rows[name]

    standing, unmeasured = decide(leaderboard, latency_ms, winner), {}
    for name, profile in profiles.items():
        rows = on_device(leaderboard, read_profile(device_profiles / name))
        if missing := [each for each in leaderboard if "latency" in leaderboard[each] and each not in rows]:
            unmeasured[name] = missing
        if rows:
            decide(rows, profile.latency_ms, winner / "profiles" / name)
            shutil.copy(device_profiles / name, winner / "profiles" / name / PROFILE_FILE)
    write_json(winner / CHOICE_FILE, read_json(winner / CHOICE_FILE) | {"unmeasured": unmeasured})
    if "latency" in leaderboard.get(BASELINE, {}):
        crown(leaderboard[BASELINE], winner / BASELINE)

    shutil.copytree(made_in(standing) / "curves" / "plots" / "metrics", winner / "curves")
    write_json(winner / "leaderboard.json", leaderboard)
    write_json(winner / "training.json", _training_record(models, shortlist))
    prefix = "synthetic_val" if Bundle.open(winner / "bundle").manifest.synthetic else "val"
    write_json(
        winner / "metrics.json",
        {
            "recipe": candidate_name(standing["title"], standing["step"]),
            **{f"{prefix}_{name}": round(standing["val"][name], 4) for name in ("map50", "map50_95")},
            "latency_ms": standing["latency"]["median_ms"],
        },
    )


def _unlike_defaults(sections: dict[str, Any]) -> dict[str, Any]:
    dumped = {
        name: value.model_dump(mode="json", exclude_defaults=True) if isinstance(value, Section) else value
        for name, value in sections.items()
    }
    return dict(to_jsonable_python(dumped))


def _check(leaderboard: Leaderboard) -> None:
    if all("failure" in row for row in leaderboard.values()):
        reasons = "\n".join(f"  {slot}: {row['failure']}" for slot, row in leaderboard.items())
        raise NoCandidateError(f"No recipe gave a model.\n{reasons}")
    for name, row in leaderboard.items():
        if row.get("gain", 0) < 0 and row["precision"] == "float32":
            console.print(
                f"{name} is {-row['gain']:.3f} mAP50-95 worse on val than the step before, which stays a candidate."
            )


def _training_record(models: dict[str, dict[str, Path]], shortlist: Path) -> dict[str, Any]:
    """For the report: the screening, every model's curve, and the widths around each pruning."""
    curves, channels = [], {}
    for folders in models.values():
        for slot, folder in folders.items():
            for path in sorted(folder.glob("*/curves/plots/metrics/val/map50_95.tsv")):
                rows = list(csv.DictReader(path.read_text().splitlines(), delimiter="\t"))
                purpose = read_json(path.parents[4] / "checkpoint" / "training.json")["purpose"]
                points = [(int(row["step"]), float(row["map50_95"])) for row in rows]
                curves.append({"slot": slot, "purpose": purpose, "points": points})
    for slot, folder in models["pruned"].items():
        files = [each / "model" / "checkpoint" / "checkpoint.json" for each in (models["trained"][slot], folder)]
        if files[1].exists():
            layers = (read_json(path)["layers"].values() for path in files)
            channels[slot] = [[layer["out"] for layer in own if "in" in layer] for own in layers]
    screening = read_json(shortlist / SHORTLIST_FILE)["scores"] if (shortlist / SHORTLIST_FILE).exists() else {}
    return {"screening": screening, "curves": curves, "channels": channels}


def _git_commit() -> str | None:
    if not shutil.which("git"):
        return None
    answer = subprocess.run(["git", "rev-parse", "HEAD"], capture_output=True, text=True, check=False)
    return answer.stdout.strip() if answer.returncode == 0 else None
