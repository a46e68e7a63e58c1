"""The committed files that are rendered from the graph and the settings' types. `make generated` writes them."""

from pathlib import Path

from espalier_edge.files import write_text
from espalier_pipelines import dvc_pipeline
from espalier_pipelines.cluster.components import components_for
from espalier_pipelines.cluster.pipeline import build_pipeline, compiled
from espalier_pipelines.graph import STAGES
from espalier_pipelines.params import as_yaml, with_changes
from espalier_pipelines.settings import PARAMS_FILE, Settings
from espalier_pipelines.settings_page import settings_page


def rendered_files() -> dict[str, str]:
    components = components_for(Settings().cluster.image)
    return {
        dvc_pipeline.DVC_FILE: dvc_pipeline.render(),
        PARAMS_FILE: as_yaml(with_changes({}, {})),
        "pipelines/espalier.yaml": compiled(build_pipeline(Settings())),
        **{f"components/kubeflow/{name}.yaml": compiled(components[name]) for name in ("begin", *STAGES, "finish")},
        "docs/settings.md": settings_page(),
    }


if __name__ == "__main__":
    for name, text in rendered_files().items():
        write_text(Path(name), text)
