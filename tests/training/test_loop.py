import json
import os
import signal
import sys

import numpy as np
import pytest
import torch
from safetensors.torch import load_file
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_map_only

from espalier.models.detector import Detector
from espalier.models.spec import Spec
from espalier.training import feed
from espalier.training.batch_size import activation_bytes, fitted_batch
from espalier.training.device import Compute
from espalier.training.images import decode_images
from espalier.training.loop import DivergedError, Observer, fit
from espalier.training.settings import AugmentSettings, TrainSettings
from espalier.training.snapshots import Snapshots
from espalier.training.trainer import Trainer
from espalier.training.validation import Validator
from espalier_edge.views import Framing
from helpers import command, read, texture

FRAMING = Framing(width=128, height=128)
SPEC = Spec(recipe="yolo11n", framing=FRAMING, iou=0.6, max_detections=100)
NEEDS_A_CARD = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")
DEVICES = pytest.mark.parametrize("device", ["cpu", pytest.param("cuda", marks=NEEDS_A_CARD)])
DETECTORS = pytest.mark.parametrize("name", ["yolo11n", "yolo26n", "espalier"])


class ScriptedValidator(Validator):
    """Gives the scores that a test needs, and remembers the weights that it saw."""

    def __init__(self, examples, scores):
        super().__init__(examples[:1], ["a"], SPEC)
        self.scores, self.seen = iter(scores), []

    def score(self, detector, compute, batch):
        self.seen.append(next(detector.parameters()).clone().cpu())
        return {"map50_95": next(self.scores)}


@pytest.fixture(scope="module")
def examples(scenes):
    reading = read(scenes)
    return reading.dataset.examples(reading.read_photo)[:8]


def trainer(examples, *names, device="cpu", **settings):
    detectors = []
    for name in names or ["yolo11n"]:
        torch.manual_seed(0)
        detectors.append(Detector(name, 3))
    train = TrainSettings(batch=4, device=device, **settings)
    return Trainer(detectors, decode_images(examples, FRAMING), train, AugmentSettings())


def weights(detector):
    return torch.cat([value.flatten().float().cpu() for value in detector.state_dict().values()])


def after_all_steps(training):
    list(training.run(range(training.schedule.steps)))
    return [weights(learner.average) for learner in training.learners]


@DETECTORS
@DEVICES
def test_a_detector_learns_to_find_its_training_objects(examples, name, device):
    figures, training = {}, trainer(examples, name, device=device, steps=250)
    fit(training, Validator(examples, list("abc"), SPEC), Observer(validated=figures.__setitem__))
    assert figures[250][0]["val/map50"] > 0.1


def test_it_stops_early_and_keeps_the_best_weights(examples):
    validator, figures = ScriptedValidator(examples, [0.1, 0.5, 0.4, 0.3, 0.9]), {}
    (fitted,) = fit(trainer(examples, steps=40, patience=2), validator, Observer(validated=figures.__setitem__))
    assert (fitted.best_step, fitted.steps_done, list(figures)) == (4, 8, [2, 4, 6, 8])
    assert torch.equal(next(fitted.detector.parameters()), validator.seen[1])
    assert not torch.equal(validator.seen[1], validator.seen[3])


def test_a_loss_that_is_not_a_number_is_an_error(examples):
    training = trainer(examples, steps=4)
    next(training.learners[0].detector.parameters()).data.fill_(float("nan"))
    with pytest.raises(DivergedError, match=r"train\.learning_rate"):
        fit(training, ScriptedValidator(examples, [0]), Observer())


def test_candidates_that_share_a_stream_learn_what_each_would_alone(examples):
    together = after_all_steps(trainer(examples, "yolo11n", "yolo26n", steps=5))
    for name, shared in zip(("yolo11n", "yolo26n"), together, strict=True):
        assert torch.equal(shared, after_all_steps(trainer(examples, name, steps=5))[0])


@pytest.fixture(scope="module")
def unbroken(examples):
    return finish(examples, None)


def finish(examples, snapshots, stepped=lambda _done: None, name="yolo11n"):
    training, curve = trainer(examples, name, steps=12), {}
    (fitted,) = fit(
        training, Validator(examples[:2], list("abc"), SPEC), Observer(stepped, curve.__setitem__), snapshots
    )
    losses = {step: figures[0]["train/class_loss"] for step, figures in curve.items()}
    return weights(fitted.detector).tolist(), weights(training.learners[0].detector).tolist(), losses


def terminate_at(step):
    return lambda done: done == step and os.kill(os.getpid(), signal.SIGTERM)


