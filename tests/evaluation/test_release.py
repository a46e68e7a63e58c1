import contextlib
import json
import shutil
from concurrent.futures import ThreadPoolExecutor

import onnx
import pytest
import torch
from mlflow import MlflowClient
from ultralytics import YOLO
from ultralytics.nn.tasks import DetectionModel

from espalier.data.dataset import Dataset
from espalier.models.checkpoint import Checkpoint
from espalier.models.detector import Decoded, Detector
from espalier.models.export import to_onnx, traced
from espalier.registry.importing import draft_of
from espalier.registry.index import StaleVerdictError
from espalier.registry.registry import Registry
from espalier.registry.settings import RegistrySettings
from espalier_edge.bundle import Bundle
from espalier_edge.errors import InputError
from espalier_edge.files import read_json, write_json
from espalier_edge.predictor import Predictor
from espalier_fleet import storage
from espalier_pipelines.execution import execute, project_folders
from espalier_pipelines.graph import STAGES, location
from espalier_pipelines.settings import Settings
from helpers import altered, command, espalier, texture
from networks import settled

SETTINGS = Settings(registry=RegistrySettings(model="other"))


@pytest.fixture
def registry(project):
    """A second, empty registry, with the trained project as the working directory."""
    with contextlib.chdir(project):
        yield Registry(SETTINGS.registry)


def release(*stages):
    for name in stages or ("gate", "register"):
        execute(STAGES[name], SETTINGS, project_folders(STAGES[name], []))
    return read_json(location("registration") / "registration.json")["default"]


def crown(registry, bundle, trained_on=(), tested_on=(), replacing=None):
    decision = {"profile": "default", "verdict": "promote", "reason": "A test.", "champion": replacing, "fit": True}
    return registry.register(bundle, None, trained_on, tested_on, decision)


@pytest.fixture
def weak(bundle, tmp_path):
    files = bundle.contents() | {"model.onnx": to_onnx(Detector("espalier", 2), 160, 160)}
    facts = {"classes": ["stone", "weed"], "thresholds": [0.5, 0.5], "self_test": [], "lineage": {}}
    return altered(bundle, tmp_path / "weak", files, unsupported={"ncnn": "a test"}, **facts)


def test_a_better_model_with_other_classes_replaces_the_champion_and_can_be_rolled_back(
    registry, bundle, weak, project
):
    crown(registry, weak, tested_on=Dataset.load(location("test_set")).images["photo"][:5])
    result = release()
    decision = result["decision"]
    assert (decision["verdict"], result["version"], decision["test_readings"]) == ("promote", 2, 1)
    assert "more accurate than the champion" in decision["reason"]
    assert decision["rivals"]["champion"]["new_photos"]["photos"] == decision["test_photos"] - 5

    def mirrored():
        uri = f"sqlite:///{project / 'registry' / 'mlflow.db'}"
        return MlflowClient(uri, uri).get_model_version_by_alias("other", "champion").tags["bundle_hash"]

    assert mirrored() == bundle.hash
    index = registry.block(2, "It misses stones.")
    assert (index.champion("default").number, mirrored()) == (1, weak.hash)
    assert [event.action for event in index.history] == ["promote", "promote", "rollback", "restore"]
    again = release()["decision"]
    assert (again["verdict"], again["test_readings"]) == ("reject", 2)


def test_photos_that_the_champion_trained_on_decide_nothing_but_a_person_can(registry, weak):
    crown(registry, weak, Dataset.load(location("test_set")).images["photo"])
    assert release()["decision"]["verdict"] == "undecided"
    assert registry.index().champion("default").number == 1
    assert registry.promote(2, "default", "I looked.").champion("default").number == 2


def test_a_model_that_lacks_one_of_the_champions_classes_is_left_to_a_person(registry, weak, tmp_path):
    crown(registry, altered(weak, tmp_path, lineage={"data": "last week's"}))
    decision = release()["decision"]
    assert (decision["verdict"], "no longer has weed" in decision["reason"]) == ("undecided", True)


def test_releasing_twice_changes_nothing(registry):
    assert release() == release()
    (version,) = registry.index().versions
    assert len(version.decisions) == len(registry.index().history) == 1
    assert registry.photos(version)[0] == set(Dataset.load(location("train_set")).images["photo"])


def test_a_run_that_lost_the_race_is_gated_again(registry, weak):
    release("gate")
    crown(registry, weak)
    decision = release("register")["decision"]
    assert (decision["verdict"], decision["champion"]) == ("promote", weak.hash)


def test_a_model_over_the_latency_limit_is_rejected(registry):
    path = location("winner") / "choice.json"
    write_json(path, read_json(path) | {"limit_ms": 0.001})
    assert "over the limit" in release()["decision"]["reason"]


def test_a_damaged_or_blind_model_can_never_be_champion(registry, weak):
    (location("winner") / "bundle" / "model.onnx").write_bytes(b"damaged")
    with pytest.raises(InputError, match="does not match"):
        release()
    shutil.rmtree(location("winner") / "bundle")
    shutil.copytree(weak.path, location("winner") / "bundle")
    assert release()["decision"]["verdict"] == "reject"
    with pytest.raises(InputError, match="below the floor"):
        registry.promote(1, "default", "Please.")


def test_a_version_that_changed_in_the_store_is_refused(registry, bundle):
    version = crown(registry, bundle)
    (registry.bundle(version).path / "self-test.png").write_bytes(b"")
    with pytest.raises(InputError, match="has changed since it was registered"):
        registry.promote(1, "default", "")


