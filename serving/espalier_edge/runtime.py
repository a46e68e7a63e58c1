"""Runs a bundle's network with ONNX Runtime."""

import numpy as np
import onnxruntime

from espalier_edge.hardware import usable_cores
from espalier_edge.photos import Pixels
from espalier_edge.views import Floats

INPUT_NAME = "images"
OUTPUT_NAMES = ("boxes", "scores")


class OnnxRuntime:
    name = f"onnxruntime {onnxruntime.__version__}"

    def __init__(self, model: bytes, threads: int | None = None) -> None:
        self.threads = threads or usable_cores()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = self.threads
        # Left spinning between calls, the pool would take cores from decoding and from other models.
        options.add_session_config_entry("session.force_spinning_stop", "1")
        self._session = onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])

    def __call__(self, pixels: Pixels) -> tuple[Floats, Floats]:
        """Boxes (4, anchors) as x1, y1, x2, y2 in input pixels, and scores (classes, anchors)."""
        images = np.multiply(pixels.transpose(2, 0, 1)[None], np.float32(1 / 255), order="C")
        boxes, scores = self._session.run(OUTPUT_NAMES, {INPUT_NAME: images})
        return boxes[0], scores[0]
