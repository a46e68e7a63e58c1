"""Runs the two images: a stage with its compiled component's own command line, and then that model on a photo."""

import json
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

from ruamel.yaml import YAML

from espalier.data.synthetic import write_scenes
from espalier_pipelines.cluster.transport import Transport
from espalier_pipelines.graph import STAGES, location
from helpers import CHECKOUT, LEAN, SMALL, espalier
from servers import eventually, free_port, http, running

BUILDAH, TRAINING_IMAGE, EDGE_IMAGE = shlex.split(sys.argv[1]), *sys.argv[2:]


def container_of(image):
    return subprocess.check_output([*BUILDAH, "from", "--pull-never", image], text=True).strip()


def inside(container, folder):
    return [*BUILDAH, "run", "--network", "host", "--volume", f"{folder}:{folder}", container, "--"]


def train(container, work):
    transport = Transport(str(work / "store"))
    values = {name: transport.publish(work / "project" / location(name, "espalier")) for name in STAGES["train"].inputs}
    values |= {"store": str(work / "store"), "code": "1", "slot": "espalier"}
    values |= {"train": '{"steps": 5, "batch": 4}', "augment": "{}", "resume": "{}"}
    given = {
        "inputs": {"parameterValues": values},
        "outputs": {"parameters": {"trained": {"outputFile": f"{work}/digest"}}, "outputFile": f"{work}/output.json"},
    }
    (executor,) = YAML().load(CHECKOUT / "components/kubeflow/train.yaml")["deploymentSpec"]["executors"].values()
    line = [*executor["container"]["command"], *executor["container"]["args"]]
    subprocess.run(["chmod", "-R", "a+rwX", work], check=True)
    subprocess.run([*inside(container, work), *(word.replace("{{$}}", json.dumps(given)) for word in line)], check=True)
    assert (transport.fetch((work / "digest").read_text(), work / "trained") / "model" / "checkpoint").is_dir()


def serve(container, work):
    port, photo = free_port(), next((work / "photos" / "images").iterdir()).read_bytes()
    with running(
        *inside(container, work), "espalier-edge", "serve", work / "project/outputs/winner/bundle", "--port", port
    ):
        counts = eventually(lambda: http().post(f"http://127.0.0.1:{port}/v1/detect", content=photo)).json()["counts"]
    assert sum(counts.values())
    print("The edge image counted", counts)


with tempfile.TemporaryDirectory() as scratch:
    work = Path(scratch)
    write_scenes(work / "photos", 60, seed=3, side=192)
    espalier("run", work / "photos", "--project", work / "project", *LEAN, *SMALL, "-S", "train.steps=100")
    for image, check in ((TRAINING_IMAGE, train), (EDGE_IMAGE, serve)):
        container = container_of(image)
        try:
            assert subprocess.check_output([*inside(container, work), "id", "-u"]) == b"10001\n"
            check(container, work)
        finally:
            subprocess.run([*BUILDAH, "rm", container], check=True)
