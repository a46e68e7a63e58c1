"""What runs on a device: the bundle format, decoding, inference, the HTTP server, the watcher and the update agent."""

import os
import sys

# ONNX Runtime reports to its maker unless this is set before it is imported.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
# OpenVINO reports each import. It has no switch, but takes a silent stand-in where this module is absent.
sys.modules.setdefault("openvino_telemetry", None)  # type: ignore[arg-type]
