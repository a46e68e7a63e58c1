"""What a Kubeflow component calls: one stage, on the artifacts that it was given."""

import json
import shutil
from pathlib import Path
from typing import Any

from espalier_edge.errors import InputError, run_command
from espalier_pipelines.execution import execute
from espalier_pipelines.graph import STAGES, gathers
from espalier_pipelines.settings import validate


def encode(value: object) -> str:
    # kfp's local runner replaces "python3" in any argument, a path's included, with its interpreter.
    return json.dumps(value).replace("python3", r"python\u0033")


def gathered_name(artifact: str, slot: str) -> str:
    return f"{artifact}_of_{slot.replace('-', '_')}"


def previous_name(artifact: str) -> str:
    return f"previous_{artifact}"


def run_stage(name: str, arguments: dict[str, Any]) -> None:
    run_command(lambda: _run(name, arguments))


def _run(name: str, arguments: dict[str, Any]) -> None:
    stage = STAGES[name]
    sections = {section: json.loads(arguments[section]) for section in stage.sections}
    settings = validate(sections, "the pipeline's parameters")
    folders = {
        artifact: (
            {slot: Path(arguments[gathered_name(artifact, slot)].path) for slot in settings.recipes}
            if gathers(stage, artifact)
            else Path(arguments[artifact].path)
        )
        for artifact in stage.inputs + stage.makes
    }
    for artifact in stage.carries:
        if previous := arguments[previous_name(artifact)]:
            if not Path(previous).is_dir():
                raise InputError(f"{previous_name(artifact)}, {previous}, is not a folder that this step can see.")
            shutil.copytree(previous, arguments[artifact].path, dirs_exist_ok=True)
    execute(stage, settings, folders, arguments["slot"])
