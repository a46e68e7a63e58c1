import numpy as np
import pytest
from pycocotools.coco import COCO
from pycocotools.cocoeval import COCOeval

from espalier.data.examples import Example
from espalier.evaluation.metrics import SIZES, Matches
from espalier.evaluation.settings import ThresholdSettings
from espalier.evaluation.thresholds import fit_thresholds
from espalier_edge.boxes import Detections

CLASSES = ["a", "b", "c", "unlabelled"]


def example(xyxy, class_ids):
    return Example(bytes, 640, 640, np.array(xyxy, np.float32).reshape(-1, 4), np.array(class_ids, np.intp))


def detections(xyxy, scores, class_ids):
    return Detections(
        np.array(xyxy, np.float32).reshape(-1, 4), np.array(scores, np.float32), np.array(class_ids, np.intp)
    )


def noisy_case(seed, most_boxes):
    random = np.random.default_rng(seed)
    examples, found = [], []
    for count in [0, *random.integers(most_boxes, size=8)]:
        corner, sides = random.uniform(0, 450, (count, 2)), random.uniform(3, 13, (count, 1)) ** 2 * (1, 0.8)
        xyxy, class_ids = np.hstack([corner, corner + sides]), random.integers(3, size=count)
        examples.append(example(xyxy, class_ids))
        picks = random.integers(max(count, 1), size=int(count * 1.5))
        guesses = xyxy[picks] + random.normal(0, 0.06, (len(picks), 4)) * np.tile(sides[picks], 2)
        named = np.where(random.random(len(picks)) < 0.15, random.integers(4, size=len(picks)), class_ids[picks])
        found.append(detections(guesses, np.sort(random.random(len(picks)))[::-1], named))
    return examples, found


def pycocotools_precision(examples, found):
    def rows(per_photo):
        for image, item in enumerate(per_photo):
            for n, (x1, y1, x2, y2) in enumerate(item.xyxy.tolist()):
                row = {"image_id": image, "category_id": int(item.class_ids[n]), "bbox": [x1, y1, x2 - x1, y2 - y1]}
                if isinstance(item, Detections):
                    yield row | {"score": float(item.scores[n])}
                else:
                    yield row | {"area": (x2 - x1) * (y2 - y1), "iscrowd": 0, "id": 10_000 * image + n + 1}

    truth = COCO()
    truth.dataset = {
        "info": {},
        "images": [{"id": n} for n in range(len(examples))],
        "categories": [{"id": n} for n in range(len(CLASSES))],
        "annotations": list(rows(examples)),
    }
    truth.createIndex()
    evaluation = COCOeval(truth, truth.loadRes(list(rows(found))), "bbox")
    evaluation.params.maxDets = [10_000]
    evaluation.evaluate()
    evaluation.accumulate()
    return np.ma.masked_less(evaluation.eval["precision"][..., 0], 0)


@pytest.mark.parametrize(("seed", "most_boxes"), [(0, 12), (1, 30), (2, 400)])
def test_average_precision_agrees_with_pycocotools(seed, most_boxes):
    examples, found = noisy_case(seed, most_boxes)
    summary, expected = Matches(examples, found, CLASSES).summary(found), pycocotools_precision(examples, found)

    parts = [(summary, expected[..., 0])]
    parts += [(summary["classes"][name], expected[:, :, n, 0]) for n, name in enumerate(CLASSES[:3])]
    parts += [(summary["sizes"][size], expected[..., n]) for n, size in enumerate(SIZES, 1)]
    for scores, precision in parts:
        assert (scores["map50"], scores["map50_95"]) == pytest.approx((precision[0].mean(), precision.mean()))
    assert 0.05 < summary["map50_95"] < summary["map50"] < 0.95
    assert "unlabelled" not in summary["classes"]


def test_precision_recall_and_the_best_threshold():
    boxes = [(n * 20, 0, n * 20 + 10, 10) for n in range(4)]
    # Two hits, a repeat of one, a miss below the threshold, and a hit below it.
    found = detections([boxes[0], boxes[1], boxes[1], (0, 50, 9, 59), boxes[2]], [0.9, 0.8, 0.7, 0.4, 0.3], [0] * 5)
    matches = Matches([example(boxes, [0] * 4)], [found], ["a"])
    summary = matches.summary([found[:3]])
    assert (summary["precision"], summary["recall"], summary["f1"]) == pytest.approx((2 / 3, 2 / 4, 4 / 7))
    for settings, recall, f1 in [
        ({"recall": 0.5}, 2 / 4, 2 / 3),
        ({"class_recall": {"a": 0.9}}, 3 / 4, 2 / 3),
        ({}, 3 / 4, 2 / 3),
    ]:
        threshold = fit_thresholds(matches, ThresholdSettings(**settings))["a"]
        fitted = matches.summary([found[found.scores >= np.float32(threshold)]])
        assert fitted["f1"] == pytest.approx(f1)
        assert not settings or fitted["recall"] == recall


def test_what_an_inspector_counts():
    box, other = (0, 0, 10, 10), (50, 50, 60, 60)
    examples = [example([box, other], [0, 0]), example([], []), example([], []), example([box], [0])]
    found = [
        detections([box], [0.9], [0]),
        detections([box], [0.8], [0]),
        detections([], [], []),
        detections([box], [0.7], [0]),
    ]
    row = Matches(examples, found, ["a"]).summary(found)["classes"]["a"]
    assert [row[key] for key in ("missed", "false_alarms", "false_rejects", "count_error")] == [1, 1, 0.5, 0.5]


def test_a_model_that_finds_nothing_scores_zero():
    summary = Matches([example([(0, 0, 9, 9)], [0])], [detections([], [], [])], ["a"]).summary([detections([], [], [])])
    assert [summary[name] for name in ("map50", "map50_95", "precision", "recall", "f1")] == [0] * 5
    assert summary["sizes"]["large"] == {"map50": None, "map50_95": None}
