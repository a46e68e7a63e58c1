"""What DVC calls: one stage, in the project that is the working directory."""

import os
from pathlib import Path

from espalier.fingerprint import fingerprint
from espalier.outcome import NoCandidateError, was_skipped
from espalier_edge.errors import BAD_INPUT_STATUS, InputError
from espalier_edge.files import write_text
from espalier_pipelines.dvc_pipeline import FINGERPRINT_STAGE, FINGERPRINTS, LOCK_FILE
from espalier_pipelines.execution import execute, project_folders
from espalier_pipelines.graph import BUILD, STAGES, Stage, location
from espalier_pipelines.params import load, read_document
from espalier_pipelines.settings import PARAMS_FILE

# DVC hides a stage's exit status, so `espalier run` names a file in which to leave the message for bad input.
COMPLAINT_VARIABLE = "ESPALIER_COMPLAINT_FILE"


def run_stage(name: str, slot: str) -> None:
    try:
        _run(name, slot)
    except NoCandidateError as error:
        raise SystemExit(str(error)) from None
    except InputError as error:
        if COMPLAINT_VARIABLE not in os.environ:
            raise
        write_text(Path(os.environ[COMPLAINT_VARIABLE]), str(error))
        raise SystemExit(BAD_INPUT_STATUS) from None


def modules_needed(name: str, slot: str) -> list[str]:
    stage = STAGES.get(name)
    if not stage or (stage.inputs and was_skipped(location(stage.inputs[0], slot))):
        return []
    # Making an optimiser imports torch's compiler.
    return [stage.module, *["espalier.stages.fitting", "torch._dynamo"] * (stage.trains or name == "plan")]


def write_fingerprints() -> None:
    for stage in BUILD:
        write_text(FINGERPRINTS / stage.name, fingerprint(stage.module))


def _run(name: str, slot: str) -> None:
    # Every stage waits for the fingerprints, so a mistake in any setting stops a run before any work.
    settings = load(Path(PARAMS_FILE))
    if name == FINGERPRINT_STAGE:
        write_fingerprints()
        return
    stage = next((each for each in BUILD if each.name == name), None)
    if not stage or slot not in (settings.recipes if stage.per_slot else [""]):
        raise InputError(f"dvc.yaml asks for {name} {slot}, which is no stage. `espalier init .` rewrites it.")
    _require_carried(stage)
    execute(stage, settings, project_folders(stage, settings.recipes, slot), slot)


def _require_carried(stage: Stage) -> None:
    """Starting the ledger again unawares would let photos that were trained on into test."""
    missing = [location(name) for name in stage.carries if not location(name).exists()]
    if missing and stage.name in read_document(LOCK_FILE).get("stages", {}):
        raise InputError(
            f"{missing[0]} is missing, though dvc.lock says that this project has one. Restore it with "
            "`dvc checkout` or `dvc pull`, or delete dvc.lock to start the data's history again."
        )
