"""What a Kubeflow component calls. Each pod works in a folder of its own, and shares nothing but the object store."""

import contextlib
import json
import re
import shutil
from collections.abc import Callable
from functools import partial
from pathlib import Path

from espalier.outcome import NoCandidateError, failure_in, was_skipped
from espalier_edge.errors import run_command
from espalier_edge.files import digest_of_json, read_json
from espalier_pipelines.cluster.arguments import Arguments, give, scratch_folder, settings_in
from espalier_pipelines.cluster.bookends import begin, finish, notify
from espalier_pipelines.cluster.transport import SKIPPED, Transport
from espalier_pipelines.execution import execute, project_folders
from espalier_pipelines.graph import STAGES, SUMMARY_FILE, Stage, gathers, location
from espalier_pipelines.process import prepare_process

_PASSING_FAULT = re.compile(r"memory|CUDA|NCCL|No space left|training process", re.IGNORECASE)


def run_step(name: str, arguments: Arguments) -> str | None:
    steps: dict[str, Callable[[Arguments], str | None]] = {"begin": begin, "finish": finish, "notify": notify}
    prepare_process()
    try:
        return run_command(partial(steps.get(name) or partial(_stage, STAGES[name]), arguments))
    except NoCandidateError as error:
        raise SystemExit(str(error)) from None


def _stage(stage: Stage, arguments: Arguments) -> None:
    transport, slot = Transport(arguments["store"]), arguments.get("slot", "")
    with scratch_folder() as scratch:
        settings = settings_in(arguments)
        settings = settings.model_copy(update={"resume": settings.resume.model_copy(update={"folder": "resume"})})
        slots: list[str] = []
        for name in stage.inputs:
            digests = json.loads(arguments[name]) if gathers(stage, name) else {slot: arguments[name]}
            slots = list(digests) if gathers(stage, name) else slots
            for each, digest in digests.items():
                transport.fetch(digest, location(name, each))
            # Before the photos are fetched for nothing.
            if name == stage.inputs[0] and stage.optional and was_skipped(location(name, slot)):
                give(arguments, dict.fromkeys(stage.makes, SKIPPED))
                return
        carried = {name: transport.carried(name) for name in stage.carries}
        for name, digest in carried.items():
            if digest:
                transport.fetch(digest, location(name))

        task = digest_of_json(
            [stage.name, slot, *(arguments[name] for name in (*stage.settings, *stage.inputs, "code"))]
        )
        mirroring = transport.mirroring(scratch / "resume", task, settings.resume.seconds)
        with mirroring if stage.trains else contextlib.nullcontext():
            execute(stage, settings, project_folders(stage, slots, slot), slot)

        failure = failure_in(*(location(name, slot) for name in stage.outputs)) or ""
        if failure.startswith(f"{stage.name} failed") and _PASSING_FAULT.search(failure):
            raise SystemExit(failure)  # Kubeflow then tries again, and does not cache it
        made = {name: transport.publish(location(name, slot)) for name in stage.makes}
        for name, digest in carried.items():
            transport.carry(name, digest, made[name])
        give(arguments, made)
        if "metrics" in arguments:
            _show(arguments)


def _show(arguments: Arguments) -> None:
    """In Kubeflow's own interface."""
    summary = read_json(SUMMARY_FILE)
    for name in ("verdict", "version", "recipe", "map50", "map50_95", "precision", "recall", "latency_ms"):
        arguments["metrics"].log_metric(name, summary[name])
    Path(arguments["page"].path).parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(location("summary") / "report.html", arguments["page"].path)
