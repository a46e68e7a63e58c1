"""What each pod gets: cards, processors, memory, retries, placement and secrets."""

from typing import Any

from kfp import kubernetes

from espalier_edge.errors import InputError
from espalier_pipelines.cluster.bookends import NOTIFY_VARIABLE
from espalier_pipelines.cluster.settings import Pod
from espalier_pipelines.graph import MAKER, RELEASE, STAGES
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


def equip(task: Any, pod: Pod) -> None:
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


def check_pod_names(settings: Settings) -> None:
    stages = {*STAGES, "begin", "finish", "notify"}
    pairs = {f"{stage.name}@{slot}" for stage in MAKER.values() if stage.per_slot for slot in settings.recipes}
    if unknown := settings.cluster.pods.keys() - {"default", "training", "timing", *stages, *settings.recipes, *pairs}:
        raise InputError(
            f"cluster.pods.{min(unknown)} names no stage or slot. Use `default`, `training`, or one of those."
        )
