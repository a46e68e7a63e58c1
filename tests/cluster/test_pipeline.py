"""The compiled pipeline, and what kfp's client sends."""

import json
from urllib.parse import urlsplit

import kfp_server_api
import pytest
from google.protobuf.json_format import ParseDict
from kfp import components
from kfp.kubernetes.kubernetes_executor_config_pb2 import KubernetesExecutorConfig
from kfp.pipeline_spec.pipeline_spec_pb2 import PipelineSpec, PlatformSpec
from ruamel.yaml import YAML

from espalier_edge.errors import InputError
from espalier_pipelines.cluster.cron import kubeflow_cron
from espalier_pipelines.cluster.pipeline import build_pipeline, compiled
from espalier_pipelines.cluster.submitting import schedule, submit
from espalier_pipelines.graph import STAGES
from espalier_pipelines.params import from_changes, parse_assignments
from helpers import CHECKOUT
from servers import recording

IN_S3 = ("data.source=s3://plant/photos", "cluster.store=s3://plant/runs", "registry.store=s3://plant/registry")


def settings_of(*assignments):
    return from_changes(parse_assignments([*IN_S3, "recipes=[yolo11n]", *assignments]))


@pytest.fixture(scope="module")
def tasks():
    """By display name: the task, its container, and what Kubernetes is asked for."""
    pods = {"training": {"gpus": 1, "memory": "8Gi"}, "teacher": {"memory": "32Gi", "retries": 5}}
    pods["prune"] = {"gpus": 0}
    pods["train@yolo11n"] = {"secrets": {"extra": ["KEY"]}, "node_selector": {"pool": "spot"}}
    settings = settings_of("recipes=[yolo11n,apple]", "cluster.image=mine:1", f"cluster.pods={json.dumps(pods)}")
    spec, platform = YAML(typ="safe", pure=False).load_all(compiled(build_pipeline(settings)))
    ParseDict(spec, PipelineSpec())
    ParseDict(platform, PlatformSpec())
    found = {}
    for component in (spec["root"], *spec["components"].values()):
        for task in component.get("dag", {}).get("tasks", {}).values():
            if label := spec["components"][task["componentRef"]["name"]].get("executorLabel"):
                kubernetes = platform["platforms"]["kubernetes"]["deploymentSpec"]["executors"][label]
                ParseDict(kubernetes, KubernetesExecutorConfig())
                found[task["taskInfo"]["name"]] = (
                    task,
                    spec["deploymentSpec"]["executors"][label]["container"],
                    kubernetes,
                )
    return found


def test_a_slot_gets_pods_for_its_own_steps_alone(tasks):
    per_slot = {name for name, stage in STAGES.items() if stage.per_slot}
    assert {name.split()[0] for name in tasks if name.endswith(" apple")} == per_slot
    assert {name.split()[0] for name in tasks if name.endswith(" yolo11n")} == {
        "plan",
        "train",
        "export",
        "quantise",
        "evaluate",
    }
    assert {container["image"] for _, container, _ in tasks.values()} == {"mine:1"}


def test_each_pod_has_its_own_resources_retries_and_secrets(tasks):
    def facts(name):
        task, container, kubernetes = tasks[name]
        resources = container.get("resources", {})
        secrets = [each["secretName"] for each in kubernetes["secretAsEnv"]]
        gpus = resources.get("accelerator", {}).get("resourceCount")
        return gpus, resources.get("resourceMemoryLimit"), task.get("retryPolicy", {}).get("maxRetryCount"), secrets

    assert facts("train yolo11n") == ("1", "8Gi", 3, ["espalier-s3", "extra"])
    assert facts("prune apple") == (None, "8Gi", 3, ["espalier-s3"])
    assert facts("teacher apple") == ("1", "32Gi", 5, ["espalier-s3"])
    assert facts("rollout") == (None, None, None, ["espalier-s3", "espalier-release"])


