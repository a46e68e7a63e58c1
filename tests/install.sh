#!/usr/bin/env bash
# Installs the committed product as users do, outside the checkout, and runs the main job with it.
set -euo pipefail
checkout=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

"$checkout/.venv/bin/python" -m build --no-isolation --outdir wheels "$checkout"
"$checkout/.venv/bin/python" -m build --no-isolation --wheel --outdir wheels "$checkout/serving"
python -m venv full
python -m venv edge
edge/bin/pip install --quiet wheels/espalier_edge-*.whl
[ "$(du -sm edge | cut -f1)" -le 286 ] # 300 MB

for origin in wheels/espalier_vision-*.whl "git+file://$checkout"; do
    full/bin/pip uninstall --quiet --yes espalier-vision
    full/bin/pip install --quiet "$origin"
    rm -rf project
    PATH=/usr/bin:/bin full/bin/espalier demo --project project --budget 90s
done

edge/bin/python - project/outputs/winner/bundle <<'PYTHON'
import sys
from pathlib import Path

from espalier_edge.bundle import Bundle
from espalier_edge.latency import fastest_predictor

fastest_predictor(Bundle.open(Path(sys.argv[1])))
print("espalier-edge alone passes the bundle's self-test")
PYTHON
