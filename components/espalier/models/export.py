"""Exports for each runtime, checked against the network that they came from."""

import copy
import io
import subprocess
import sys
import tempfile
import warnings
from collections.abc import Mapping, Sequence
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import torch
from torch import nn

from espalier.models.detector import Decoded, Detector, as_input
from espalier_edge.hardware import usable_cores
from espalier_edge.photos import Pixels
from espalier_edge.runtimes import INPUT_NAME, NCNN_FILES, ONNX_FILE, OUTPUT_NAMES, RUNTIMES, RuntimeName

_OPSET = 17
_TOLERANCES = {"boxes": 0.25, "scores": 2e-3}
_NCNN_TRIAL = """
import sys, numpy, pathlib, espalier_edge.runtimes as runtimes
runtimes.Ncnn(lambda name: pathlib.Path(name).read_bytes(), 1)(numpy.zeros((*map(int, sys.argv[1:]), 3), "u1"))
"""


class ExportError(RuntimeError):
    """A runtime cannot run the network, or does not compute what it does."""


def to_onnx(detector: Detector, width: int, height: int) -> bytes:
    return traced(Decoded(copy.deepcopy(detector).fold(), width, height).eval(), width, height, OUTPUT_NAMES)


def traced(network: nn.Module, width: int, height: int, outputs: Sequence[str]) -> bytes:
    buffer = io.BytesIO()
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        # The tracing exporter is several times quicker than torch.export's, and writes no source paths.
        torch.onnx.export(
            network,
            (torch.zeros(1, 3, height, width),),
            buffer,  # type: ignore[arg-type]
            input_names=[INPUT_NAME],
            output_names=list(outputs),
            opset_version=_OPSET,
            dynamo=False,
        )
    return buffer.getvalue()


def to_ncnn(model: bytes, width: int, height: int) -> dict[str, bytes]:
    """From an ONNX file, with pnnx. A wrong conversion can crash ncnn, so it is first run in a process of its own."""
    if not ((package := find_spec("pnnx")) and package.origin):
        raise ExportError("pnnx, which converts to it, was not installed")
    steps = {
        "pnnx cannot convert one of its operators": [str(Path(package.origin).with_name("pnnx")), ONNX_FILE, "fp16=0"],
        "ncnn lacks one of its operators": [sys.executable, "-c", _NCNN_TRIAL, str(height), str(width)],
    }
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch, ONNX_FILE).write_bytes(model)
        for fault, command in steps.items():
            if subprocess.run(command, cwd=scratch, capture_output=True, check=False).returncode:
                raise ExportError(fault)
        return {name: Path(scratch, name).read_bytes() for name in NCNN_FILES}


def check_parity(
    detector: Detector, files: Mapping[str, bytes], inputs: Sequence[Pixels], runtime: RuntimeName = "onnxruntime"
) -> dict[str, float]:
    """The largest gaps between the unfolded network and the files: in pixels for boxes, and in scores."""
    height, width, _ = inputs[0].shape
    with torch.no_grad():
        expected = Decoded(detector, width, height).eval()(as_input(torch.from_numpy(np.stack(inputs))))
    try:
        outputs = map(RUNTIMES[runtime](files.__getitem__, usable_cores()), inputs)
        actual = [np.stack(each) for each in zip(*outputs, strict=True)]
    except (RuntimeError, ImportError) as error:
        raise ExportError(f"it does not load ({str(error).strip().splitlines()[-1]})") from error
    # Boxes are used only as far as they lie on the input, and a barely trained head gives huge ones.
    bounds = (0, max(width, height))
    gaps = {
        name: float(np.abs(wanted.numpy().clip(*bounds) - got.clip(*bounds)).max())
        if wanted.shape == got.shape
        else 1e9
        for name, wanted, got in zip(OUTPUT_NAMES, expected, actual, strict=True)
    }
    if not all(gaps[name] <= tolerance for name, tolerance in _TOLERANCES.items()):
        raise ExportError(f"its output differs from torch's by {gaps}; at most {_TOLERANCES} is allowed")
    return gaps
