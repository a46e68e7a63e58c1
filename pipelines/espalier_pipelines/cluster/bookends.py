"""The steps around the graph on a cluster: `begin` and `finish`, and `notify` if the run fails."""

import contextlib
import json
import os
from datetime import UTC, datetime
from importlib.metadata import distributions
from pathlib import Path

from espalier.fingerprint import fingerprint
from espalier_edge.errors import InputError
from espalier_edge.files import digest_of_json
from espalier_pipelines.cluster.arguments import Arguments, encode, give, scratch_folder, settings_in
from espalier_pipelines.cluster.transport import Transport
from espalier_pipelines.graph import STAGES
from espalier_pipelines.settings import Settings

NOTIFY_VARIABLE = "ESPALIER_NOTIFY_URL"

_LAST_RUN = "last-run.json"


def begin(arguments: Arguments) -> str:
    """Fails for what would fail the release, and says whether there is anything to do."""
    from espalier.data.sources.opening import open_source
    from espalier_pipelines.cluster.experiments import check_remote
    from espalier_pipelines.preflight import data_digest, preflight, warm_start_for

    settings, store = settings_in(arguments), Transport(arguments["store"]).store
    store.check()
    index = preflight(settings).index()
    data = data_digest(settings.data, (open_source(source).listing_digest() for source in settings.data.sources))
    if settings.cluster.git_remote:
        check_remote(settings.cluster.git_remote)
    last = json.loads(store.read(_LAST_RUN) or b"{}")
    warm_start = warm_start_for(index, last.get("warm_start"), new_data=last.get("data") != data)
    with scratch_folder():
        outside = _outside_digest(settings)
    installed = sorted(f"{package.name} {package.version}" for package in distributions())
    code = digest_of_json([installed, *(fingerprint(stage.module) for stage in STAGES.values())])
    key = digest_of_json([data, outside, code, settings.model_dump(mode="json")])
    record = {"key": key, "data": data, "warm_start": warm_start, "name": f"cluster-{datetime.now(UTC):%Y%m%d-%H%M%S}"}
    changed = arguments["afresh"] or last.get("key") != key
    if not changed:
        print(f"Nothing has changed since {last['name']}.")
        store.write(f"succeeded/{arguments['run']}", b"")
    give(arguments, {"code": code, "record": encode(record), "champion": encode(warm_start)})
    return "yes" if changed else "no"


def finish(arguments: Arguments) -> None:
    from espalier_pipelines.cluster.experiments import push_experiment

    settings, transport, record = settings_in(arguments), Transport(arguments["store"]), json.loads(arguments["record"])
    if settings.cluster.git_remote:
        push_experiment(settings, record["name"], json.loads(arguments["built"]), transport)
    transport.store.write(_LAST_RUN, json.dumps(record).encode())
    transport.store.write(f"succeeded/{arguments['run']}", b"")


def notify(arguments: Arguments) -> None:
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
