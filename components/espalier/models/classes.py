"""Gives a trained detector other classes, keeping all that it has learnt of those that stay."""

import copy

from espalier.models.checkpoint import Checkpoint, set_widths, widths_of
from espalier.models.detector import Detector


def with_classes(trained: Checkpoint, classes: list[str]) -> Detector:
    """Classes are matched by name. A new one starts out finding nothing."""
    old, fresh = trained.detector, Detector(trained.detector.design, len(classes))
    one, two = (widths_of(Detector(old.design, count)) for count in (1, 2))
    layers = [name for name in one if (one[name]["out"], two[name]["out"]) == (1, 2)]

    detector, widths, state = copy.deepcopy(old), widths_of(old), old.state_dict()
    detector.classes = detector.network.model[-1].nc = len(classes)
    set_widths(detector, {name: widths[name] | {"out": len(classes)} for name in layers})
    for name in layers:
        weight, bias = state[f"{name}.weight"], state[f"{name}.bias"]
        state[f"{name}.weight"] = weight.new_zeros(len(classes), *weight.shape[1:])
        state[f"{name}.bias"] = fresh.state_dict()[f"{name}.bias"]
        for class_id, label in enumerate(classes):
            if label in trained.classes:
                state[f"{name}.weight"][class_id] = weight[trained.classes.index(label)]
                state[f"{name}.bias"][class_id] = bias[trained.classes.index(label)]
    detector.load_state_dict(state)
    return detector
