"""Every model that the slots made, with its scores on val, its latency, and what its last step bought."""

from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path
from statistics import mean, stdev
from typing import Any

from espalier.evaluation.weighted_score import weighted_scores
from espalier.outcome import failure_in, was_skipped
from espalier_edge.bundle import Bundle
from espalier_edge.files import read_json
from espalier_edge.latency import Latency

Leaderboard = dict[str, dict[str, Any]]

FIRST_STEP = "trained"
STEPS_FILE, LATENCY_FILE = "steps.json", "latency.json"
CHOICE_FILE, PROFILE_FILE = "choice.json", "profile.json"


def candidate_name(recipe: str, step: str) -> str:
    return f"{recipe}+{step}".replace(f"+{FIRST_STEP}-", "+").removesuffix(f"+{FIRST_STEP}")


def bundles_in(folder: Path) -> dict[str, Bundle]:
    """A slot's bundles, by the step that made each."""
    steps = read_json(folder / STEPS_FILE) if (folder / STEPS_FILE).exists() else {}
    return {step: Bundle.open(folder / step) for step, entry in steps.items() if "failure" not in entry}


def leaderboard_of(scored: Mapping[str, Path], latency: Path) -> Leaderboard:
    """A row has a `failure`, or figures. `gain`, in mAP50-95, and `speedup` are over the step before."""
    rows: Leaderboard = {}
    timed = read_json(latency / LATENCY_FILE)
    for slot, folder in scored.items():
        if failure := failure_in(folder):
            rows[slot] = {"recipe": slot, "step": FIRST_STEP, "failure": failure}
        if failure or was_skipped(folder):
            continue
        bundles = bundles_in(folder)
        for step, entry in read_json(folder / STEPS_FILE).items():
            row = rows[candidate_name(slot, step)] = {"recipe": slot, "step": step, **entry}
            if step not in bundles:
                continue
            manifest = bundles[step].manifest
            if not (latencies := timed.get(manifest.graph)):
                row["failure"] = "it fails its self-test where it was to be timed"
                continue
            row |= {"title": manifest.recipe, "graph": manifest.graph, "precision": manifest.precision}
            row |= {"size": manifest.metrics["size"], "val": manifest.metrics["val"]}
            row |= {"latency": latencies[0], "latencies": latencies}
            if "val" in (before := rows.get(candidate_name(slot, row["after"]), {})):
                row["gain"] = row["val"]["map50_95"] - before["val"]["map50_95"]
                row["speedup"] = before["latency"]["median_ms"] / row["latency"]["median_ms"]
    return rows


def on_device(leaderboard: Leaderboard, profile: Mapping[str, Latency]) -> Leaderboard:
    """The rows that a device has timed, with its latencies."""
    return {
        name: row | {"latency": profile[row["graph"]]}
        for name, row in leaderboard.items()
        if row.get("graph") in profile
    }


def averaged(leaderboard: Leaderboard, row_of: Mapping[str, str]) -> list[dict[str, Any]]:
    """Slots that `row_of` names alike are repeats: each figure's mean, its standard deviation, and a weighted score."""
    repeats = defaultdict(list)
    for row in leaderboard.values():
        if "failure" not in row:
            repeats[candidate_name(row_of[row["recipe"]], row["step"])].append(figures_of(row))
    table: list[dict[str, Any]] = []
    for name, runs in repeats.items():
        columns = {key: [run[key] for run in runs if key in run] for key in runs[0]}
        spread = {key: stdev(values) for key, values in columns.items() if len(values) > 1}
        table.append(
            {"name": name, "runs": len(runs), **{key: mean(each) for key, each in columns.items()}} | {"spread": spread}
        )
    scores = weighted_scores(table) if table else []
    return [row | {"weighted_score": score} for row, score in zip(table, scores, strict=True)]


def figures_of(row: Mapping[str, Any]) -> dict[str, float]:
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
