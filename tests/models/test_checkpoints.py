import copy
import json
import os

import pytest
import torch
from ultralytics.nn.tasks import DetectionModel

from espalier.models.checkpoint import Checkpoint
from espalier.models.designs import DESIGNS
from espalier.models.detector import Decoded, Detector
from espalier.models.export import ExportError, check_parity, to_onnx
from espalier.models.pretrained import WeightsError, from_ultralytics
from espalier_edge.errors import InputError
from helpers import texture
from networks import settled

STOCK = pytest.mark.parametrize("name", ["yolo11n", "yolo26n"])


def save_stock(path, name):
    """As ultralytics' trainer saves: the whole module, pickled, in half precision."""
    network = settled(DetectionModel(f"{name}.yaml", verbose=False))
    network.names = {n: "apple" if n == 47 else f"thing {n}" for n in range(80)}
    torch.save({"model": None, "ema": network.half()}, path)
    return network.float()


@STOCK
def test_decoding_agrees_with_ultralytics(name):
    detector, images = settled(Detector(name, 3)), torch.rand(2, 3, 64, 96)
    reference = copy.deepcopy(detector.network)
    reference.model[-1].xyxy = True
    torch.testing.assert_close(torch.cat(Decoded(detector, 96, 64)(images), 1), reference(images)[0], atol=1e-3, rtol=0)


@STOCK
def test_the_export_matches_torch_and_another_models_does_not(name):
    detector, other = settled(Detector(name, 3)), settled(Detector(name, 3))
    inputs = [texture(0), texture(1)]
    assert check_parity(detector, {"model.onnx": to_onnx(detector, 96, 64)}, inputs)["boxes"] < 0.05
    with pytest.raises(ExportError):
        check_parity(detector, {"model.onnx": to_onnx(other, 96, 64)}, inputs)


@STOCK
def test_a_pt_file_starts_a_detector_that_saves_and_reloads_with_its_widths(name, tmp_path):
    source, images = save_stock(tmp_path / "stock.pt", name), torch.rand(1, 3, 64, 96)
    started = from_ultralytics(tmp_path / "stock.pt", DESIGNS[name], ["leaf", "apple"])
    Checkpoint(started, ["leaf", "apple"]).save(tmp_path / "checkpoint")
    reloaded = Checkpoint.load(tmp_path / "checkpoint")

    source.model[-1].xyxy = True
    boxes, scores = Decoded(reloaded.detector, 96, 64).eval()(images)
    expected = source(images)[0]
    torch.testing.assert_close(boxes, expected[:, :4], atol=1e-3, rtol=0)
    torch.testing.assert_close(scores[:, 1], expected[:, 4 + 47])
    assert reloaded.classes == ["leaf", "apple"]


def test_another_architectures_file_is_refused(tmp_path):
    save_stock(tmp_path / "other.pt", "yolo26n")
    with pytest.raises(WeightsError, match="not an unfused yolo11n"):
        from_ultralytics(tmp_path / "other.pt", DESIGNS["yolo11n"], ["a"])


def test_a_pt_file_cannot_run_code(tmp_path):
    class MakesAFolder:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "ran"),)

    torch.save({"model": MakesAFolder()}, tmp_path / "odd.pt")
    with pytest.raises(WeightsError):
        from_ultralytics(tmp_path / "odd.pt", DESIGNS["yolo11n"], ["a"])
    assert not (tmp_path / "ran").exists()


def test_damaged_and_newer_checkpoints_are_named(tmp_path):
    Checkpoint(Detector("yolo11n", 1), ["a"]).save(tmp_path)
    os.truncate(tmp_path / "weights.safetensors", 1000)
    with pytest.raises(InputError, match=r"weights\.safetensors is missing or damaged"):
        Checkpoint.load(tmp_path)
    (tmp_path / "checkpoint.json").write_text(json.dumps({"format": 99}))
    with pytest.raises(InputError, match="Upgrade"):
        Checkpoint.load(tmp_path)
