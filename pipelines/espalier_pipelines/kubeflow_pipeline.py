"""The whole graph as a Kubeflow pipeline, with the slots unrolled.

Each settings section is a parameter in JSON, because whole numbers in a dict would arrive as floats.
"""

import inspect
import linecache
import tempfile
from pathlib import Path
from typing import Any

from kfp import compiler, dsl

from espalier_edge.files import write_text
from espalier_pipelines.graph import MAKER, STAGES, Stage, gathers
from espalier_pipelines.kubeflow_stage import encode, gathered_name, previous_name
from espalier_pipelines.settings import Settings

DEFAULT_IMAGE = "espalier:latest"

_RETRIES = 3


def build_pipeline(settings: Settings, image: str = DEFAULT_IMAGE) -> Any:
    """The image must hold Espalier, and see the data and the registry at the paths in the settings."""
    slots = settings.recipes
    components = {name: _component(stage, slots, image) for name, stage in STAGES.items()}
    sections = settings.model_dump(mode="json")
    # The slots are fixed when the pipeline is compiled.
    fixed = {"recipes": encode(sections.pop("recipes"))}
    defaults = {name: encode(value) for name, value in sections.items()}
    defaults |= {previous_name(name): "" for stage in STAGES.values() for name in stage.carries}

    def espalier(*values: str) -> None:
        parameters = dict(zip(defaults, values, strict=True)) | fixed
        tasks: dict[tuple[str, str], Any] = {}
        for stage in STAGES.values():
            for slot in slots if stage.per_slot else [""]:
                arguments = {name: parameters[name] for name in _parameters(stage)}
                for name, (artifact, origin) in _inputs(stage, slots, slot).items():
                    arguments[name] = tasks[MAKER[artifact].name, origin].outputs[artifact]
                task = components[stage.name](**arguments, slot=slot)
                # Kubeflow's cache is keyed on arguments, and knows nothing of what the data or the code holds.
                task.set_caching_options(False).set_display_name(f"{stage.name} {slot}".strip())
                if "resume" in stage.hints:
                    task.set_retry(_RETRIES)
                tasks[stage.name, slot] = task

    espalier.__signature__ = inspect.Signature(  # type: ignore[attr-defined]
        [
            inspect.Parameter(name, inspect.Parameter.POSITIONAL_OR_KEYWORD, default=default, annotation=str)
            for name, default in defaults.items()
        ]
    )
    return dsl.pipeline(espalier, name="espalier", description="From labelled photos to a registered detector")


def compile_pipeline(settings: Settings, image: str, output: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        compiled = Path(scratch, "pipeline.yaml")
        compiler.Compiler().compile(build_pipeline(settings, image), str(compiled))
        write_text(output, compiled.read_text(encoding="utf-8"))


def _parameters(stage: Stage) -> list[str]:
    return [*stage.sections, *map(previous_name, stage.carries)]


def _inputs(stage: Stage, slots: list[str], slot: str = "") -> dict[str, tuple[str, str]]:
    """Each input's name in the component, with the artifact and the slot that it comes from."""
    inputs: dict[str, tuple[str, str]] = {}
    for name in stage.needs:
        if gathers(stage, name):
            inputs |= {gathered_name(name, each): (name, each) for each in slots}
        else:
            inputs[name] = name, slot if MAKER[name].per_slot else ""
    return inputs


def _component(stage: Stage, slots: list[str], image: str) -> Any:
    """A lightweight component: the only kind that runs both on a cluster and in kfp's local runner."""
    signature = [
        *(f"{name}: str" for name in ["slot", *_parameters(stage)]),
        *(f"{name}: Input[Artifact]" for name in _inputs(stage, slots)),
        *(f"{name}: Output[Artifact]" for name in stage.makes),
    ]
    function = f"{stage.name}_stage"
    source = (
        f"def {function}({', '.join(signature)}):\n"
        "    arguments = dict(locals())\n"
        "    from espalier_pipelines.kubeflow_stage import run_stage\n"
        f"    run_stage({stage.name!r}, arguments)\n"
    )
    # kfp ships a function's source text, which it looks up by file name.
    file_name = f"<espalier {stage.name}>"
    linecache.cache[file_name] = (len(source), None, source.splitlines(keepends=True), file_name)
    namespace = {"__name__": __name__, "Input": dsl.Input, "Output": dsl.Output, "Artifact": dsl.Artifact}
    exec(compile(source, file_name, "exec"), namespace)
    return dsl.component(namespace[function], base_image=image, install_kfp_package=False)
