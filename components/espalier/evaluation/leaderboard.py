"""Every model that the slots made, with its scores on val, its latency, and what its last step bought."""

from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path
from statistics import mean, stdev
from typing import Any

from espalier.evaluation.weighted_score import weighted_scores
from espalier.stages.outcome import failure_in
from espalier_edge.bundle import Bundle
from espalier_edge.files import read_json

Leaderboard = dict[str, dict[str, Any]]

FIRST_STEP = "trained"
STEPS_FILE = "steps.json"


def candidate_name(recipe: str, step: str) -> str:
    return recipe if step == FIRST_STEP else f"{recipe}+{step}"


def bundles_in(exported: Path) -> dict[str, Bundle]:
    """A slot's bundles, by the step that made each."""
    steps = read_json(exported / STEPS_FILE)
    return {step: Bundle.open(exported / step) for step, entry in steps.items() if "failure" not in entry}


def leaderboard_of(
    exported: Mapping[str, Path], latency: Mapping[str, Path], scores: Mapping[str, Path]
) -> Leaderboard:
    """From each slot's folders. A row has a `failure`, or figures; `gain` is in mAP50-95, over the step before."""
    rows: Leaderboard = {}
    for slot in exported:
        if failure := failure_in(exported[slot], latency[slot], scores[slot]):
            rows[slot] = {"recipe": slot, "step": FIRST_STEP, "failure": failure}
            continue
        timed, scored = read_json(latency[slot] / "latency.json"), read_json(scores[slot] / "scores.json")
        bundles = bundles_in(exported[slot])
        for step, entry in read_json(exported[slot] / STEPS_FILE).items():
            row = rows[candidate_name(slot, step)] = {"recipe": slot, "step": step, **entry}
            if step in bundles:
                row |= {"size": bundles[step].manifest.metrics["size"], "latency": timed[step], **scored[step]}
                if row["after"] in scored:
                    row["gain"] = row["val"]["map50_95"] - scored[row["after"]]["val"]["map50_95"]
    return rows


def averaged(leaderboard: Leaderboard, row_of: Mapping[str, str]) -> list[dict[str, Any]]:
    """Slots that `row_of` names alike are repeats: each figure's mean, its standard deviation, and a weighted score."""
    repeats = defaultdict(list)
    for row in leaderboard.values():
        if "failure" not in row:
            repeats[candidate_name(row_of[row["recipe"]], row["step"])].append(_figures(row))
    table: list[dict[str, Any]] = []
    for name, runs in repeats.items():
        columns = {key: [run[key] for run in runs if key in run] for key in runs[0]}
        spread = {key: stdev(values) for key, values in columns.items() if len(values) > 1}
        table.append(
            {"name": name, "runs": len(runs), **{key: mean(each) for key, each in columns.items()}} | {"spread": spread}
        )
    scores = weighted_scores(table) if table else []
    return [row | {"weighted_score": score} for row, score in zip(table, scores, strict=True)]


def _figures(row: Mapping[str, Any]) -> dict[str, float]:
    size, milliseconds = row["size"], row["latency"]["median_ms"]
    return {
        **{name: row["val"][name] for name in ("precision", "recall", "map50", "map50_95")},
        "latency_ms": milliseconds,
        "fps": 1000 / milliseconds,
        "megabytes": size["file_bytes"] / 1e6,
        "gflops": size["gflops"],
        "params": size["params_fused"],
        **{name: row[name] for name in ("gain", "teacher_map50_95") if name in row},
    }
