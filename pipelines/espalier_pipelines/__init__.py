"""The stage graph, its renderings for DVC and Kubeflow, and the `espalier` command."""

import espalier  # noqa: F401 (switches the libraries' telemetry off)
