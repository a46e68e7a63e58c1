"""A checkpoint: weights as safetensors, and JSON that gives each layer's real width. No pickles."""

from dataclasses import dataclass
from pathlib import Path

from pydantic import TypeAdapter, ValidationError
from safetensors import SafetensorError
from safetensors.torch import load_file, save
from torch import nn

from espalier.models.designs import Design
from espalier.models.detector import Detector
from espalier.models.parts import ChannelVector
from espalier_edge.errors import InputError
from espalier_edge.files import atomically, read_versioned, sha256_of, write_json

FORMAT = 1
_DESCRIPTION_FILE = "checkpoint.json"
_WEIGHTS_FILE = "weights.safetensors"
_DESIGN: TypeAdapter[Design] = TypeAdapter(Design)

Widths = dict[str, dict[str, int]]


@dataclass(frozen=True)
class Checkpoint:
    detector: Detector
    classes: list[str]

    def save(self, folder: Path) -> None:
        tensors = {name: value.cpu().contiguous() for name, value in self.detector.state_dict().items()}
        with atomically(folder / _WEIGHTS_FILE) as partial:
            partial.write_bytes(save(tensors))
        write_json(
            folder / _DESCRIPTION_FILE,
            {
                "format": FORMAT,
                "detector": self.detector.design.model_dump(mode="json"),
                "classes": self.classes,
                "layers": widths_of(self.detector),
            },
        )

    @classmethod
    def load(cls, folder: Path) -> "Checkpoint":
        description = read_versioned(folder / _DESCRIPTION_FILE, FORMAT)
        try:
            detector = Detector(_DESIGN.validate_python(description["detector"]), len(description["classes"]))
            set_widths(detector, description["layers"])
        except (KeyError, ValidationError) as error:
            raise InputError(
                f"{folder / _DESCRIPTION_FILE} does not describe a detector. Restore it from a good copy."
            ) from error
        try:
            detector.load_state_dict(load_file(folder / _WEIGHTS_FILE))
        except (OSError, SafetensorError, RuntimeError) as error:
            raise InputError(
                f"{folder / _WEIGHTS_FILE} is missing or damaged ({error}). Restore it from a good copy."
            ) from error
        return cls(detector, description["classes"])


def digest_of(folder: Path) -> str:
    return sha256_of(folder / _WEIGHTS_FILE)


def widths_of(network: nn.Module) -> Widths:
    widths = {}
    for name, layer in network.named_modules():
        if isinstance(layer, nn.Conv2d):
            widths[name] = {"in": layer.in_channels, "out": layer.out_channels, "groups": layer.groups}
        elif isinstance(layer, nn.BatchNorm2d):
            widths[name] = {"out": layer.num_features}
        elif isinstance(layer, ChannelVector):
            widths[name] = {"out": len(layer.weight)}
    return widths


def set_widths(network: nn.Module, widths: Widths) -> None:
    """Replace each layer that has another width by a new one of the given width."""
    present = widths_of(network)
    for name, width in widths.items():
        if width == present[name]:
            continue
        old = network.get_submodule(name)
        if isinstance(old, nn.Conv2d):
            shape = {key: getattr(old, key) for key in ("kernel_size", "stride", "padding", "dilation")}
            network.set_submodule(
                name,
                type(old)(width["in"], width["out"], groups=width["groups"], bias=old.bias is not None, **shape),
            )
        elif isinstance(old, nn.BatchNorm2d):
            network.set_submodule(name, nn.BatchNorm2d(width["out"], old.eps, old.momentum))
        else:
            network.set_submodule(name, ChannelVector(width["out"]))
