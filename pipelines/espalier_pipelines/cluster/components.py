"""Each stage as a Kubeflow component. Settings come as JSON, because whole numbers in a dict would arrive as floats;
folders come and go as digests."""

import linecache
from collections.abc import Iterable
from typing import Any

from kfp import dsl

from espalier_pipelines.graph import STAGES, Stage
from espalier_pipelines.settings import Settings


def components_for(image: str) -> dict[str, Any]:
    sections = _texts(Settings.model_fields)
    signatures = {
        "begin": [
            "store: str",
            "run: str",
            "afresh: bool",
            *sections,
            *_outputs(["code", "record", "champion"]),
        ],
        **{name: _signature(stage) for name, stage in STAGES.items()},
        "finish": [*_texts(["store", "run", "record", "built"]), *sections],
        "notify": _texts(["store", "run"]),
    }
    return {name: _component(name, signature, image) for name, signature in signatures.items()}


def _signature(stage: Stage) -> list[str]:
    given = ["store", "code", *["slot"] * stage.per_slot, *stage.sections, *stage.needs]
    shown = ["metrics: Output[Metrics]", "page: Output[HTML]"] if stage.name == "report" else []
    return [*_texts(given), *_outputs(stage.makes), *shown]


def _texts(names: Iterable[str]) -> list[str]:
    return [f"{name}: str" for name in names]


def _outputs(names: Iterable[str]) -> list[str]:
    return [f"{name}: OutputPath(str)" for name in names]


def _component(name: str, signature: list[str], image: str) -> Any:
    """A lightweight component: the only kind that runs both on a cluster and in kfp's local runner."""
    function = f"{name}_stage"
    # Whether anything has changed is `begin`'s result, because kfp's local runner can branch on no named output.
    result = " -> str" * (name == "begin")
    source = (
        f"def {function}({', '.join(signature)}){result}:\n"
        "    arguments = dict(locals())\n"
        "    from espalier_pipelines.cluster.pods import run_step\n"
        f"    return run_step({name!r}, arguments)\n"
    )
    # kfp ships a function's source text, which it looks up by file name.
    file_name = f"<espalier {name}>"
    linecache.cache[file_name] = (len(source), None, source.splitlines(keepends=True), file_name)
    namespace = vars(dsl) | {"__name__": __name__}
    exec(compile(source, file_name, "exec"), namespace)
    return dsl.component(namespace[function], base_image=image, install_kfp_package=False)
