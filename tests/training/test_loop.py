import pytest
import torch

from espalier.models.detector import Detector
from espalier.models.spec import Spec
from espalier.training.images import decode_images
from espalier.training.learner import Learner
from espalier.training.loop import DivergedError, fit
from espalier.training.settings import AugmentSettings, TrainSettings
from espalier.training.validation import Validator
from espalier_edge.views import Framing
from helpers import read

FRAMING = Framing(width=128, height=128)


class Recorder:
    def __init__(self):
        self.figures = {}

    def stepped(self, steps_done):
        pass

    def validated(self, steps_done, figures):
        self.figures[steps_done] = figures


class ScriptedValidator(Validator):
    """Gives the scores that a test needs, and remembers the weights that it saw."""

    def __init__(self, examples, scores):
        super().__init__(examples[:1], ["a"], Spec(recipe="yolo11n", framing=FRAMING, iou=0.6, max_detections=10))
        self.scores, self.seen = iter(scores), []

    def score(self, detector, compute, batch):
        self.seen.append(next(detector.parameters()).clone().cpu())
        return {"map50_95": next(self.scores)}


@pytest.fixture(scope="module")
def examples(scenes):
    reading = read(scenes)
    return reading.dataset.examples(reading.read_photo)[:8]


def learner(examples, name="yolo11n", device="cpu", **settings):
    torch.manual_seed(0)
    train = TrainSettings(batch=4, device=device, **settings)
    return Learner(Detector(name, 3), decode_images(examples, FRAMING), train, AugmentSettings())


@pytest.mark.parametrize("name", ["yolo11n", "yolo26n"])
@pytest.mark.parametrize(
    "device",
    ["cpu", pytest.param("cuda", marks=pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU"))],
)
def test_a_detector_learns_to_find_its_training_objects(examples, name, device):
    recorder, spec = Recorder(), Spec(recipe=name, framing=FRAMING, iou=0.6, max_detections=100)
    fit(learner(examples, name, device, steps=250), Validator(examples, list("abc"), spec), recorder)
    assert recorder.figures[250]["val/map50"] > 0.1


def test_it_stops_early_and_keeps_the_best_weights(examples):
    validator, recorder = ScriptedValidator(examples, [0.1, 0.5, 0.4, 0.3, 0.9]), Recorder()
    fitted = fit(learner(examples, steps=40, patience=2), validator, recorder)
    assert (fitted.best_step, fitted.steps_done, list(recorder.figures)) == (4, 8, [2, 4, 6, 8])
    assert torch.equal(next(fitted.detector.parameters()), validator.seen[1])
    assert not torch.equal(validator.seen[1], validator.seen[3])


def test_a_loss_that_is_not_a_number_is_an_error(examples):
    training = learner(examples, steps=4)
    next(training._detector.parameters()).data.fill_(float("nan"))
    with pytest.raises(DivergedError, match=r"train\.learning_rate"):
        fit(training, ScriptedValidator(examples, [0]), Recorder())


@pytest.mark.parametrize(
    ("settings", "images", "steps"), [({"steps": 7}, 100, 7), ({"epochs": 3}, 100, 19), ({}, 50, 1500), ({}, 800, 5000)]
)
def test_the_length_of_a_run(settings, images, steps):
    assert TrainSettings(**settings).total_steps(images) == steps
