"""Turns a detector that ultralytics saved, as `.pt` or ONNX, into a network with a bundle's inputs and outputs."""

import ast
from pathlib import Path
from typing import NamedTuple

import numpy as np
import onnx
import torch
from onnx import compose, numpy_helper, parser
from ultralytics.nn.modules import Detect

from espalier.models.export import traced
from espalier.models.pretrained import WeightsError, read_pt
from espalier_edge.runtimes import ONNX_FILE, OnnxRuntime
from espalier_edge.views import Framing

_USUAL_SIDE = 640
# From centre, size and scores for each anchor; or from rows of corners, a score and a class.
_DENSE = """
    centres = Slice(found, at0, at2, at1)
    sides = Slice(found, at2, at4, at1)
    halves = Mul(sides, half)
    low = Sub(centres, halves)
    high = Add(centres, halves)
    boxes = Concat <axis = 1> (low, high)
    scores = Slice(found, at4, end, at1)
"""
_LISTED = """
    columns = Transpose <perm = [0, 2, 1]> (found)
    boxes = Slice(columns, at0, at4, at1)
    score = Slice(columns, at4, at5, at1)
    class_id = Slice(columns, at5, end, at1)
    chosen = Equal(class_id, class_ids)
    mask = Cast <to = 1> (chosen)
    scores = Mul(mask, score)
"""


class Foreign(NamedTuple):
    model: bytes
    classes: list[str]
    framing: Framing
    nms_free: bool


def read_foreign(path: Path, side: int | None = None) -> Foreign:
    """`side` is for a model whose input has no fixed size."""
    if not path.is_file():
        raise WeightsError("it does not exist. Name a .pt or .onnx file.")
    model, classes = _from_pt(path, side or _USUAL_SIDE) if path.suffix.lower() == ".pt" else _from_onnx(path)
    try:
        dimensions = model.graph.input[0].type.tensor_type.shape.dim
        for dimension, value in zip(dimensions, (1, 3, side or _USUAL_SIDE, side or _USUAL_SIDE), strict=True):
            dimension.dim_value = dimension.dim_value or value
        framing = Framing(width=dimensions[3].dim_value, height=dimensions[2].dim_value)
        (output,) = model.graph.output
        listed = output.type.tensor_type.shape.dim[2].dim_value == 6
        adapted = _adapted(model, _LISTED if listed else _DENSE, len(classes))
        _, scores = OnnxRuntime({ONNX_FILE: adapted}.__getitem__, 1)(np.zeros((framing.height, framing.width, 3), "u1"))
        if len(scores) != len(classes):
            raise ValueError(f"it has {len(scores)} scores for {len(classes)} classes")
    except Exception as error:  # onnx and its runtime have many kinds of their own
        raise WeightsError(
            f"it is not a plain box detector ({error}). Export it with ultralytics, at batch 1 and in float32."
        ) from error
    return Foreign(adapted, classes, framing, listed)


def _from_pt(path: Path, side: int) -> tuple[onnx.ModelProto, list[str]]:
    network = read_pt(path).eval()
    head = network.model[-1]
    if not isinstance(head, Detect) or hasattr(head, "cv4") or hasattr(head, "proto"):
        raise WeightsError("it is not a box detector. Name one that was trained for `detect`.")
    network.fuse(verbose=False)
    head.export, head.format = True, "onnx"
    with torch.no_grad():
        return onnx.load_from_string(traced(network, side, side, ["output0"])), list(network.names.values())


def _from_onnx(path: Path) -> tuple[onnx.ModelProto, list[str]]:
    try:
        model = onnx.load_from_string(path.read_bytes())
        facts = {entry.key: entry.value for entry in model.metadata_props}
        return model, [str(name) for name in ast.literal_eval(facts["names"]).values()]
    except Exception as error:
        raise WeightsError("it is damaged, or lacks the class names that ultralytics' export gives.") from error


def _adapted(model: onnx.ModelProto, tail: str, classes: int) -> bytes:
    """Its own names get a prefix, so that none can clash with ours."""
    model = compose.add_prefix(model, "theirs/")
    graph = model.graph
    ours = parser.parse_graph(
        f"ours (float[] images) => (float[1, 4, N] boxes, float[1, {classes}, N] scores) {{ {tail} }}"
    )
    constants = {f"at{n}": np.array([n]) for n in range(6)} | {"end": np.array([2**31]), "half": np.array([0.5], "f")}
    constants["class_ids"] = np.arange(classes, dtype=np.float32).reshape(1, -1, 1)
    used = {name for node in ours.node for name in node.input}
    graph.initializer.extend(numpy_helper.from_array(value, name) for name, value in constants.items() if name in used)
    graph.node.insert(0, onnx.helper.make_node("Identity", ["images"], [graph.input[0].name]))
    graph.node.extend([onnx.helper.make_node("Identity", [graph.output[0].name], ["found"]), *ours.node])
    graph.input[0].name = "images"
    del graph.output[:]
    graph.output.extend(ours.output)
    return bytes(model.SerializeToString())
