"""The Kubeflow graph in kfp's local runner, against real MinIO, MLflow, git and a real fleet."""

import contextlib
import json
import shutil
import signal
import subprocess
import sys

import pytest
from kfp import local
from mlflow import MlflowClient

from espalier.data.synthetic import make_scene, write_scenes
from espalier.registry.registry import Registry
from espalier_edge.errors import InputError
from espalier_edge.photos import encode
from espalier_fleet.client import Fleet
from espalier_fleet.controller import operator_token
from espalier_pipelines.cluster.arguments import encode as as_parameter
from espalier_pipelines.cluster.pipeline import build_pipeline
from espalier_pipelines.cluster.transport import SKIPPED, Transport
from espalier_pipelines.graph import STAGES, location
from espalier_pipelines.launching import launched
from espalier_pipelines.params import from_changes, load
from espalier_pipelines.preflight import preflight
from helpers import LEAN, SMALL, activated, command, espalier
from servers import eventually, free_port, http, recording, running

pytestmark = pytest.mark.filterwarnings(
    "ignore:You may be attemping", "ignore:.*local runner", "ignore:.*ocal execution"
)


@contextlib.contextmanager
def mlflow_server(folder):
    port = free_port()
    options = ("--backend-store-uri", f"sqlite:///{folder}/mlflow.db", "--port", port, "--workers", 1)
    quiet = activated() | {"MLFLOW_SERVER_ENABLE_JOB_EXECUTION": "false"}
    with running(sys.executable, "-m", "mlflow", "server", *options, cwd=folder, env=quiet):
        eventually(lambda: http().get(f"http://127.0.0.1:{port}/health").is_success, 120)
        yield f"http://127.0.0.1:{port}"


def upload(s3, folder):
    for path in folder.rglob("*.*"):
        s3.upload_file(str(path), "plant", f"python3.14/{path.relative_to(folder)}")


def pod_command(name, arguments):
    code = f"from espalier_pipelines.cluster.pods import run_step; run_step({name!r}, {arguments})"
    return [sys.executable, "-c", code]


def test_two_nights_with_growing_data(s3, scenes, tmp_path, monkeypatch, capfd):
    data, project, remote = shutil.copytree(scenes, tmp_path / "data"), tmp_path / "project", tmp_path / "remote.git"
    upload(s3, data)
    monkeypatch.setenv("ESPALIER_FLEET_TOKEN", token := operator_token(tmp_path / "fleet"))
    with contextlib.ExitStack() as stack:
        mlflow = stack.enter_context(mlflow_server(tmp_path))
        serving = (
            "fleet",
            "serve",
            "--folder",
            tmp_path / "fleet",
            "--bundles",
            "s3://plant/fleet",
            "--poll-seconds",
            2,
        )
        fleet = Fleet(url := stack.enter_context(launched("espalier_pipelines", *serving, cwd=tmp_path)).url)
        (tmp_path / "line").write_text(fleet.enrol("line", {}).model_dump_json())
        agent = ("agent", tmp_path / "line", "--state", tmp_path / "state", "--runtime", "onnxruntime")
        device = http(stack.enter_context(launched("espalier_edge", *agent)).url)

        changes = {
            "registry": {"store": "s3://plant/registry", "mlflow": mlflow},
            "cluster": {"store": "s3://plant/runs", "git_remote": f"file://{remote}"},
            "fleet": {"url": url, "waves": [1], "soak_seconds": 0, "min_frames": 1},
            "gate": {"min_map50": 0.01},
        }
        options = [word for key, value in changes.items() for word in ("-S", f"{key}={json.dumps(value)}")]
        espalier("init", project, "--data", "s3://plant/python3.14", *LEAN, *SMALL, *options, "-S", "train.steps=70")
        command("git", "init", "--bare", remote)
        command("dvc", "remote", "add", "-d", "store", "s3://plant/dvc", cwd=project)
        command("git", "commit", "-am", "Name the remote", cwd=project)
        command("git", "push", remote, "HEAD", cwd=project)

        local.init(local.SubprocessRunner(use_venv=False), pipeline_root=str(tmp_path / "runs"), enable_caching=True)
        settings = load(project / "params.yaml")
        pipeline, registry = build_pipeline(settings), Registry(settings.registry)
        pipeline()
        (first,) = registry.index().versions
        write_scenes(data, 20, seed=4, side=192)
        upload(s3, data)
        longer = as_parameter(settings.train.model_dump() | {"steps": 300})
        pipeline(train=longer)
        logs = "".join(capfd.readouterr())
        pipeline(train=longer)
        idle = "".join(capfd.readouterr())

        _, second = registry.index().versions
        assert (second.decisions[0]["champion"], second.decisions[0]["verdict"]) == (first.bundle, "promote")
        assert second.decisions[0]["rivals"]["champion"]["new_photos"]["photos"] == 3
        assert ("Nothing has changed" in idle, "ingest" in idle) == (True, False)
        champion = MlflowClient(mlflow, mlflow).get_model_version_by_alias("detector", "champion")
        assert (champion.tags["bundle_hash"], champion.source[:19]) == (second.bundle, "s3://plant/registry")
        eventually(lambda: device.get("/health").json().get("bundle") == second.bundle)
        assert device.post("/v1/detect", content=encode(make_scene(9, 0, 192).pixels)).json()["detections"]

    pages = [path.read_text() for path in (tmp_path / "runs").rglob("page")]
    assert len(pages) == 2
    everything = "".join([logs, *pages, (registry.bundle(second).path / "bundle.json").read_text()])
    assert not [secret for secret in (token, "test-secret") if secret in everything]

    clone = tmp_path / "clone"
    command("git", "clone", remote, clone)
    command("dvc", "exp", "pull", "origin", cwd=clone)
    header, *rows = [line.split(",") for line in command("dvc", "exp", "show", "--csv", cwd=clone).stdout.splitlines()]
    assert "synthetic_val_map50_95" in header
    names = sorted(row[0] for row in rows if row[0].startswith("cluster-"))
    assert len(names) == 2
    assert "map50.tsv" in command("dvc", "plots", "diff", *names, "--json", cwd=clone).stdout

    # DVC, given the cluster's settings, trains the very same model.
    command("dvc", "exp", "apply", names[1], cwd=clone)
    weights = clone / "outputs/slots/espalier/trained/model/checkpoint/weights.safetensors"
    from_cluster = weights.read_bytes()
    command("dvc", "repro", "--force", "--single-item", "train@espalier", cwd=clone)
    assert weights.read_bytes() == from_cluster