@pytest.mark.parametrize("place", ["folder", "s3"])
def test_of_runs_that_finish_together_one_wins(place, request, bundle, tmp_path):
    store = "s3://plant/registry" if place == "s3" and request.getfixturevalue("s3") else str(tmp_path / "registry")

    def finish(number):
        registry = Registry(RegistrySettings(store=store))
        registry._mirror.uri = None
        with contextlib.suppress(StaleVerdictError):
            return crown(registry, altered(bundle, tmp_path / str(number), recipe=str(number)))

    with ThreadPoolExecutor(6) as pool:
        (winner,) = filter(None, pool.map(finish, range(6)))
    registry = Registry(RegistrySettings(store=store))
    assert registry.index().versions == [winner]
    assert Predictor(registry.bundle(winner)).passes_self_test()


def test_an_outage_in_the_middle_of_a_push_registers_nothing(s3, bundle, monkeypatch):
    registry, write, writes = Registry(RegistrySettings(store="s3://plant/registry")), storage._Bucket.write, []

    def failing(self, key, data):
        if len(writes) == 2:
            s3.server.kill()
        writes.append(key)
        write(self, key, data)

    with monkeypatch.context() as patch, pytest.raises(InputError, match=r"registry\.store"):  # noqa: PT012
        patch.setattr(storage._Bucket, "write", failing)
        crown(registry, bundle)
    s3.start()
    assert registry.index().versions == []
    assert registry.bundle(crown(registry, bundle)).hash == bundle.hash


def test_a_device_profile_gets_its_own_winner_and_champion(project, tmp_path):
    profile = tmp_path / "pi.json"
    assert "ms on" in command("espalier-edge", "measure", project / "outputs" / "candidates", profile).stdout
    # On this device, the candidate that lost here is far the faster.
    winner, document = Bundle.open(project / "outputs" / "winner" / "bundle").manifest, read_json(profile)
    assert len(document["latencies"]) == 2
    for graph, latency in document["latencies"].items():
        latency |= {"median_ms": 90 if graph == winner.graph else 30, "processor": "Cortex-A72"}
    write_json(profile, document)

    options = ("-S", f"profiles.pi={{file: {profile}, latency_ms: 50}}")
    done = espalier("run", "--project", project, "--json", *options)
    own = json.loads(done.stdout)["profiles"]["pi"]
    assert "Training" not in done.stderr
    assert (own["verdict"], own["latency_ms"], own["measured_on"]["processor"]) == ("promote", 30, "Cortex-A72")
    assert Bundle.open(project / own["bundle"]).manifest.precision != winner.precision
    versions = json.loads(espalier("registry", "list", "--json", cwd=project).stdout)
    assert [each["profile"] for each in versions if each["champion"]] == ["default", "pi"]


@pytest.mark.parametrize(("name", "kind"), [("yolo11n", "pt"), ("yolo11n", "onnx"), ("yolov10n", "onnx")])
def test_an_imported_model_gives_ultralytics_boxes(name, kind, tmp_path):
    torch.manual_seed(0)
    network = settled(DetectionModel(f"{name}.yaml", nc=2, verbose=False))
    network.names, path = {0: "pellet", 1: "stone"}, tmp_path / "theirs.pt"
    torch.save({"model": network, "train_args": {}}, path)
    pixels = texture(1, 64, 64)
    (expected,) = YOLO(path).predict(pixels[..., ::-1].copy(), imgsz=64, conf=1e-5, max_det=1, verbose=False)
    if kind == "onnx":
        path = tmp_path / YOLO(path).export(format="onnx", imgsz=64, simplify=False)

    draft = draft_of(path, 64, 300, tmp_path / "draft")
    boxes, scores = Predictor(draft).runtime(pixels)
    assert draft.manifest.classes == ["pellet", "stone"]
    assert scores.max() == pytest.approx(expected.boxes.conf.item(), rel=1e-3)
    assert boxes[:, scores.max(axis=0).argmax()].clip(0, 64) == pytest.approx(expected.boxes.xyxy[0].numpy(), abs=0.1)


def test_todays_model_is_imported_as_the_first_champion(project, bundle, tmp_path):
    # Our own trained network, with the output and the names that ultralytics gives its exports.
    class AsUltralytics(torch.nn.Module):
        def __init__(self):
            super().__init__()
            self.decoded = Decoded(Checkpoint.load(project / "outputs/winner/checkpoint").detector, 160, 160)

        def forward(self, images):
            boxes, scores = self.decoded(images)
            return torch.cat([(boxes[:, :2] + boxes[:, 2:]) / 2, boxes[:, 2:] - boxes[:, :2], scores], 1)

    model = onnx.load_from_string(traced(AsUltralytics().eval(), 160, 160, ["output0"]))
    shutil.rmtree(project / "registry")
    espalier("init", project, "-S", "gate.min_map50=0.45")
    for names, status, said in [
        ({0: "cat", 1: "dog", 2: "cow"}, 2, "Match their names"),
        ({0: "stone", 1: "pellet", 2: "shell"}, 2, "below gate.min_map50"),
        (dict(enumerate(bundle.manifest.classes)), 0, "as the first champion"),
    ]:
        onnx.helper.set_model_props(model, {"names": str(names)})
        onnx.save(model, tmp_path / "today.onnx")
        done = espalier("registry", "import", tmp_path / "today.onnx", "--project", project, status=status)
        assert said in done.stdout + done.stderr
    summary = json.loads(espalier("run", "--project", project, "--json").stdout)
    rival = json.loads(espalier("registry", "show", 2, cwd=project).stdout)["decisions"][0]["rivals"]["champion"]
    assert (rival["recipe"], rival["test"]["map50"]) == ("imported", pytest.approx(summary["map50"], abs=0.1))
