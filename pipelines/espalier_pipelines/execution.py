"""Runs one stage on folders that an engine has chosen."""

import importlib
import inspect
import traceback
from collections.abc import Mapping
from pathlib import Path

from espalier.console import console
from espalier.outcome import failure_in, mark_failed, mark_skipped, was_skipped
from espalier_edge.errors import InputError
from espalier_pipelines.graph import MAKER, Stage, gathers, location
from espalier_pipelines.settings import Settings

Folders = Mapping[str, Path | dict[str, Path]]


def project_folders(stage: Stage, slots: list[str], slot: str = "") -> Folders:
    """Where a stage's inputs and outputs lie in a project."""
    return {
        name: {each: location(name, each) for each in slots} if gathers(stage, name) else location(name, slot)
        for name in stage.inputs + stage.makes
    }


def execute(stage: Stage, settings: Settings, folders: Folders, slot: str = "") -> None:
    """In a slot or in training, a failure is recorded in the outputs and the rest go on. Bad input stops them all."""
    paths = {name: folder for name, folder in folders.items() if isinstance(folder, Path)}
    for name in stage.makes:
        paths[name].mkdir(parents=True, exist_ok=True)
    if not stage.optional:
        _call(stage, settings, folders, slot)
        return

    if was_skipped(paths[stage.inputs[0]]):
        for name in stage.outputs:
            mark_skipped(paths[name])
        return
    failure = failure_in(*(paths[name] for name in stage.inputs if MAKER[name].per_slot and name not in stage.spare))
    if not failure:
        try:
            _call(stage, settings, folders, slot)
        except InputError:
            raise
        except Exception as error:
            failure = f"{stage.name} failed: {error}"
            console.print(traceback.format_exc())
    if failure:
        console.print(f"{slot or 'The search'} has no result from {stage.name}; {failure}")
        for name in stage.outputs:
            mark_failed(paths[name], failure)


def _call(stage: Stage, settings: Settings, folders: Folders, slot: str) -> None:
    run = importlib.import_module(stage.module).run
    arguments = {name: getattr(settings, name) for name in stage.sections}
    arguments |= {name: folders[name] for name in stage.inputs + stage.makes}
    if "slot" in inspect.signature(run).parameters:
        arguments["slot"] = slot
    run(**arguments)