def test_a_missing_bucket_fails_before_training_and_notifies(s3, tmp_path, monkeypatch, capfd):
    local.init(local.SubprocessRunner(use_venv=False), pipeline_root=str(tmp_path))
    with recording() as (url, requests):
        monkeypatch.setenv("ESPALIER_NOTIFY_URL", url)
        with pytest.raises(RuntimeError):
            build_pipeline(from_changes({"recipes": ["espalier"], "cluster.store": "s3://nowhere/runs"}))()
    assert "cluster.store: s3://nowhere/runs cannot be used" in "".join(capfd.readouterr())
    assert [body["state"] for _, _, body, _ in requests] == ["FAILED"]


def test_wrong_credentials_and_unreachable_servers_are_named(s3, monkeypatch, tmp_path):
    closed = f"http://127.0.0.1:{free_port()}"
    monkeypatch.setenv("ESPALIER_FLEET_TOKEN", "any")
    monkeypatch.chdir(tmp_path)
    for key in ("registry.mlflow", "fleet.url"):
        with pytest.raises(InputError, match=key):
            preflight(from_changes({key: closed}))
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", "hunter2")
    with pytest.raises(InputError, match=r"registry\.store") as raised:
        preflight(from_changes({"registry.store": "s3://plant/registry"}))
    assert "hunter2" not in str(raised.value)


def test_a_skipped_pod_fetches_nothing_else(tmp_path):
    store = str(tmp_path / "store")
    arguments = dict.fromkeys(STAGES["train"].inputs, "lost") | {"train_course": SKIPPED, "slot": "champion"}
    arguments |= {"store": store, "trained": str(tmp_path / "out" / "digest")}
    command(*pod_command("train", arguments))
    assert (tmp_path / "out" / "digest").read_text() == SKIPPED


def test_a_preempted_pod_resumes_from_the_object_store(s3, trained, tmp_path):
    transport = Transport("s3://plant/runs")
    arguments = {name: transport.publish(trained[0] / location(name, "espalier")) for name in STAGES["train"].inputs}
    arguments |= {"store": "s3://plant/runs", "code": "1", "slot": "espalier", "trained": str(tmp_path / "digest")}
    arguments |= {"train": '{"steps": 150, "batch": 4}', "augment": "{}", "resume": '{"seconds": 0.5}'}
    pod = pod_command("train", arguments)
    with subprocess.Popen(pod) as first:
        eventually(lambda: transport.store.keys("resume"))
        first.send_signal(signal.SIGKILL)
    assert "Resuming from step" in command(*pod).stderr
    assert transport.store.keys("resume") == []
    assert (transport.fetch((tmp_path / "digest").read_text(), tmp_path / "out") / "model" / "checkpoint").is_dir()
