"""Starts and schedules runs, through kfp's own client."""

import contextlib
import json
import os
import sys
import tempfile
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import kfp
import urllib3
from kfp_server_api import ApiException

from espalier_edge.errors import InputError
from espalier_fleet.storage import S3_SCHEME
from espalier_pipelines.cluster.cron import kubeflow_cron
from espalier_pipelines.cluster.pipeline import build_pipeline, compiled
from espalier_pipelines.settings import Settings

TOKEN_VARIABLE = "ESPALIER_KUBEFLOW_TOKEN"


def submit(settings: Settings, afresh: bool) -> str:
    with _connected(settings) as (client, experiment, package):
        options = {"params": {"afresh": True}, "enable_caching": False} if afresh else {}
        return str(client.run_pipeline(experiment, _name(settings), package, **options).run_id)


def schedule(settings: Settings, cron: str | None) -> str | None:
    """The project has one schedule. Kubeflow cannot change one, so the new is made and then the old removed."""
    expression = cron and kubeflow_cron(cron)
    with _connected(settings) as (client, experiment, package):
        named = json.dumps({"predicates": [{"key": "name", "operation": "EQUALS", "stringValue": _name(settings)}]})
        old = client.list_recurring_runs(page_size=100, experiment_id=experiment, filter=named).recurring_runs or []
        made = expression and client.create_recurring_run(
            experiment,
            _name(settings),
            cron_expression=expression,
            pipeline_package_path=package,
            max_concurrency=1,
            no_catchup=True,
        )
        for each in old:
            if each.display_name == _name(settings):
                client.delete_recurring_run(each.recurring_run_id)
        return made.recurring_run_id if made else None


def _name(settings: Settings) -> str:
    return f"espalier-{settings.registry.model}"


@contextlib.contextmanager
def _connected(settings: Settings) -> Iterator[tuple[Any, str, str]]:
    """The client, the id of the project's experiment, and the compiled pipeline's file."""
    cluster = settings.cluster
    _require_reachable_from_pods(settings)
    # The client prints links, and standard output is for results.
    with tempfile.TemporaryDirectory() as scratch, contextlib.redirect_stdout(sys.stderr):
        package = Path(scratch, "pipeline.yaml")
        package.write_text(compiled(build_pipeline(settings)), encoding="utf-8")
        try:
            with warnings.catch_warnings(action="ignore", category=FutureWarning):
                client = kfp.Client(cluster.host, existing_token=os.environ.get(TOKEN_VARIABLE), namespace="kubeflow")
            if cluster.namespace:
                client._context_setting["namespace"] = cluster.namespace  # its setter writes to the user's home
            yield (
                client,
                client.create_experiment(_name(settings), namespace=cluster.namespace).experiment_id,
                str(package),
            )
        except (ApiException, urllib3.exceptions.HTTPError, TimeoutError, OSError) as error:
            cause = f"{error.status} {error.reason}" if isinstance(error, ApiException) else type(error).__name__
            raise InputError(
                f"cluster.host: {cluster.host} cannot be used ({cause}). "
                f"Check it, cluster.namespace and {TOKEN_VARIABLE}."
            ) from error


def _require_reachable_from_pods(settings: Settings) -> None:
    if not settings.cluster.host:
        raise InputError("cluster.host is not set. Give the address of Kubeflow Pipelines with -S cluster.host=URL.")
    places = [("cluster.store", settings.cluster.store or ""), ("registry.store", settings.registry.store)]
    places += [("data.source", source) for source in settings.data.sources]
    places += [(f"weights.{name}", path) for name, path in settings.weights.items()]
    places += [(f"profiles.{name}.file", profile.file) for name, profile in settings.profiles.items()]
    if local := [setting for setting, place in places if not place.startswith(S3_SCHEME)]:
        raise InputError(f"Pods share nothing but the object store, so {', '.join(local)} must start with {S3_SCHEME}.")
