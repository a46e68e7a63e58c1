import json
import os
import re
import shutil
import signal
import subprocess

import pytest

from espalier.data.dataset import Dataset
from espalier_edge.bundle import Bundle
from espalier_pipelines.params import read_document
from helpers import CHECKOUT, LEAN, SMALL, activated, command, espalier, write_files

TINY = (*LEAN, *SMALL, "-S", "model.size=64", "-S", "train.steps=4")


def run(project, *arguments):
    done = espalier("run", "--project", project, "--json", *arguments)
    return json.loads(done.stdout), done.stderr


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_a_run_learns_and_promotes(trained, bundle):
    folder, summary = trained
    assert (summary["verdict"], summary["synthetic"]) == ("promote", True)
    assert 0.1 < summary["map50_95"] < summary["map50"] <= 1
    assert summary["latency_ms"] > 0
    assert "These photos are synthetic" in (folder / summary["report"]).read_text()
    assert bundle.manifest.lineage["settings"]["train"]["steps"] == 400
    assert json.loads(espalier("report", "--project", folder, "--json").stdout) == summary
    assert json.loads(espalier("registry", "show", "--project", folder).stdout)["bundle"] == summary["bundle"]


def test_evaluate_gives_the_gates_score_on_the_same_photos(trained, bundle, tmp_path):
    folder, summary = trained
    data = shutil.copytree(folder / "data" / "raw", tmp_path / "data")
    tested = set(Dataset.load(folder / "outputs" / "test_set").images["file"])
    for photo in (data / "images").iterdir():
        if f"images/{photo.name}" not in tested:
            photo.unlink()
    scores = json.loads(espalier("evaluate", bundle.path, data, "--json").stdout)
    assert (scores["map50_95"], scores["f1"]) == pytest.approx((summary["map50_95"], summary["f1"]))


def test_the_same_command_again_trains_and_registers_nothing(project, trained):
    summary, log = run(project)
    assert "Training" not in log
    assert [summary[key] for key in ("version", "verdict", "map50")] == [1, "promote", trained[1]["map50"]]


def relabel(project, split):
    """Move one box, keeping the file's size and modification time, as a careless cache would not notice."""
    photo = Dataset.load(project / "outputs" / f"{split}_set").images["file"][0]
    path = project / "data" / "raw" / photo.replace("images/", "labels/").replace(".jpg", ".txt")
    before, text = path.stat(), path.read_text()
    path.write_text(text[:6] + str((int(text[6]) + 5) % 10) + text[7:])
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


def test_a_changed_label_reruns_what_depends_on_it(project, bundle):
    relabel(project, "test")
    summary, log = run(project)
    assert "Training" not in log
    assert (summary["verdict"], summary["reason"]) == ("reject", "It is the same model as the champion.")
    assert Bundle.open(project / summary["bundle"]).manifest.lineage["data"] != bundle.manifest.lineage["data"]

    run(project, *TINY)
    relabel(project, "train")
    assert "Training" in run(project)[1]
    versions = json.loads(espalier("registry", "list", "--json", cwd=project).stdout)
    assert [version["champion"] for version in versions] == [True, False, False, False]


def test_dvc_by_hand_leaves_the_registry_alone(project):
    registry = contents(project / "registry")
    assert "'train@espalier' didn't change" in command("dvc", "repro", cwd=project).stdout
    command("dvc", "exp", "run", "-n", "brief", "-S", "train.steps=3", "-S", "+int8.enabled=false", cwd=project)
    table = command("dvc", "exp", "show", "--csv", "--drop", "(outputs|store)/[^:]*$", cwd=project).stdout
    assert "brief" in table
    assert "synthetic_val_map50_95" in table
    assert table.splitlines()[0].count(",") < 30
    assert "map50.tsv" in command("dvc", "plots", "show", "--json", cwd=project).stdout
    assert contents(project / "registry") == registry
    assert "train.batch" in command("dvc", "exp", "run", "-S", "train.batch=0", cwd=project, status=255).stderr


@pytest.mark.soak
def test_the_checkout_is_a_project(scenes, tmp_path):
    for name in (".dvc/config", ".dvc/.gitignore", ".dvcignore", ".gitignore", "dvc.yaml", "params.yaml"):
        write_files(tmp_path, {name: (CHECKOUT / name).read_bytes()})
    for git in (["init"], ["add", "."], ["commit", "-m", "Checkout"]):
        command("git", *git, cwd=tmp_path)
    shutil.copytree(scenes, tmp_path / "data" / "raw")
    options = ("recipes=[yolo11n]", "model.size=64", "train.steps=4", "runtimes=[]")
    command("dvc", "exp", "run", *(word for option in options for word in ("-S", option)), cwd=tmp_path)
    assert Bundle.open(tmp_path / "outputs" / "winner" / "bundle").manifest.classes == ["pellet", "shell", "stone"]
    assert not (tmp_path / "registry").exists()


def test_a_lost_ledger_is_not_silently_started_again(project):
    shutil.rmtree(project / "store" / "history")
    assert "dvc checkout" in espalier("run", "--project", project, status=2).stderr


def test_an_interrupted_run_keeps_its_finished_stages(scenes, tmp_path):
    before = contents(scenes)
    arguments = ["espalier", "run", scenes, "--project", tmp_path, *TINY, "-S", "train.steps=100000"]
    with subprocess.Popen(arguments, env=activated(), stderr=subprocess.PIPE, text=True, process_group=0) as process:
        next(line for line in process.stderr if line.startswith("Training"))
        os.killpg(process.pid, signal.SIGINT)
        log = process.stderr.read()
    assert process.returncode == 1
    assert "Finished stages are kept" in log
    assert "Traceback" not in log
    assert {"ingest", "split", "validate", "plan@espalier"} <= read_document(tmp_path / "dvc.lock")["stages"].keys()

    _, log = run(tmp_path, "-S", "train.steps=2")
    assert "Training" in log
    assert "Photos:" not in log
    assert contents(scenes) == before


def test_the_demo_updates_a_fleet_and_its_budget_is_pinned(tmp_path):
    summary = json.loads(espalier("demo", "--project", tmp_path, "--budget", "10s", "--json").stdout)
    assert summary["synthetic"]
    assert list(summary["fleet"].values()) == ["version 1"] * 3
    assert summary["served_counts"].keys() == summary["true_counts"].keys()
    assert read_document(tmp_path / "params.yaml")["budget"]["steps"]


def test_check_gives_the_splits_in_their_order(scenes):
    said = espalier("check", scenes, "-S", "split.val=0.1", "-S", "split.test=0.3").stdout
    assert re.search(r"\d+ train, \d+ val, \d+ test", said)
