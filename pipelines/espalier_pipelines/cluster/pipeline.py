"""The whole graph as a Kubeflow pipeline, with the slots unrolled."""

import inspect
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from kfp import compiler, dsl

from espalier.recipes import recipe_named
from espalier.search.settings import BASELINE, FINALISTS, SEARCH_SLOTS
from espalier_pipelines.cluster.arguments import encode
from espalier_pipelines.cluster.components import components_for
from espalier_pipelines.cluster.resources import check_pod_names, equip, pod_for
from espalier_pipelines.cluster.transport import SKIPPED
from espalier_pipelines.graph import BUILD, RELEASE, STAGES, Stage, gathers, location
from espalier_pipelines.settings import Settings

# These shape the graph, so they cannot change once it is compiled.
_FIXED = ("recipes", "variants", "cluster")


def build_pipeline(settings: Settings) -> Any:
    components, sections = components_for(settings.cluster.image), settings.model_dump(mode="json")
    check_pod_names(settings)
    fixed = {name: encode(sections.pop(name)) for name in _FIXED}
    defaults: dict[str, Any] = {"store": settings.cluster.store or "", "afresh": False}
    defaults |= {name: encode(value) for name, value in sections.items()}

    def task(name: str, arguments: Mapping[str, Any], slot: str = "") -> Any:
        made = components[name](**arguments).set_display_name(f"{name} {slot}".strip())
        stage = STAGES.get(name)
        made.set_caching_options(bool(stage in BUILD and stage and not (stage.always_runs or stage.carries)))
        equip(made, pod_for(settings, name, slot))
        return made

    def espalier(*values: Any) -> None:
        given = dict(zip(defaults, values, strict=True)) | fixed
        this_run = {"store": given["store"], "run": dsl.PIPELINE_JOB_ID_PLACEHOLDER}
        with dsl.ExitHandler(task("notify", this_run)):
            begin = task("begin", given | this_run)
            given |= {"code": begin.outputs["code"], "warm_start": begin.outputs["champion"]}
            with dsl.If(begin.outputs["Output"] == "yes", name="changed"):
                digests: dict[Path, Any] = {}
                for stage in STAGES.values():
                    for slot in settings.recipes if stage.per_slot else [""]:
                        outputs = dict.fromkeys(stage.makes, SKIPPED)
                        if _may_have(settings, stage, slot):
                            last = task(stage.name, _arguments(stage, slot, settings, given, digests), slot)
                            outputs = last.outputs
                        digests |= {location(name, slot): outputs[name] for name in stage.makes}
                released = {location(name) for stage in RELEASE for name in stage.makes}
                built = _as_json({path.as_posix(): each for path, each in digests.items() if path not in released})
                finishing = {name: given[name] for name in Settings.model_fields} | this_run
                task("finish", finishing | {"record": begin.outputs["record"], "built": built}).after(last)

    espalier.__signature__ = inspect.Signature(  # type: ignore[attr-defined]
        [
            inspect.Parameter(name, inspect.Parameter.POSITIONAL_OR_KEYWORD, default=default, annotation=type(default))
            for name, default in defaults.items()
        ]
    )
    return dsl.pipeline(espalier, name="espalier", description="From labelled photos to a detector on the fleet")


def compiled(pipeline: Any) -> str:
    """A pipeline or a component, as YAML."""
    with tempfile.TemporaryDirectory() as scratch:
        compiler.Compiler().compile(pipeline, str(Path(scratch, "pipeline.yaml")))
        return Path(scratch, "pipeline.yaml").read_text(encoding="utf-8")


def _arguments(
    stage: Stage, slot: str, settings: Settings, given: Mapping[str, Any], digests: Mapping[Path, Any]
) -> dict[str, Any]:
    arguments = {name: given[name] for name in ("store", "code", *stage.sections)}
    for name in stage.needs:
        if gathers(stage, name):
            arguments[name] = _as_json({each: digests[location(name, each)] for each in settings.recipes})
        else:
            arguments[name] = digests[location(name, slot)]
    return arguments | ({"slot": slot} if stage.per_slot else {})


def _as_json(digests: Mapping[str, Any]) -> str:
    """Kubeflow fills other tasks' outputs into a text when the task starts."""
    return "{" + ", ".join(f'"{name}": "{digest}"' for name, digest in digests.items()) + "}"


def _may_have(settings: Settings, stage: Stage, slot: str) -> bool:
    """A step that could only find itself skipped would still wait for a GPU."""
    searches = bool(set(FINALISTS) & set(settings.recipes))
    steps = {"baseline": BASELINE in settings.recipes, "screen": searches}
    if slot in SEARCH_SLOTS:
        steps |= dict.fromkeys(("distil", "sparsify", "prune"), slot in FINALISTS) | {
            "teacher": False,
            "redistil": False,
        }
    elif slot:
        recipe = recipe_named(slot, settings.variants)
        parts = {"teacher": recipe.teachers(), "distil": recipe.distil, "redistil": recipe.redistil}
        steps |= {
            name: bool(part) for name, part in (parts | {"sparsify": recipe.prune, "prune": recipe.prune}).items()
        }
    return steps.get(stage.name, True)