@pytest.mark.parametrize("step", [1, 4, 7, 12])
def test_sigterm_saves_and_the_resumed_run_is_the_unbroken_one(examples, unbroken, tmp_path, step):
    with pytest.raises(KeyboardInterrupt):
        finish(examples, Snapshots(tmp_path, 3600), terminate_at(step))
    steps = []
    assert finish(examples, Snapshots(tmp_path, 3600), steps.append) == unbroken
    assert steps == list(range(step + 1, 13))


def test_muon_resumes_with_its_momentum(examples, tmp_path):
    with pytest.raises(KeyboardInterrupt):
        finish(examples, Snapshots(tmp_path, 3600), terminate_at(7), "espalier")
    assert finish(examples, Snapshots(tmp_path, 3600), name="espalier") == finish(examples, None, name="espalier")


def test_a_torn_snapshot_loses_only_its_interval(examples, unbroken, tmp_path):
    with pytest.raises(KeyboardInterrupt):
        finish(examples, Snapshots(tmp_path, 0), terminate_at(6))
    newest = max(tmp_path.iterdir())
    with newest.open("r+b") as file:
        file.seek(newest.stat().st_size // 2)
        file.write(bytes(4096))
    steps = []
    assert finish(examples, Snapshots(tmp_path, 3600), steps.append) == unbroken
    assert steps[0] == 6


def test_a_full_disk_loses_neither_the_run_nor_the_last_snapshot(examples, unbroken, tmp_path, capsys):
    import resource

    before = resource.getrlimit(resource.RLIMIT_FSIZE)

    def fill_the_disk(done):
        if done == 4:  # from now on, writes fail part of the way through
            resource.setrlimit(resource.RLIMIT_FSIZE, (2**24, before[1]))

    try:
        assert finish(examples, Snapshots(tmp_path, 0), fill_the_disk) == unbroken
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)
    assert "No snapshot could be saved" in capsys.readouterr().err
    assert len(list(tmp_path.iterdir())) == 2
    steps = []
    assert finish(examples, Snapshots(tmp_path, 3600), steps.append) == unbroken
    assert steps[0] == 4


class Recording(TorchDispatchMode):
    def __init__(self):
        super().__init__()
        self.calls = []

    def __torch_dispatch__(self, operation, types, arguments=(), options=None):
        if "profiler" not in str(operation):
            self.calls.append(
                (str(operation), str(tree_map_only(torch.Tensor, torch.Tensor.size, (arguments, options))))
            )
        return operation(*arguments, **(options or {}))


@DETECTORS
def test_a_step_is_the_same_program_every_time(examples, name):
    """What a CUDA graph needs, shown without a card: no value is read back, and no constant changes."""
    training = trainer(examples, name, steps=100)
    training._feed._planner._coarse_padding = True
    list(training.run(range(2)))
    programs = []
    for batch in training._feed.batches(range(2, 100, 97)):
        with Recording() as recording:
            training.step(batch)
        programs.append(recording.calls)
    assert len(programs[0]) > 1000
    assert programs[0] == programs[1]
    assert not [call for call, _ in programs[0] if "_local_scalar" in call or "nonzero" in call or "lift_fresh" in call]


@NEEDS_A_CARD
@pytest.mark.parametrize("names", [("yolo11n",), ("yolo11n", "yolo26n"), ("espalier",)])
@pytest.mark.parametrize("resident_share", [0.3, 0])
def test_captured_equals_uncaptured(examples, names, resident_share, monkeypatch):
    monkeypatch.setattr(feed, "_RESIDENT_SHARE_OF_CARD", resident_share)
    captured, plain = (
        trainer(examples, *names, device="cuda", steps=8, precision="float32", capture=capture)
        for capture in (True, False)
    )
    monkeypatch.setattr(torch.backends.cudnn, "benchmark", False)
    monkeypatch.setattr(torch.backends.cudnn, "deterministic", True)
    start = [weights(learner.average) for learner in plain.learners]
    for ours, expected, first in zip(after_all_steps(captured), after_all_steps(plain), start, strict=True):
        assert (ours - expected).norm() < 0.02 * (expected - first).norm()
    assert captured.captured._graphs
    torch.testing.assert_close(captured.loss_totals, plain.loss_totals, rtol=0.02, atol=1e-3)


@NEEDS_A_CARD
def test_a_model_that_cannot_be_captured_trains_and_says_so(examples, capsys):
    training = trainer(examples, device="cuda", steps=6)
    layer = next(each for each in training.learners[0].detector.modules() if isinstance(each, torch.nn.Conv2d))
    layer.register_forward_pre_hook(lambda _module, inputs: inputs[0].sum().item() and None)
    assert after_all_steps(training)[0].isfinite().all()
    assert "cannot be captured" in capsys.readouterr().err
    later = trainer(examples, device="cuda", steps=6)
    assert after_all_steps(later)[0].isfinite().all()
    assert later.captured._graphs
    assert torch.rand(2, device="cuda").isfinite().all()


