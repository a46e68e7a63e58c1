"""Static INT8, as one ONNX file of quantise and dequantise pairs, which ONNX Runtime and OpenVINO both run in integers.

The last convolutions and the decoding after them stay in float: one scale cannot cover both pixels and probabilities.
"""

import logging
import tempfile
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import onnx
from onnxruntime import quantization

from espalier_edge.photos import Pixels
from espalier_edge.runtimes import INPUT_NAME, ONNX_FILE, OnnxRuntime, planes_of

_OPERATORS = ["Conv", "Relu", "Add", "Mul", "Sigmoid", "Concat", "Split", "Resize", "MaxPool"]
_BLOCKS = 8


class TooLossyError(RuntimeError):
    """Even with half of it in float, it loses too much."""


class Quantised(NamedTuple):
    model: bytes
    loss: float
    blocks_in_float: int


class _Stream(quantization.CalibrationDataReader):  # type: ignore[misc]
    """The calibrator keeps only each tensor's least and greatest value, so memory does not grow with the photos."""

    def __init__(self, inputs: Iterable[Pixels]) -> None:
        self._feeds = ({INPUT_NAME: planes_of(pixels)[None]} for pixels in inputs)

    def get_next(self) -> object:
        return next(self._feeds, None)


def quantise(
    model: bytes,
    calibration: Iterable[Pixels],
    probes: Sequence[Pixels],
    loss_of: Callable[[bytes], float],
    most_loss: float,
) -> Quantised:
    """Blocks of layers go back to float, the most sensitive on `probes` first, until the loss is small enough."""
    graph = onnx.load_from_string(model).graph
    blocks, stream = _blocks(graph), _Stream(calibration)
    with tempfile.TemporaryDirectory() as scratch:
        source, target = Path(scratch, "float.onnx"), Path(scratch, "int8.onnx")
        source.write_bytes(model)

        def with_integers(chosen: Iterable[int]) -> bytes:
            logging.disable(logging.WARNING)  # it advises steps that our exports do not need
            try:
                quantization.quantize_static(
                    source,
                    target,
                    stream,
                    op_types_to_quantize=_OPERATORS,
                    nodes_to_quantize=[name for block in chosen for name in blocks[block]],
                    activation_type=quantization.QuantType.QUInt8,
                    per_channel=True,
                    # With 8-bit weights, processors that lack VNNI overflow and answer wrongly.
                    reduce_range=True,
                    calibration_cache_path=Path(scratch, "ranges.json"),
                )
            finally:
                logging.disable(logging.NOTSET)
            return target.read_bytes()

        order = list(range(len(blocks)))
        for in_float in range(len(blocks) // 2 + 1):
            if in_float == 1:
                exact = _scores(model, probes)
                order.sort(key=lambda block: -np.square(_scores(with_integers([block]), probes) - exact).sum())
            candidate = with_integers(order[in_float:])
            if (loss := loss_of(candidate)) <= most_loss:
                return Quantised(candidate, loss, in_float)
    raise TooLossyError(f"with half of it in float it still loses {loss:.3f} mAP50-95 on val")


def _blocks(graph: onnx.GraphProto) -> list[list[str]]:
    """The nodes that lead to a convolution, in order, cut into runs that begin with one."""
    needed: set[str] = set()
    body: list[onnx.NodeProto] = []
    for node in reversed(graph.node):
        if feeds := not needed.isdisjoint(node.output):
            body.insert(0, node)
        if feeds or node.op_type == "Conv":
            needed.update(node.input)
    convolutions = [place for place, node in enumerate(body) if node.op_type == "Conv"]
    starts = [int(run[0]) for run in np.array_split(convolutions, min(_BLOCKS, len(convolutions)))]
    return [[node.name for node in body[start:end]] for start, end in zip(starts, [*starts[1:], None], strict=True)]


def _scores(model: bytes, probes: Sequence[Pixels]) -> np.ndarray:
    run = OnnxRuntime({ONNX_FILE: model}.__getitem__, 1)
    return np.stack([run(pixels)[1] for pixels in probes])
