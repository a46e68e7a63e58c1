"""The whole graph as a Kubeflow pipeline, with the slots unrolled."""

import inspect
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from kfp import compiler, dsl, kubernetes

from espalier.recipes import recipe_named
from espalier.search.settings import BASELINE, FINALISTS, SEARCH_SLOTS
from espalier_edge.errors import InputError
from espalier_pipelines.cluster.components import components_for
from espalier_pipelines.cluster.pods import NOTIFY_VARIABLE, encode
from espalier_pipelines.cluster.settings import Pod
from espalier_pipelines.cluster.transport import SKIPPED
from espalier_pipelines.graph import BUILD, MAKER, RELEASE, STAGES, Stage, gathers, location
from espalier_pipelines.settings import Settings

_STORE_SECRET = {
    "espalier-s3": ["AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY", "AWS_DEFAULT_REGION", "AWS_ENDPOINT_URL"]
}
# No pod that trains gets these.
_RELEASE_SECRET = {
    "espalier-release": [
        *("ESPALIER_FLEET_TOKEN", "ESPALIER_FLEET_CA", "ESPALIER_GIT_TOKEN", NOTIFY_VARIABLE),
        *("MLFLOW_TRACKING_USERNAME", "MLFLOW_TRACKING_PASSWORD", "MLFLOW_TRACKING_TOKEN"),
    ]
}
_RELEASING = ("begin", *(stage.name for stage in RELEASE), "finish", "notify")
_TIMING = ("propose", "measure", "gate", "register")
_TRAINING_RETRIES = 3
# These shape the graph, so they cannot change once it is compiled.
_FIXED = ("recipes", "variants", "cluster")


def build_pipeline(settings: Settings) -> Any:
    components, sections = components_for(settings.cluster.image), settings.model_dump(mode="json")
    _check_pod_names(settings)
    fixed = {name: encode(sections.pop(name)) for name in _FIXED}
    defaults: dict[str, Any] = {"store": settings.cluster.store or "", "afresh": False}
    defaults |= {name: encode(value) for name, value in sections.items()}

    def task(name: str, arguments: Mapping[str, Any], slot: str = "") -> Any:
        made = components[name](**arguments).set_display_name(f"{name} {slot}".strip())
        stage = STAGES.get(name)
        made.set_caching_options(bool(stage in BUILD and stage and not (stage.always_runs or stage.carries)))
        _equip(made, pod_for(settings, name, slot))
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


def pod_for(settings: Settings, name: str, slot: str) -> Pod:
    """Later keys are laid over earlier ones. A slot's own apply only where it trains."""
    trains, pods = name in STAGES and STAGES[name].trains, settings.cluster.pods
    secrets = _STORE_SECRET | (_RELEASE_SECRET if name in _RELEASING else {})
    pod = Pod(retries=_TRAINING_RETRIES * trains)
    for key in [
        "default",
        *(["training", name, slot] if trains else ["timing"] * (name in _TIMING) + [name]),
        f"{name}@{slot}",
    ]:
        if key in pods:
            pod, secrets = pod.model_copy(update=pods[key].model_dump(exclude_none=True)), secrets | pods[key].secrets
    return pod.model_copy(update={"secrets": secrets})


def _equip(task: Any, pod: Pod) -> None:
    if pod.gpus:
        task.set_accelerator_type("nvidia.com/gpu").set_accelerator_limit(pod.gpus)
        task.set_env_variable("NCCL_SHM_DISABLE", "1")  # a pod has only 64 MB of shared memory
    if pod.cpus:
        task.set_cpu_request(f"{pod.cpus:g}").set_cpu_limit(f"{pod.cpus:g}")
    if pod.memory:
        task.set_memory_request(pod.memory).set_memory_limit(pod.memory)
    if pod.retries:
        # By default Kubeflow retries only within a step's first hour, and not after SIGTERM.
        task.set_retry(pod.retries, backoff_max_duration="168h", policy="Always")
    for taint in pod.tolerations or ():
        kubernetes.add_toleration(task, taint, "Exists")
    if pod.pull_secrets:
        kubernetes.set_image_pull_secrets(task, pod.pull_secrets)
    for label, value in (pod.node_selector or {}).items():
        kubernetes.add_node_selector(task, label, value)
    for secret, keys in pod.secrets.items():
        kubernetes.use_secret_as_env(task, secret, {key: key for key in keys}, optional=True)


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


def _check_pod_names(settings: Settings) -> None:
    stages = {*STAGES, "begin", "finish", "notify"}
    pairs = {f"{stage.name}@{slot}" for stage in MAKER.values() if stage.per_slot for slot in settings.recipes}
    if unknown := settings.cluster.pods.keys() - {"default", "training", "timing", *stages, *settings.recipes, *pairs}:
        raise InputError(
            f"cluster.pods.{min(unknown)} names no stage or slot. Use `default`, `training`, or one of those."
        )
