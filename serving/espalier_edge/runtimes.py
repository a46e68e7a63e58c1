"""The libraries that can run a bundle's network. Each is imported only when it is used."""

import tempfile
import threading
from abc import ABC, abstractmethod
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path
from typing import Literal

import numpy as np

from espalier_edge.hardware import usable_cores
from espalier_edge.photos import Pixels
from espalier_edge.views import Floats

RuntimeName = Literal["onnxruntime", "openvino", "ncnn"]

ONNX_FILE = "model.onnx"
NCNN_FILES = ("model.ncnn.param", "model.ncnn.bin")
INPUT_NAME = "images"
OUTPUT_NAMES = ("boxes", "scores")


class Runtime(ABC):
    """Made from a function that reads a bundle's files. Threads may share one."""

    version: str

    @abstractmethod
    def __init__(self, read: Callable[[str], bytes], threads: int) -> None: ...

    @abstractmethod
    def __call__(self, pixels: Pixels) -> tuple[Floats, Floats]:
        """Boxes (4, anchors) as x1, y1, x2, y2 in input pixels, and scores (classes, anchors)."""


def planes_of(pixels: Pixels) -> Floats:
    """3, H, W, from 0 to 1."""
    return np.multiply(pixels.transpose(2, 0, 1), np.float32(1 / 255), order="C")


class OnnxRuntime(Runtime):
    def __init__(self, read: Callable[[str], bytes], threads: int) -> None:
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        # Left spinning between calls, the pool would take cores from decoding and from other models.
        options.add_session_config_entry("session.force_spinning_stop", "1")
        # Azure's provider is no accelerator: it calls a remote service.
        providers = [name for name in onnxruntime.get_available_providers() if name != "AzureExecutionProvider"]
        self._session = onnxruntime.InferenceSession(read(ONNX_FILE), options, providers=providers)
        self.version = f"{onnxruntime.__version__} {self._session.get_providers()[0].removesuffix('ExecutionProvider')}"

    def __call__(self, pixels: Pixels) -> tuple[Floats, Floats]:
        boxes, scores = self._session.run(OUTPUT_NAMES, {INPUT_NAME: planes_of(pixels)[None]})
        return boxes[0], scores[0]


class OpenVino(Runtime):
    def __init__(self, read: Callable[[str], bytes], threads: int) -> None:
        import openvino

        core = openvino.Core()
        steps = openvino.preprocess.PrePostProcessor(core.read_model(read(ONNX_FILE)))
        steps.input().tensor().set_element_type(openvino.Type.u8).set_layout(openvino.Layout("NHWC"))
        steps.input().model().set_layout(openvino.Layout("NCHW"))
        steps.input().preprocess().convert_element_type(openvino.Type.f32).scale(255.0)
        # It runs one photo at a time in each stream, however many threads call it.
        streams = usable_cores() if threads == 1 else 1
        options = {
            "PERFORMANCE_HINT": "LATENCY",
            "NUM_STREAMS": streams,
            "INFERENCE_NUM_THREADS": threads * streams,
            "ENABLE_CPU_PINNING": False,
            # Left to itself it computes in 16 bits on some processors, and the scores are no longer those measured.
            "INFERENCE_PRECISION_HINT": "f32",
        }
        self._model = core.compile_model(steps.build(), "CPU", options)
        self._own = threading.local()
        self.version = openvino.__version__.partition("-")[0]
        # Its binding sets itself up in a process's first call, and can deadlock if two threads make that at once.
        self(np.zeros(tuple(self._model.input().shape)[1:], np.uint8))

    def __call__(self, pixels: Pixels) -> tuple[Floats, Floats]:
        if not hasattr(self._own, "request"):
            self._own.request = self._model.create_infer_request()
        boxes, scores = self._own.request.infer(pixels[None], share_inputs=True).to_tuple()
        return boxes[0], scores[0]


class Ncnn(Runtime):
    def __init__(self, read: Callable[[str], bytes], threads: int) -> None:
        import ncnn

        self._matrix, self._network, self.version = ncnn.Mat, ncnn.Net(), ncnn.__version__
        options = self._network.opt
        options.num_threads, options.use_vulkan_compute = threads, False
        # In 16 bits, a box's corner can be half a pixel out.
        options.use_fp16_packed = options.use_fp16_storage = options.use_fp16_arithmetic = False
        options.use_bf16_storage = False
        with tempfile.TemporaryDirectory() as scratch:
            layers, weights = (Path(scratch, name) for name in NCNN_FILES)
            for path in (layers, weights):
                path.write_bytes(read(path.name))
            if self._network.load_param(str(layers)) or self._network.load_model(str(weights)):
                raise RuntimeError("ncnn does not have one of its operators")

    def __call__(self, pixels: Pixels) -> tuple[Floats, Floats]:
        planes = planes_of(pixels)  # must outlive the matrix, which only points at it
        with self._network.create_extractor() as extractor:
            extractor.input("in0", self._matrix(planes))
            boxes, scores = (np.array(extractor.extract(name)[1]) for name in ("out0", "out1"))
        return boxes, scores


RUNTIMES: dict[RuntimeName, type[Runtime]] = {"onnxruntime": OnnxRuntime, "openvino": OpenVino, "ncnn": Ncnn}


def is_installed(name: RuntimeName) -> bool:
    return find_spec(name) is not None
