import contextlib
import shutil

import pytest
from google.protobuf.json_format import ParseDict
from kfp import local
from kfp.pipeline_spec.pipeline_spec_pb2 import PipelineSpec

from espalier.registry.registry import Registry
from espalier_edge.bundle import Bundle
from espalier_pipelines.graph import STAGES
from espalier_pipelines.kubeflow_pipeline import build_pipeline
from espalier_pipelines.settings import load, read_document
from helpers import QUICK, espalier


def test_the_compiled_pipeline_has_every_stage_for_every_slot(tmp_path):
    espalier("cluster", "compile", "--image", "mine:1", "-S", "recipes=[yolo11n,yolo26n]", cwd=tmp_path)
    spec = ParseDict(read_document(tmp_path / "pipeline.yaml"), PipelineSpec())
    expected = [
        f"{name} {slot}".strip()
        for name, stage in STAGES.items()
        for slot in (["yolo11n", "yolo26n"] if stage.per_slot else [""])
    ]
    assert sorted(task.task_info.name for task in spec.root.dag.tasks.values()) == sorted(expected)
    assert {executor["container"]["image"] for _, executor in spec.deployment_spec["executors"].items()} == {"mine:1"}


@pytest.mark.filterwarnings("ignore:You may be attemping", "ignore:.*no effect in the current local runner")
def test_kubeflow_and_dvc_train_the_same_model(scenes, tmp_path):
    data = shutil.copytree(scenes, tmp_path / "python3.11" / "data")
    recipes = ("--recipe", "yolo11n", "--recipe", "yolo26n")
    espalier("run", data, "--project", tmp_path / "dvc", *recipes, *QUICK, "-S", "model.size=64", "-S", "train.steps=8")
    settings = load(tmp_path / "dvc" / "params.yaml")

    local.init(local.SubprocessRunner(use_venv=False), pipeline_root=str(tmp_path / "artifacts"))
    with contextlib.chdir(tmp_path):
        build_pipeline(settings)()
        (entry,) = Registry(settings.registry).entries()

    def models(root):
        return {
            manifest.recipe: manifest.files["model.onnx"]
            for manifest in (Bundle.open(path / "trained").manifest for path in root.rglob("exported"))
        }

    under_dvc = models(tmp_path / "dvc" / "outputs")
    assert len(under_dvc) == 2
    assert models(tmp_path / "artifacts") == under_dvc
    winner = Bundle.open(tmp_path / "dvc" / "outputs" / "winner" / "bundle")
    assert entry.bundle.manifest.lineage["data"] == winner.manifest.lineage["data"]
    assert len(list((tmp_path / "artifacts").rglob("report.html"))) == 1
