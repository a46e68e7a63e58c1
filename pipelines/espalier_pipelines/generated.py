"""The committed files that are rendered from the graph and the settings' types. `make generated` writes them."""

import json
import tempfile
from pathlib import Path

from espalier_edge.files import write_text
from espalier_pipelines import dvc_pipeline
from espalier_pipelines.kubeflow_pipeline import DEFAULT_IMAGE, compile_pipeline
from espalier_pipelines.settings import PARAMS_FILE, Settings, as_yaml, fields, with_changes

_SETTINGS_INTRODUCTION = """\
# Settings

A project's settings are in its `params.yaml`. `espalier run -S key=value` changes one there, and
`dvc exp run -S key=value` changes one for an experiment. All are checked before any work, and every mistake is
named at once. This page is generated from their types.

| Setting | Default | Meaning |
|---|---|---|
"""


def rendered_files() -> dict[str, str]:
    with tempfile.TemporaryDirectory() as scratch:
        compiled = Path(scratch, "pipeline.yaml")
        compile_pipeline(Settings(), DEFAULT_IMAGE, compiled)
        kubeflow = compiled.read_text(encoding="utf-8")
    rows = [
        f"| `{name}` | `{json.dumps(field.default)}` | {' '.join((field.description or '').split())} |\n"
        for name, field in fields()
    ]
    return {
        dvc_pipeline.DVC_FILE: dvc_pipeline.render(),
        PARAMS_FILE: as_yaml(with_changes({}, {})),
        "pipelines/espalier.yaml": kubeflow,
        "docs/settings.md": _SETTINGS_INTRODUCTION + "".join(rows),
    }


if __name__ == "__main__":
    for name, text in rendered_files().items():
        write_text(Path(name), text)
