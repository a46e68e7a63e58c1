"""ONNX export, checked against the network that it came from."""

import copy
import io
import timeit
import warnings
from collections.abc import Sequence

import numpy as np
import torch

from espalier.models.detector import Decoded, Detector, as_input
from espalier_edge.photos import Pixels
from espalier_edge.runtime import INPUT_NAME, OUTPUT_NAMES, OnnxRuntime

_OPSET = 17
_TIMED_RUNS = 60
_TOLERANCES = {"boxes": 0.25, "scores": 2e-3}


class ParityError(RuntimeError):
    """The exported file does not compute what the network does."""


def to_onnx(detector: Detector, width: int, height: int) -> bytes:
    network = Decoded(copy.deepcopy(detector).fold(), width, height).eval()
    buffer = io.BytesIO()
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        # The tracing exporter is several times quicker than torch.export's, and writes no source paths.
        torch.onnx.export(
            network,
            (torch.zeros(1, 3, height, width),),
            buffer,  # type: ignore[arg-type]
            input_names=[INPUT_NAME],
            output_names=list(OUTPUT_NAMES),
            opset_version=_OPSET,
            dynamo=False,
        )
    return buffer.getvalue()


def check_parity(detector: Detector, model: bytes, inputs: Sequence[Pixels]) -> dict[str, float]:
    """The largest gaps between the unfolded network and the file: in pixels for boxes, and in scores."""
    height, width, _ = inputs[0].shape
    with torch.no_grad():
        expected = Decoded(detector, width, height).eval()(as_input(torch.from_numpy(np.stack(inputs))))
    runtime = OnnxRuntime(model)
    actual = zip(*(runtime(pixels) for pixels in inputs), strict=True)
    # Boxes are used only as far as they lie on the input, and a barely trained head gives huge ones.
    bounds = (0, max(width, height))
    gaps = {
        name: float(np.abs(wanted.numpy().clip(*bounds) - np.stack(got).clip(*bounds)).max())
        for name, wanted, got in zip(OUTPUT_NAMES, expected, actual, strict=True)
    }
    if not all(gaps[name] <= tolerance for name, tolerance in _TOLERANCES.items()):
        raise ParityError(f"the ONNX file differs from torch by {gaps}; at most {_TOLERANCES} is allowed")
    return gaps


def milliseconds_of(model: bytes, width: int, height: int) -> float:
    """The median time of an exported network alone, on this machine."""
    runtime, pixels = OnnxRuntime(model), np.zeros((height, width, 3), np.uint8)
    return 1000 * float(np.median(timeit.repeat(lambda: runtime(pixels), number=1, repeat=_TIMED_RUNS)))
