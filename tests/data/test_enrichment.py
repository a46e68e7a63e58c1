import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from espalier.data.enrichment import Sample, altered, pasted, photos_to_copy
from espalier.data.examples import Example
from espalier.training.settings import AugmentSettings
from espalier_edge.boxes import intersections

SETTINGS = AugmentSettings(top_down=True)


def red_discs():
    y, x = np.mgrid[:200, :240] + 0.5
    pixels, centres = np.zeros((200, 240, 3), np.uint8), [(60, 60), (170, 130)]
    for across, down in centres:
        pixels[np.hypot(x - across, y - down) < 12] = (220, 0, 0)
    return Sample(pixels, np.float32([(x - 12, y - 12, x + 12, y + 12) for x, y in centres]), np.array([0, 1]))


@given(st.sampled_from([altered, pasted]), st.integers(0, 10**6))
def test_boxes_still_fit_their_objects(change, seed):
    pixels, xyxy, class_ids = change(red_discs(), SETTINGS, np.random.default_rng(seed))
    assert sorted(class_ids) == ([0, 1] if change is altered else [0, 0, 1, 1])
    assert ((intersections(xyxy, xyxy) > 0).sum(axis=1) == 1).all()
    red = pixels[..., 0].astype(int) - pixels[..., 1] > 70
    for x1, y1, x2, y2 in xyxy.round().astype(int):
        assert 0.45 < red[y1:y2, x1:x2].mean() < 0.9
        red[max(y1 - 1, 0) : y2 + 1, max(x1 - 1, 0) : x2 + 1] = False
    assert not red.any()


def test_only_photos_of_rare_classes_are_copied_and_only_as_needed():
    contents = [[0] * 5] * 40 + [[1], [1, 0], [1] + [0] * 30]
    examples = [Example(bytes, 9, 9, np.zeros((len(ids), 4), np.float32), np.array(ids)) for ids in contents]
    chosen = photos_to_copy(examples, classes=3, share=0.05)
    assert (set(chosen), len(chosen)) == ({40, 41}, 9)
    assert photos_to_copy(examples, classes=3, share=0) == []
