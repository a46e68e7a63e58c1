"""Starts a stock detector from an ultralytics `.pt` file."""

from pathlib import Path

import torch
from ultralytics.nn.tasks import DetectionModel, torch_safe_load

from espalier.models.checkpoint import set_widths, widths_of
from espalier.models.designs import Stock
from espalier.models.detector import Detector
from espalier_edge.errors import InputError


class WeightsError(InputError):
    """A `.pt` file that cannot start this detector. The caller adds the file's name."""


def from_ultralytics(path: Path, design: Stock, classes: list[str]) -> Detector:
    """Take every layer's weights; a class that the file knows by name keeps its last layer too."""
    source = _read(path)
    detector = Detector(design, len(classes))
    network = detector.network
    head, name = network.model[-1], design.title
    towers = [*head.cv3, *getattr(head, "one2one_cv3", [])]
    class_layers = {key for key, layer in network.named_modules() if any(layer is t[-1] for t in towers)}

    # The class towers' width depends on how many classes the file was trained for; no other may differ.
    ours, theirs = widths_of(network), widths_of(source)
    if ours.keys() != theirs.keys() or any(
        ours[key] != theirs[key] for key in ours if ".cv3." not in key and "_cv3." not in key
    ):
        raise WeightsError(f"it is not an unfused {name} detector. Name a file that was trained as {name}.")
    set_widths(network, theirs | {key: theirs[key] | {"out": len(classes)} for key in class_layers})
    head.bias_init()

    known = {label: class_id for class_id, label in source.names.items()}
    fresh, state = network.state_dict(), source.state_dict()
    for key in (f"{layer}.{part}" for layer in class_layers for part in ("weight", "bias")):
        state[key] = torch.stack(
            [state[key][known[label]] if label in known else fresh[key][i] for i, label in enumerate(classes)]
        )
    network.load_state_dict(state)
    return detector


def _read(path: Path) -> DetectionModel:
    try:
        # `safe_only` admits torch's and ultralytics' layer classes alone, so the file cannot run code.
        saved, _ = torch_safe_load(str(path), safe_only=True)
        source = (saved.get("ema") or saved["model"]).float()
    except Exception as error:  # unpickling a damaged file can raise anything
        raise WeightsError(
            "it is damaged, or holds more than a stock ultralytics detector. Name a .pt file that ultralytics saved."
        ) from error
    return source
