"""What runs on a device: the bundle format, decoding, inference and the HTTP server."""

import os

# ONNX Runtime reports to its maker unless this is set before it is imported.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
