"""What the pipeline's stages do."""

import os

from espalier_edge.hardware import usable_cores

# Each library reads its switch when it is imported, so they are set here, ahead of all of them.
for _name, _value in {
    "DVC_NO_ANALYTICS": "1",
    "GX_ANALYTICS_ENABLED": "false",
    "MLFLOW_DISABLE_TELEMETRY": "true",
    "YOLO_AUTOINSTALL": "false",
    "YOLO_OFFLINE": "true",
    # Or asking whether there is a card would bar every forked stage from using it.
    "PYTORCH_NVML_BASED_CUDA_CHECK": "1",
    # Left unset, importing ultralytics makes this 1 for us and every child process.
    "OMP_NUM_THREADS": str(usable_cores()),
}.items():
    os.environ.setdefault(_name, _value)
