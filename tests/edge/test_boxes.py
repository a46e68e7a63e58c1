import numpy as np
import torch
from hypothesis import given
from hypothesis import strategies as st
from torchvision.ops import batched_nms

from espalier.data.examples import Example
from espalier.models.settings import ModelSettings
from espalier.models.spec import spec_for
from espalier_edge.boxes import Detections
from espalier_edge.bundle import Manifest
from espalier_edge.photos import Photo
from espalier_edge.suppression import collect, suppress
from espalier_edge.views import Framing

FRAMING = Framing(width=128, height=96)


@given(st.integers(40, 2000), st.integers(40, 2000))
def test_a_box_and_its_pixels_land_in_the_same_place(width, height):
    box = np.array([[width // 4, height // 2, width * 3 // 4, height]], np.float32)
    x1, y1, x2, y2 = box[0].astype(int)
    pixels = np.zeros((height, width, 3), np.uint8)
    pixels[y1:y2, x1:x2] = 255
    (view,) = FRAMING.views(width, height)
    ys, xs = np.nonzero(FRAMING.render(Photo.from_pixels(pixels), view)[..., 0] > 127)
    np.testing.assert_allclose(view.to_input(box)[0], (xs.min(), ys.min(), xs.max() + 1, ys.max() + 1), atol=1)
    np.testing.assert_allclose(view.to_photo(view.to_input(box)), box, atol=0.05)


@given(st.integers(0, 10**6), st.integers(0, 700))
def test_suppression_agrees_with_torchvision(seed, count):
    random = np.random.default_rng(seed)
    corners = random.uniform(0, 60, (count, 2))
    xyxy = np.hstack([corners, corners + random.uniform(10, 40, (count, 2))]).astype(np.float32)
    found = Detections(xyxy, np.sort(random.random(count, np.float32))[::-1].copy(), random.integers(3, size=count))
    expected = batched_nms(*map(torch.from_numpy, (found.xyxy, found.scores, found.class_ids)), 0.5)
    assert suppress(found, 0.5).scores.tolist() == found.scores[expected.numpy()].tolist()


def test_each_class_has_its_threshold_and_the_cap_is_announced():
    boxes = np.array([(10 * n, 0, 10 * n + 8, 8) for n in range(4)], np.float32).T
    scores = np.array([[0.9, 0.4, 0, 0], [0, 0, 0.4, 0.35]], np.float32)
    arguments = [(boxes, scores)], FRAMING.views(128, 96), np.array([0.5, 0.3], np.float32), 0.6
    roomy, tight = collect(*arguments, cap=3), collect(*arguments, cap=2)
    assert (roomy.class_ids.tolist(), roomy.capped) == ([0, 1, 1], False)
    assert (tight.xyxy[:, 0].tolist(), tight.capped) == ([0, 20], True)


def test_classes_exclude_each_other_unless_the_labels_show_them_together():
    fruit, blemish, classes = (0, 0, 50, 50), (10, 10, 20, 20), ["sound", "bruised", "ripe"]
    labelled = Example(bytes, 128, 96, np.array([fruit, fruit], np.float32), np.array([0, 2]))
    spec = spec_for("test", FRAMING, ModelSettings(), [labelled], classes)
    rivalry = Manifest(classes=classes, thresholds=[0] * 3, **spec.model_dump()).rivalry()
    boxes, scores = np.array([fruit, fruit, fruit, blemish], np.float32), np.array([0.9, 0.8, 0.7, 0.6], np.float32)
    settled = suppress(Detections(boxes, scores, np.array([0, 1, 2, 1])), 0.6, rivalry)
    assert settled.scores.tolist() == scores[[0, 2, 3]].tolist()
