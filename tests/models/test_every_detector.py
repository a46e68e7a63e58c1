import contextlib
import copy

import pytest
import torch

from espalier.compression.distillation import Distiller
from espalier.compression.pruning import prune
from espalier.compression.settings import Distillation, Pruning
from espalier.models.checkpoint import Checkpoint, widths_of
from espalier.models.counting import flops_of
from espalier.models.designs import DESIGNS, Apple, Gc
from espalier.models.detector import Decoded, Detector
from espalier.models.export import ExportError, check_parity, to_ncnn, to_onnx
from espalier.training.images import decode_images
from espalier.training.settings import AugmentSettings, TrainSettings
from espalier.training.trainer import Trainer
from espalier_edge.views import Framing
from helpers import read, texture
from networks import pictures, settled

WIDTH, HEIGHT = 128, 64
NOT_IN_NCNN = (Apple(deformable=True),)
EVERY = DESIGNS | {
    "apple-p6": Apple(pyramid="p6"),
    "apple-deformable": Apple(deformable=True),
    "gc-v8": Gc(base="yolov8"),
}


@pytest.fixture(scope="module")
def images(scenes):
    reading = read(scenes)
    return decode_images(reading.dataset.examples(reading.read_photo)[:8], Framing(width=WIDTH, height=HEIGHT))


def stepped(detector, images, term=None):
    before = copy.deepcopy(detector.state_dict())
    trainer = Trainer([detector], images, TrainSettings(steps=2, batch=4, device="cpu"), AugmentSettings(), [term])
    list(trainer.run(range(2)))
    assert trainer.loss_totals.isfinite().all()
    assert (trainer.loss_totals[0, -1] > 0) == bool(term)
    # Several processes need a gradient for every parameter.
    assert all(weight.grad is not None for weight in detector.parameters() if weight.requires_grad)
    assert not torch.equal(*(next(iter(state.values())) for state in (before, detector.state_dict())))
    return detector


def outputs(detector):
    with torch.no_grad():
        return Decoded(detector, WIDTH, HEIGHT).eval()(pictures(2))


@pytest.mark.parametrize("design", EVERY.values(), ids=EVERY)
def test_step_fold_prune_save_reload_distil_and_export(design, images, tmp_path):
    torch.manual_seed(0)
    whole = settled(stepped(Detector(design, 3), images))
    torch.testing.assert_close(outputs(copy.deepcopy(whole).fold().fold()), outputs(whole), atol=2e-3, rtol=1e-3)

    pruned = prune(whole, Pruning(speedup=2), WIDTH, HEIGHT)
    assert 2 <= flops_of(whole, WIDTH, HEIGHT) / flops_of(pruned, WIDTH, HEIGHT) < 2.8
    Checkpoint(pruned, ["a", "b", "c"]).save(tmp_path)
    reloaded = Checkpoint.load(tmp_path).detector
    torch.testing.assert_close(outputs(reloaded), outputs(pruned), atol=1e-4, rtol=1e-4)

    every_loss = Distillation(bckd=1, l1=1, l2=1, cwd=1, mimic=1)
    distilled = settled(stepped(reloaded, images, Distiller(reloaded, Detector(design, 3), every_loss)))
    assert widths_of(distilled) == widths_of(pruned)
    files, photos = {"model.onnx": to_onnx(distilled, WIDTH, HEIGHT)}, [texture(0, WIDTH, HEIGHT)]
    for runtime in ("onnxruntime", "openvino"):
        assert check_parity(distilled, files, photos, runtime)["boxes"] < 0.05
    with pytest.raises(ExportError) if design in NOT_IN_NCNN else contextlib.nullcontext():
        check_parity(distilled, to_ncnn(files["model.onnx"], WIDTH, HEIGHT), photos, "ncnn")
