"""Test sets and detectors of known quality, for the gate's tests and its benchmark."""

import numpy as np

from espalier.data.examples import Example
from espalier.evaluation.bootstrap import Bootstrap
from espalier.evaluation.metrics import Matches
from espalier.evaluation.settings import GateSettings
from espalier.evaluation.verdict import Contest, against_champion
from espalier_edge.boxes import Detections

CLASSES = ["pellet", "shell", "stone"]


def held_out(random, groups, photos_each=2, boxes_each=8):
    """Groups are of uneven size, and each has a difficulty that its photos share."""
    group_of = np.repeat(np.arange(groups), 1 + random.poisson(photos_each - 1, groups))
    examples = []
    for count in 1 + random.poisson(boxes_each - 1, len(group_of)):
        corner = random.uniform(0, 950, (count, 2))
        xyxy = np.hstack([corner, corner + random.uniform(20, 50, (count, 2))]).astype(np.float32)
        examples.append(Example(bytes, 1000, 1000, xyxy, random.choice(3, count, p=[0.5, 0.3, 0.2])))
    return examples, group_of, random.normal(0, 0.25, groups)


def detect(random, photos, sloppiness=1.0, lost_class=None, false_boxes=3):
    """A model has its own luck with each group, and with each object."""
    examples, group_of, difficulty = photos
    troubles = sloppiness * np.exp(difficulty + random.normal(0, 0.1, len(difficulty)))
    found = []
    for example, trouble in zip(examples, troubles[group_of], strict=True):
        kept = (random.random(len(example.xyxy)) > 0.1 * trouble) & (example.class_ids != lost_class)
        xyxy, false = example.xyxy[kept], random.uniform(0, 950, (false_boxes, 2))
        xyxy = xyxy + random.normal(0, 0.06 * trouble, xyxy.shape) * np.tile(xyxy[:, 2:] - xyxy[:, :2], 2)
        scores = np.concatenate([random.beta(5, 2, len(xyxy)), random.beta(1, 2 + false_boxes, false_boxes)])
        class_ids = np.concatenate([example.class_ids[kept], random.integers(3, size=false_boxes)])
        boxes = np.vstack([xyxy, np.hstack([false, false + 30])]).astype(np.float32)
        found.append(Detections(boxes, scores.astype(np.float32), class_ids)[np.argsort(-scores)])
    return found


def judged(photos, challenger, champion, challenger_ms=10):
    """The verdict, and the contest that it was reached on."""
    examples, group_of, _ = photos
    bootstrap = Bootstrap(group_of, [len(example.xyxy) for example in examples])
    pair = [Matches(examples, found, CLASSES) for found in (challenger, champion)]
    ours, theirs = (
        matches.summary([each[each.scores > 0.4] for each in found])
        for matches, found in zip(pair, (challenger, champion), strict=True)
    )
    differences = bootstrap.resampled(pair[0]) - bootstrap.resampled(pair[1])
    gain = bootstrap.around(ours["map50_95"] - theirs["map50_95"], differences)
    contest = Contest(ours, theirs, gain, bootstrap.labelled_groups, challenger_ms, 10)
    return against_champion(contest, GateSettings())[0], contest


def trial(seed, groups, challenger_ms=10, **quality):
    random = np.random.default_rng([seed, groups])
    photos = held_out(random, groups)
    return judged(photos, detect(random, photos, **quality), detect(random, photos), challenger_ms)
