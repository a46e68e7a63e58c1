"""The build half of the graph as `dvc.yaml`. Release is left out, so no experiment can move the champion."""

from pathlib import Path
from typing import Any

from espalier_pipelines.graph import BUILD, OUTPUTS, SLOTS, Stage, gathers, location
from espalier_pipelines.params import as_yaml

DVC_FILE = "dvc.yaml"
LOCK_FILE = Path("dvc.lock")
HEADER = "# Rendered from Espalier's stage graph, and rewritten by `espalier run`. Settings are in params.yaml.\n"
FINGERPRINT_STAGE = "fingerprint"
FINGERPRINTS = OUTPUTS / "code"

_SLOT = "${item}"


def render() -> str:
    fingerprint = {
        "cmd": f"espalier stage {FINGERPRINT_STAGE}",
        "outs": [FINGERPRINTS.as_posix()],
        "always_changed": True,
    }
    stages = {FINGERPRINT_STAGE: fingerprint} | {stage.name: _entry(stage) for stage in BUILD}
    winner = location("winner")
    plots = [
        {(winner / "curves" / f"{curve}.tsv").as_posix(): {"x": "step", "y": Path(curve).name}}
        for curve in ("val/map50", "val/map50_95", "train/box_loss", "train/class_loss")
    ]
    return HEADER + as_yaml({"stages": stages, "metrics": [(winner / "metrics.json").as_posix()], "plots": plots})


def _entry(stage: Stage) -> dict[str, Any]:
    # `deps` cannot loop over the slots, so a stage that gathers them depends on the folder of them all.
    needs = [SLOTS if gathers(stage, name) else location(name, _SLOT) for name in stage.needs]
    entry = {
        "cmd": f"espalier stage {stage.name}" + f" {_SLOT}" * stage.per_slot,
        "deps": [path.as_posix() for path in dict.fromkeys([FINGERPRINTS / stage.name, *needs])],
        "params": list(stage.settings),
        "outs": [location(name, _SLOT).as_posix() for name in stage.outputs]
        + [{location(name).as_posix(): {"persist": True}} for name in stage.carries],
        "always_changed": stage.always_runs,
    }
    entry = {key: value for key, value in entry.items() if value}
    return {"foreach": "${recipes}", "do": entry} if stage.per_slot else entry