SCRIPT = """
import contextlib, json, resource, sys
import numpy as np, torch
from safetensors.torch import save_file
from espalier.models.detector import Detector
from espalier.training.device import Compute
from espalier.training.images import Images
from espalier.training.processes import process_group
from espalier.training.settings import AugmentSettings, TrainSettings
from espalier.training.trainer import Trainer

job = json.loads(sys.argv[1])
settings = TrainSettings(device="cpu", precision="float32", **job["train"])
random, side = np.random.default_rng(0), job["side"]
pixels = random.integers(256, size=(8, side, side, 3), dtype=np.uint8)
corners = random.uniform(0, side - 24, (8, job["boxes"], 2))
xyxy = np.concatenate([corners, corners + 24], axis=2)
images = Images((pixels[n % 8], xyxy[n % 8], np.zeros(job["boxes"])) for n in range(job["images"]))
with process_group(Compute.chosen_by(settings)) if settings.processes > 1 else contextlib.nullcontext():
    torch.manual_seed(0)
    detector = Detector("yolo11n", 1)
    start = torch.cat([p.detach().flatten() for p in detector.parameters()])
    trainer = Trainer([detector], images, settings, AugmentSettings())
    if job.get("frozen_statistics"):
        for layer in detector.modules():
            if isinstance(layer, torch.nn.BatchNorm2d):
                layer.eval().running_var.fill_(0.3)
    list(trainer.run(range(settings.steps)))
    change = torch.cat([p.detach().flatten() for p in detector.parameters()]) - start
    peak = torch.tensor(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20)
    save_file({"change": change, "peak_gb": peak}, f"{trainer.compute.rank}.safetensors")
"""


def train_apart(folder, **job):
    folder.mkdir()
    (folder / "job.py").write_text(SCRIPT)
    processes = job["train"].get("processes", 1)
    launch = f"from espalier.training.processes import *; run_in_processes({processes}, 'job', {json.dumps(job)!r})"
    command(sys.executable, *(["-c", launch] if processes > 1 else ["job.py", json.dumps(job)]), cwd=folder)
    return [load_file(path) for path in sorted(folder.glob("*.safetensors"))]


def test_two_processes_learn_what_one_does(tmp_path):
    """Batch statistics are each process's own, so they are held still here; all else must then be equal."""
    job = {"side": 64, "boxes": 3, "images": 8, "frozen_statistics": True}
    (one,) = train_apart(tmp_path / "one", train={"batch": 8, "steps": 6}, **job)
    first, second = train_apart(tmp_path / "two", train={"batch": 8, "steps": 6, "processes": 2}, **job)
    assert torch.equal(first["change"], second["change"])
    assert (first["change"] - one["change"]).norm() < 0.01 * one["change"].norm()


def test_memory_grows_with_neither_the_photos_nor_a_trays_boxes(tmp_path):
    def peak(name, boxes, images):
        job = {"side": 320, "boxes": boxes, "images": images, "train": {"batch": 4, "steps": 2}}
        return train_apart(tmp_path / name, **job)[0]["peak_gb"]

    usual = peak("usual", boxes=5, images=8)
    assert peak("many", boxes=5, images=2000) < usual + 0.2  # the pixels are 0.6 GB
    assert peak("dense", boxes=1500, images=8) < usual + 0.2


@pytest.mark.parametrize(
    ("images", "room", "processes", "batch"),
    [
        (10**5, np.inf, 1, 16),
        (300, 500, 1, 16),
        (10**5, 500, 1, 64),
        (10**5, 40, 1, 32),
        (300, 5, 1, 4),
        (300, 5, 2, 8),
        (300, 99, 3, 18),
    ],
)
def test_the_batch_fits_the_card(images, room, processes, batch):
    assert fitted_batch(images, room, processes) == batch


def test_activations_are_measured_for_each_image():
    detector, compute = Detector("yolo11n", 1), Compute(torch.device("cpu"), torch.float32, 1)
    small, large = (activation_bytes(detector, side, side, compute) for side in (64, 128))
    assert large == pytest.approx(4 * small, rel=0.05)
    assert small > 20 * texture(0, 64, 64).nbytes


@pytest.mark.parametrize(
    ("settings", "images", "steps"), [({"steps": 7}, 100, 7), ({"epochs": 3}, 100, 19), ({}, 50, 1500), ({}, 800, 5000)]
)
def test_the_length_of_a_run(settings, images, steps):
    assert TrainSettings(**settings).total_steps(images, batch=16) == steps
