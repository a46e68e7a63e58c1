"""Starts a stock detector from an ultralytics `.pt` file."""

from pathlib import Path

from ultralytics.nn.tasks import DetectionModel, torch_safe_load

from espalier.models.checkpoint import Checkpoint, set_widths, widths_of
from espalier.models.classes import with_classes
from espalier.models.designs import Stock
from espalier.models.detector import Detector
from espalier_edge.errors import InputError


class WeightsError(InputError):
    """A model file that cannot be used. The caller adds the file's name."""


def from_ultralytics(path: Path, design: Stock, classes: list[str]) -> Detector:
    """Take every layer's weights; a class that the file knows by name keeps its last layer too."""
    source, name = read_pt(path), design.title
    detector = Detector(design, len(source.names))
    # The class towers' width depends on how many classes the file was first trained for; no other may differ.
    ours, theirs = widths_of(detector.network), widths_of(source)
    if ours.keys() != theirs.keys() or any(
        ours[key] != theirs[key] for key in ours if ".cv3." not in key and "_cv3." not in key
    ):
        raise WeightsError(f"it is not an unfused {name} detector. Name a file that was trained as {name}.")
    set_widths(detector.network, theirs)
    detector.network.load_state_dict(source.state_dict())
    return with_classes(Checkpoint(detector, list(source.names.values())), classes)


def started_from(path: Path, origin: str, design: Stock, classes: list[str]) -> Detector:
    try:
        return from_ultralytics(path, design, classes)
    except WeightsError as error:
        raise InputError(f"{origin} cannot be used: {error}") from error


def read_pt(path: Path) -> DetectionModel:
    try:
        # `safe_only` admits torch's and ultralytics' layer classes alone, so the file cannot run code.
        saved, _ = torch_safe_load(str(path), safe_only=True)
        source = (saved.get("ema") or saved["model"]).float()
    except Exception as error:  # unpickling a damaged file can raise anything
        raise WeightsError(
            "it is damaged, or holds more than a stock ultralytics detector. Name a .pt file that ultralytics saved."
        ) from error
    return source
