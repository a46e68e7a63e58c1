"""What a Kubeflow component calls. Each pod works in a folder of its own, and shares nothing but the object store."""

import contextlib
import hashlib
import json
import os
import re
import shutil
import signal
import tempfile
from collections.abc import Callable, Iterator
from datetime import UTC, datetime
from functools import partial
from importlib.metadata import distributions
from pathlib import Path
from typing import Any

from espalier.fingerprint import fingerprint
from espalier.stages.outcome import NoCandidateError, failure_in, was_skipped
from espalier_edge.errors import InputError, run_command
from espalier_edge.files import read_json
from espalier_pipelines.cluster.transport import SKIPPED, Transport
from espalier_pipelines.execution import execute, project_folders
from espalier_pipelines.graph import STAGES, Stage, gathers, location
from espalier_pipelines.settings import Settings, validate

NOTIFY_VARIABLE = "ESPALIER_NOTIFY_URL"

_LAST_RUN = "last-run.json"
_PASSING_FAULT = re.compile(r"memory|CUDA|NCCL|No space left|training process", re.IGNORECASE)

Arguments = dict[str, Any]


def encode(value: object) -> str:
    # kfp's local runner replaces "python3" in any argument, a path's included, with its interpreter.
    return json.dumps(value).replace("python3", r"python\u0033")


def run_step(name: str, arguments: Arguments) -> str | None:
    steps: dict[str, Callable[[Arguments], str | None]] = {"begin": _begin, "finish": _finish, "notify": _notify}
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        return run_command(partial(steps.get(name) or partial(_stage, STAGES[name]), arguments))
    except NoCandidateError as error:
        raise SystemExit(str(error)) from None


def _begin(arguments: Arguments) -> str:
    """Fails for what would fail the release, and says whether there is anything to do."""
    from espalier_pipelines.cluster.experiments import check_remote
    from espalier_pipelines.preflight import data_digest, preflight, warm_start_for

    settings, store = _settings(arguments), Transport(arguments["store"]).store
    store.check()
    registry, data = preflight(settings), data_digest(settings)
    if settings.cluster.git_remote:
        check_remote(settings.cluster.git_remote)
    last = json.loads(store.read(_LAST_RUN) or b"{}")
    start = registry.index().find(last.get("warm_start") or "")
    stands = last.get("data") == data and not (start and registry.index().blocking(start.weights))
    warm_start = last["warm_start"] if stands else warm_start_for(registry)
    with _scratch():
        outside = _outside_digest(settings)
    installed = sorted(f"{package.name} {package.version}" for package in distributions())
    code = _digest([installed, *(fingerprint(stage.module) for stage in STAGES.values())])
    key = _digest([data, outside, code, settings.model_dump(mode="json")])
    record = {"key": key, "data": data, "warm_start": warm_start, "name": f"cluster-{datetime.now(UTC):%Y%m%d-%H%M%S}"}
    changed = arguments["afresh"] or last.get("key") != key
    if not changed:
        print(f"Nothing has changed since {last['name']}.")
        store.write(f"succeeded/{arguments['run']}", b"")
    outputs = {"code": code, "record": encode(record)}
    _give(arguments, outputs | {"champion": encode(warm_start)})
    return "yes" if changed else "no"


def _stage(stage: Stage, arguments: Arguments) -> None:
    transport, slot = Transport(arguments["store"]), arguments.get("slot", "")
    with _scratch() as scratch:
        settings = _settings(arguments)
        settings = settings.model_copy(update={"resume": settings.resume.model_copy(update={"folder": "resume"})})
        if (stage.trains or stage.per_slot) and was_skipped(
            transport.fetch(arguments[stage.inputs[0]], scratch / "first")
        ):
            _give(arguments, dict.fromkeys(stage.makes, SKIPPED))
            return
        slots: list[str] = []
        for name in stage.inputs:
            digests = json.loads(arguments[name]) if gathers(stage, name) else {slot: arguments[name]}
            slots = list(digests) if gathers(stage, name) else slots
            for each, digest in digests.items():
                transport.fetch(digest, location(name, each))
        carried = {name: transport.carried(name) for name in stage.carries}
        for name, digest in carried.items():
            if digest:
                transport.fetch(digest, location(name))

        task = _digest([stage.name, slot, *(arguments[name] for name in (*stage.settings, *stage.inputs, "code"))])
        mirroring = transport.mirroring(scratch / "resume", task, settings.resume.seconds)
        with mirroring if stage.trains else contextlib.nullcontext():
            execute(stage, settings, project_folders(stage, slots, slot), slot)

        failure = failure_in(*(location(name, slot) for name in stage.outputs)) or ""
        if failure.startswith(f"{stage.name} failed") and _PASSING_FAULT.search(failure):
            raise SystemExit(failure)  # Kubeflow then tries again, and does not cache it
        made = {name: transport.publish(location(name, slot)) for name in stage.makes}
        for name, digest in carried.items():
            transport.carry(name, digest, made[name])
        _give(arguments, made)
        if "metrics" in arguments:
            _show(arguments)


def _show(arguments: Arguments) -> None:
    """In Kubeflow's own interface."""
    summary = read_json(location("summary") / "summary.json")
    for name in ("verdict", "version", "recipe", "map50", "map50_95", "precision", "recall", "latency_ms"):
        arguments["metrics"].log_metric(name, summary[name])
    Path(arguments["page"].path).parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(location("summary") / "report.html", arguments["page"].path)


def _finish(arguments: Arguments) -> None:
    from espalier_pipelines.cluster.experiments import push_experiment

    settings, transport, record = _settings(arguments), Transport(arguments["store"]), json.loads(arguments["record"])
    if settings.cluster.git_remote:
        push_experiment(settings, record["name"], json.loads(arguments["built"]), transport)
    transport.store.write(_LAST_RUN, json.dumps(record).encode())
    transport.store.write(f"succeeded/{arguments['run']}", b"")


def _notify(arguments: Arguments) -> None:
    from espalier_edge.watch.destinations import webhook

    # Kubeflow's own word on the run cannot be used: around a condition, some versions say RUNNING whatever happened.
    run, url = arguments["run"], os.environ.get(NOTIFY_VARIABLE)
    if not url:
        return
    with contextlib.suppress(InputError):
        if Transport(arguments["store"]).store.has(f"succeeded/{run}"):
            return
    message = {"text": f"The Espalier run {run} failed. Its steps' logs give the cause.", "run": run, "state": "FAILED"}
    webhook(url)(json.dumps(message).encode())


def _outside_digest(settings: Settings) -> list[str]:
    """Of the files that the settings name: weights and device profiles."""
    from espalier.stages.snapshot import copy_in
    from espalier_edge.files import sha256_of

    named = {f"weights.{name}": path for name, path in settings.weights.items()}
    named |= {f"profiles.{name}.file": profile.file for name, profile in settings.profiles.items()}
    return [sha256_of(copy_in(setting, path, Path(setting))) for setting, path in named.items()]


def _settings(arguments: Arguments) -> Settings:
    sections = {name: json.loads(arguments[name]) for name in Settings.model_fields if name in arguments}
    return validate(sections, "the pipeline's parameters")


def _give(arguments: Arguments, outputs: dict[str, str]) -> None:
    for name, value in outputs.items():
        Path(arguments[name]).parent.mkdir(parents=True, exist_ok=True)
        Path(arguments[name]).write_text(value)


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()


@contextlib.contextmanager
def _scratch() -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        yield Path(folder)
