import contextlib
import json

import pytest
from mlflow import MlflowClient

from espalier.data.dataset import Dataset
from espalier.evaluation.settings import GateSettings
from espalier.evaluation.verdict import Standing, against_champion, against_floor
from espalier.models.checkpoint import Checkpoint
from espalier.models.detector import Detector
from espalier.models.export import to_onnx
from espalier.registry.registry import Registry
from espalier.registry.settings import RegistrySettings
from espalier_edge.bundle import ONNX_FILE, Bundle
from espalier_edge.errors import InputError
from espalier_pipelines.execution import execute, project_folders
from espalier_pipelines.graph import RELEASE, location
from espalier_pipelines.settings import Settings


@pytest.mark.parametrize(
    ("challenger", "verdict"),
    [((0.52, 20), "promote"), ((0.48, 1), "reject"), ((0.495, 8.9), "promote"), ((0.505, 9.5), "reject")],
)
def test_a_challenger_must_be_better_or_as_good_and_faster(challenger, verdict):
    assert against_champion(Standing(*challenger), Standing(0.5, 10), GateSettings())[0] == verdict


def test_a_model_that_finds_nothing_is_rejected():
    assert against_floor(0.0, GateSettings())[0] == "reject"


@pytest.fixture
def registry(project):
    """A second, empty registry, with the trained project as the working directory."""
    with contextlib.chdir(project):
        yield Registry(RegistrySettings(model="other"))


def release():
    settings = Settings(registry=RegistrySettings(model="other"))
    for stage in RELEASE:
        execute(stage, settings, project_folders(stage, settings.recipes))
    return json.loads((location("report") / "summary.json").read_text())


def crown_an_untrained_model(registry, bundle, folder, trained_on=(), replacing=None):
    manifest = bundle.manifest.model_copy(update={"classes": ["stone", "weed"], "thresholds": [0.5, 0.5]})
    detector = Detector("yolo11n", 2)
    weak = Bundle.write(folder / "weak", manifest, {ONNX_FILE: to_onnx(detector, 160, 160)})
    Checkpoint(detector, manifest.classes).save(folder / "checkpoint")
    decision = {"verdict": "promote", "reason": "A test.", "champion": replacing}
    return registry.register(weak, folder / "checkpoint", list(trained_on), decision)


def test_a_better_model_with_other_classes_replaces_the_champion(registry, bundle, tmp_path):
    crown_an_untrained_model(registry, bundle, tmp_path)
    summary = release()
    assert (summary["verdict"], summary["version"]) == ("promote", 2)
    assert "more accurate than the champion" in summary["reason"]
    uri = "sqlite:///" + str(tmp_path / "project" / "registry" / "mlflow.db")
    assert MlflowClient(uri, uri).get_model_version_by_alias("other", "champion").tags["bundle_hash"] == bundle.hash


def test_photos_that_the_champion_trained_on_decide_nothing(registry, bundle, tmp_path):
    crown_an_untrained_model(registry, bundle, tmp_path, Dataset.load(location("test_set")).images["photo"])
    assert release()["verdict"] == "undecided"
    assert registry.champion().version == 1


def test_releasing_twice_changes_nothing(registry):
    assert release() == release()
    (entry,) = registry.entries()
    assert (entry.champion, len(entry.decisions)) == (True, 1)
    assert entry.trained_on == set(Dataset.load(location("train_set")).images["photo"])


def test_a_verdict_against_a_former_champion_moves_nothing(registry, bundle, tmp_path):
    release()
    with pytest.raises(InputError, match=r"champion .* changed"):
        crown_an_untrained_model(registry, bundle, tmp_path, replacing=None)
    assert registry.champion().bundle_hash == bundle.hash
