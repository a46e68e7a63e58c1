import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from espalier.training.batches import BatchPlanner, padded_length, render
from espalier.training.images import Images
from espalier.training.settings import AugmentSettings
from helpers import texture

NO_COLOUR = {"hue": 0, "saturation": 0, "brightness": 0}
STILL = AugmentSettings(mosaic=0, zoom=0, shift=0, mirror=False, **NO_COLOUR)


def images_of(pixels, xyxy, class_ids):
    """Each image has the same number of boxes."""
    per_image = (np.split(np.asarray(rows), len(pixels)) for rows in (xyxy, class_ids))
    return Images(zip(pixels, *per_image, strict=True))


def blocks(width, height):
    """Black images with one block each, in the colour channel of its class."""
    random = np.random.default_rng(0)
    pixels, xyxy = np.zeros((6, height, width, 3), np.uint8), []
    for n in range(6):
        x, y = random.integers(8, 28, 2)
        pixels[n, y : y + 16, x : x + 28, n % 3] = 255
        xyxy.append((x, y, x + 28, y + 16))
    return images_of(pixels, xyxy, np.arange(6) % 3)


def batch(images, settings, step=0, size=6, seed=0, **options):
    plan, cells = BatchPlanner(images, settings, size, seed, **options).plan(step, mosaic=True)
    pixels = images.read(np.arange(len(images)) if options.get("resident") else cells)
    return render(torch.from_numpy(pixels), plan), plan


@given(st.integers(0, 10**6), st.sampled_from([(64, 64), (96, 64)]), st.booleans(), st.sampled_from([0, 1]))
def test_boxes_stay_on_their_objects(step, size, top_down, mosaic):
    rendered, plan = batch(blocks(*size), AugmentSettings(mosaic=mosaic, top_down=top_down, **NO_COLOUR), step)
    for image, xyxy, class_ids in zip(rendered, plan.xyxy, plan.class_ids, strict=True):
        coloured = image - image.amin(0) > 0.5
        boxed = torch.zeros_like(coloured)
        for (x1, y1, x2, y2), class_id in zip(xyxy.T.round().int(), class_ids, strict=True):
            if class_id >= 0:
                assert coloured[class_id, y1 + 1 : y2 - 1, x1 + 1 : x2 - 1].all()
                boxed[class_id, max(y1 - 1, 0) : y2 + 1, max(x1 - 1, 0) : x2 + 1] = True
        # All that may lack a box is a sliver at the image's edge.
        assert not (coloured & ~boxed)[:, 9:-9, 9:-9].any()


def test_with_augmentation_off_an_epoch_is_each_photo_once_unchanged():
    pixels = [texture(n) for n in range(6)]
    rendered, plan = batch(images_of(pixels, [(1, 2, 30, 40)] * 6, range(6)), STILL)
    order = plan.class_ids[:, 0].tolist()
    assert sorted(order) == list(range(6))
    np.testing.assert_allclose(rendered.permute(0, 2, 3, 1) * 255, np.stack(pixels)[order], atol=1e-3)
    assert rendered.is_contiguous(memory_format=torch.channels_last)


def test_a_batch_depends_on_the_seed_and_the_step_alone():
    first, again, later, reseeded = (
        batch(blocks(64, 64), AugmentSettings(), step, seed=seed)[0] for step, seed in ((5, 0), (5, 0), (6, 0), (5, 1))
    )
    assert torch.equal(first, again)
    assert not torch.equal(first, later)
    assert not torch.equal(first, reseeded)


@pytest.mark.parametrize("mosaic", [0, 1])
def test_resident_streamed_and_shared_out_batches_are_equal(mosaic):
    images, settings = blocks(64, 64), AugmentSettings(mosaic=mosaic, top_down=True)
    whole, _ = batch(images, settings)
    assert torch.equal(batch(images, settings, resident=True)[0], whole)
    assert torch.equal(batch(images, settings, part=slice(1, None, 2))[0], whole[1::2])


def test_no_label_of_a_dense_tray_is_dropped():
    corners = np.random.default_rng(0).uniform(0, 60, (1500, 2))
    _, plan = batch(images_of([texture(0)], np.hstack([corners, corners + 1]), [0] * 1500), STILL, size=2)
    assert (plan.class_ids >= 0).sum(1).tolist() == [1500, 1500]


@pytest.mark.parametrize(("critical", "kept"), [(True, True), (False, False)])
def test_the_colour_critical_preset_keeps_hue(critical, kept):
    orange = np.full((1, 64, 64, 3), (200, 120, 40), np.uint8)
    settings = AugmentSettings(mosaic=0, zoom=0, shift=0, colour_critical=critical)
    red, green, blue = batch(images_of(orange, [(0, 0, 9, 9)], [0]), settings, size=32)[0][:, :, 32, 32].T
    assert torch.allclose((green - blue) / (red - blue), torch.tensor(0.5), atol=1e-3) == kept


@given(st.integers(0, 10_000))
def test_padding_is_tight(labels):
    assert labels <= padded_length(labels) <= max(labels + 8, 1.5 * labels)


@pytest.mark.parametrize(
    ("family", "epochs", "given", "zoom"),
    [
        ("espalier", 10, None, 0.2),
        ("espalier", 230, None, 0.35),
        ("espalier", 900, None, 0.5),
        ("espalier", 10, 0, 0),
        ("adl", 10, None, 0.5),
    ],
)
def test_our_detector_is_zoomed_less_in_a_short_run(family, epochs, given, zoom):
    assert AugmentSettings(zoom=given).suited_to(family, epochs).zoom_limit == pytest.approx(zoom)
