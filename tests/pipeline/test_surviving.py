import json
import os
import re
import shutil
import signal
import subprocess
import time

import psutil
import pytest

from espalier.data.ledger import History
from espalier.data.memo import cache_folder
from espalier.models.checkpoint import Checkpoint
from espalier.stages import train
from espalier.training.settings import AugmentSettings, ResumeSettings, TrainSettings
from espalier_edge.bundle import Bundle
from espalier_pipelines.execution import project_folders
from espalier_pipelines.graph import STAGES
from helpers import LEAN, activated, command, espalier

SHORT = (*LEAN, "-S", "model.size=64", "-S", "train.steps=200", "-S", "resume.seconds=0.5")
WEIGHTS = "outputs/slots/espalier/trained/model/checkpoint/weights.safetensors"


def kill_once_it_has_a_snapshot(project, *arguments):
    process = subprocess.Popen(["espalier", "run", "--project", project, *arguments], env=activated(), process_group=0)
    while not list(project.glob("outputs/resume/*/*.safetensors")):
        assert process.poll() is None
        time.sleep(0.05)
    os.killpg(process.pid, signal.SIGKILL)
    process.wait()


@pytest.mark.soak
def test_a_run_killed_under_dvc_ends_with_the_unbroken_runs_weights(project, tmp_path):
    unbroken = shutil.copytree(project, tmp_path / "unbroken")
    espalier("init", unbroken, *SHORT)
    command("dvc", "repro", "train", cwd=unbroken)

    kill_once_it_has_a_snapshot(project, *SHORT)
    # As in a restarted container, another process now has the id in DVC's lock.
    lock = project / ".dvc" / "tmp" / "rwlock"
    lock.write_text(re.sub(r'"pid": \d+', f'"pid": {os.getpid()}', lock.read_text()))
    assert "Resuming from step" in espalier("run", "--project", project).stderr
    assert (project / WEIGHTS).read_bytes() == (unbroken / WEIGHTS).read_bytes()
    curve = "outputs/slots/espalier/trained/model/curves/plots/metrics/train/box_loss.tsv"
    assert (project / curve).read_text() == (unbroken / curve).read_text()
    assert not list(project.glob("outputs/resume/*"))


def train_stage(project, attempt, folders=None, **settings):
    """As a pod would run it: with new output folders each time, and only the snapshots' volume kept."""
    inputs = {name: project / path for name, path in project_folders(STAGES["train"], [], "espalier").items()}
    outputs = {name: project / attempt / name for name in STAGES["train"].outputs}
    resume = ResumeSettings(folder=str(project / "volume"), seconds=0)
    chosen = TrainSettings(**{"batch": 8, "steps": 3, "device": "cpu"} | settings)
    train.run(train=chosen, augment=AugmentSettings(), resume=resume, **inputs | outputs | (folders or {}))
    return outputs["trained"] / "model"


def test_only_the_very_same_run_is_resumed(project, monkeypatch, capsys):
    def evicted(*_arguments):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(Checkpoint, "save", evicted)
        with pytest.raises(KeyboardInterrupt):
            train_stage(project, "evicted")
    train_stage(project, "other-settings", learning_rate=0.001)
    train_stage(project, "other-data", {"train_set": project / "outputs" / "val_set"})
    assert "Resuming" not in capsys.readouterr().err
    train_stage(project, "retried")
    assert "Resuming from step 3" in capsys.readouterr().err


@pytest.mark.soak
def test_two_processes_train_as_good_a_model(project, bundle):
    model = train_stage(project, "two", steps=400, processes=2)
    assert "in 2 processes" in json.loads((model / "checkpoint" / "training.json").read_text())["hardware"]
    reached = json.loads((model / "curves" / "metrics.json").read_text())["val"]["map50"]
    assert reached > bundle.manifest.metrics["val"]["map50"] - 0.15


def test_gc_frees_what_is_old_and_keeps_what_the_champion_needs(project, trained, monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    kill_once_it_has_a_snapshot(project, *SHORT)
    espalier("run", "--project", project, "-S", "train.steps=2")
    notes = project / "outputs" / "resume" / "notes"
    notes.mkdir()

    lines = espalier("gc", "--project", project).stdout.splitlines()
    assert [line.endswith(" 0.0 MB freed") for line in lines] == [True, True, False]
    espalier("gc", "--project", project, "--days", 0)
    assert (list(notes.parent.iterdir()), list(cache_folder().iterdir())) == ([notes], [])

    champion = json.loads(espalier("registry", "show", "--project", project).stdout)
    entry = project / "registry" / "detector" / Bundle.open(project / champion["bundle"]).hash[:16]
    assert Checkpoint.load(entry / "checkpoint").classes == ["pellet", "shell", "stone"]
    shutil.rmtree(project / "store")
    assert "left alone" in espalier("gc", "--project", project).stderr
    command("dvc", "checkout", cwd=project)
    assert len(History(project / "store" / "history").dataset(champion["lineage"]["data"]).images) == 60
    assert "Training" not in espalier("run", "--project", project).stderr


@pytest.mark.parametrize("number", [pytest.param(signal.SIGKILL, marks=pytest.mark.soak), signal.SIGTERM])
def test_two_processes_end_with_their_stage_and_resume(project, number):
    espalier("init", project, *SHORT, "-S", "train.processes=2", "-S", "train.threads=1", "-S", "train.steps=60")
    stage = ["espalier", "stage", "train", "espalier"]
    process = psutil.Popen(stage, cwd=project, env=activated())
    while not list(project.glob("outputs/resume/*/*.safetensors")):
        assert process.poll() is None
        time.sleep(0.05)
    family = process.children(recursive=True)
    process.send_signal(number)
    process.wait()
    _, alive = psutil.wait_procs(family, timeout=3)
    assert [member for member in alive if member.status() != psutil.STATUS_ZOMBIE] == []
    assert "Resuming from step" in command(*stage, cwd=project).stderr