def test_only_pure_steps_are_cached_and_timing_waits_for_all_training(tasks):
    uncached = {name for name, (task, _, _) in tasks.items() if not task["cachingOptions"].get("enableCache")}
    assert uncached == {
        "begin",
        "snapshot",
        "ingest",
        "split",
        "gate",
        "register",
        "rollout",
        "report",
        "finish",
        "notify",
    }
    assert {"evaluate-stage", "evaluate-stage-2"} <= set(tasks["measure"][0]["dependentTasks"])
    assert not any(name.startswith("train") for name in tasks["teacher apple"][0]["dependentTasks"])


def test_another_pipeline_can_load_a_stage():
    spec = components.load_component_from_file(str(CHECKOUT / "components/kubeflow/train.yaml")).component_spec
    assert (spec.inputs["train_course"].type, spec.outputs["trained"].type) == ("String", "String")


@pytest.mark.parametrize("key", ["registry.mlflow", "cluster.git_remote", "fleet.url"])
def test_a_password_in_a_setting_is_refused_and_not_repeated(key):
    with pytest.raises(InputError, match=key) as raised:
        settings_of(f"{key}=https://me:hunter2@host.invalid")
    assert "hunter2" not in str(raised.value)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("0 2 * * *", "0 0 2 * * *"),
        (" 30 */15  1-5 * * MON-fri", "30 */15 1-5 * * mon-fri"),
        ("0 2 * * 5-7", "0 0 2 * * 0,5,6"),
        ("@daily", "0 0 0 * * *"),
    ],
)
def test_cron(text, expected):
    assert kubeflow_cron(text) == expected


@pytest.mark.parametrize("text", ["nonsense", "0 24 * * *", "0 2 * *", "*/0 * * * *", "0 2 30 feb *", "5-1 * * * *"])
def test_what_is_no_cron(text):
    with pytest.raises(InputError, match="is not a schedule"):
        kubeflow_cron(text)


def check_against(model, body):
    """Every key must be one of the API model's own, with a value of its type."""
    kind = getattr(kfp_server_api, model)
    types = {kind.attribute_map[name]: type_name for name, type_name in kind.openapi_types.items()}
    for key, value in body.items():
        if types[key].startswith("V2beta1") and isinstance(value, dict):
            check_against(types[key], value)
        elif types[key].startswith("V2beta1"):
            assert value in getattr(kfp_server_api, types[key]).allowable_values
        elif types[key] in ("str", "bool"):
            assert type(value).__name__ == types[key] or key == "max_concurrency"  # an int64, declared as text


def test_submitting_and_scheduling_through_the_real_client():
    schedules = {}

    def kubeflow(method, path, body):
        match method, urlsplit(path).path.split("/")[3:]:
            case "POST", ["recurringruns"]:
                schedules[number] = body | {"recurring_run_id": (number := f"s{len(requests)}")}
                return 200, schedules[number]
            case "GET", ["recurringruns"]:
                return 200, {"recurringRuns": list(schedules.values())}
            case "DELETE", ["recurringruns", number]:
                del schedules[number]
        return 200, {"experiment_id": "e1", "run_id": "r1"}

    with recording(kubeflow) as (url, requests):
        settings = settings_of(f"cluster.host={url}", "cluster.namespace=plant")
        assert submit(settings, afresh=False) == "r1"
        schedule(settings, "0 2 * * *")
        schedule(settings, "0 3 * * *")
        (only,) = schedules.values()
        assert (only["trigger"]["cron_schedule"]["cron"], only["no_catchup"]) == ("0 0 3 * * *", True)
        schedule(settings, None)
    assert not schedules
    models = {"experiments": "V2beta1Experiment", "runs": "V2beta1Run", "recurringruns": "V2beta1RecurringRun"}
    posted = [
        (models[urlsplit(path).path.split("/")[3]], body) for method, path, body, _ in requests if method == "POST"
    ]
    assert {model for model, _ in posted} == set(models.values())
    for model, body in posted:
        check_against(model, body)
        if "pipeline_spec" in body:
            ParseDict(body["pipeline_spec"]["pipeline_spec"], PipelineSpec())

    with pytest.raises(InputError, match=r"cluster\.host"):
        submit(settings, afresh=False)
    with pytest.raises(InputError, match=r"data\.source must start with s3://"):
        submit(settings_of(f"cluster.host={url}", "data.source=photos"), afresh=False)
