import os
import signal

import pytest
import torch

from espalier.compression.distillation import Distiller, UnfitTeacherError
from espalier.compression.settings import Distillation, Sparsity
from espalier.compression.sparsity import GroupLasso
from espalier.models.designs import Stock
from espalier.models.detector import Detector
from espalier.models.spec import Spec
from espalier.training.images import decode_images
from espalier.training.loop import Observer, fit
from espalier.training.settings import AugmentSettings, TrainSettings
from espalier.training.snapshots import Snapshots
from espalier.training.trainer import Trainer
from espalier.training.validation import Validator
from espalier_edge.views import Framing
from helpers import read
from networks import settled

SPEC = Spec(recipe="test", framing=Framing(width=64, height=64), iou=0.6, max_detections=100)
DEVICES = ["cpu", pytest.param("cuda", marks=pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU"))]


@pytest.fixture(scope="module")
def examples(scenes):
    reading = read(scenes)
    return reading.dataset.examples(reading.read_photo)[:4]


def trainer_of(examples, detectors, terms, **settings):
    train = TrainSettings(**{"batch": 4, "device": "cpu"} | settings)
    return Trainer(detectors, decode_images(examples, SPEC.framing), train, AugmentSettings(), terms)


@pytest.mark.parametrize("device", DEVICES)
def test_a_student_draws_nearer_to_its_teacher_than_the_control_does(examples, device):
    torch.manual_seed(0)
    student, control, teacher = (Detector("yolov8n", 3) for _ in range(3))
    control.load_state_dict(student.state_dict())
    for tower in teacher.network.model[-1].cv3:
        tower[-1].bias.data.fill_(2)
    term = Distiller(student, settled(teacher), Distillation(l2=20))
    trainer = trainer_of(examples, [student, control], [term, None], steps=15, device=device)
    list(trainer.run(range(15)))

    taught, untaught = (
        each(torch.rand(2, 3, 64, 64, device=device))[0].class_logits.mean() for each in (student, control)
    )
    assert taught > untaught + 0.2
    assert device == "cpu" or trainer.captured.works


@pytest.mark.parametrize("device", DEVICES)
def test_the_lasso_shrinks_scales(examples, device):
    sparse, control = Detector("yolov8n", 3), Detector("yolov8n", 3)
    trainer = trainer_of(
        examples, [sparse, control], [GroupLasso(sparse, Sparsity(strength=5))], steps=8, device=device
    )
    list(trainer.run(range(8)))
    assert sparse.network.model[5].bn.weight.mean() < control.network.model[5].bn.weight.mean() - 0.003


def test_adapters_sgd_and_wious_mean_all_resume_exactly(examples, tmp_path):
    def finish(snapshots=None, stepped=lambda _done: None):
        torch.manual_seed(0)
        student = Detector(Stock(family="yolov8", box_loss="enwiou"), 3)
        term = Distiller(student, Detector("yolo11n", 3), Distillation(bckd=1, cwd=1, layers=(4,)))
        trainer = trainer_of(examples, [student], [term], steps=4, optimiser="sgd")
        fit(trainer, Validator(examples[:1], list("abc"), SPEC), Observer(stepped), snapshots)
        return trainer.learners[0].state()

    with pytest.raises(KeyboardInterrupt):
        finish(Snapshots(tmp_path, 3600), lambda done: done == 2 and os.kill(os.getpid(), signal.SIGTERM))
    unbroken = finish()
    torch.testing.assert_close(finish(Snapshots(tmp_path, 3600)), unbroken, atol=0, rtol=0)
    assert "optimiser/added.adapters.0.weight/momentum_buffer" in unbroken
    assert unbroken["aids/box_loss.running_mean"] < 1


@pytest.mark.parametrize(
    ("teacher", "settings", "message"),
    [
        ("gc", {"cwd": 1}, "strides"),
        ("yolo26n", {"l1": 1}, "bins"),
        ("yolov8n", {"mimic": 1, "layers": (16,)}, "other strides"),
        ("yolov8n", {"mimic": 1, "layers": (22,)}, "not all in both"),
    ],
)
def test_a_teacher_that_does_not_fit_is_refused(teacher, settings, message):
    with pytest.raises(UnfitTeacherError, match=message):
        Distiller(Detector("yolo11n", 1), Detector(teacher, 1), Distillation(**settings))
