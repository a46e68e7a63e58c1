import contextlib
import json
import os
import shutil

import boto3
import pytest
from filelock import FileLock
from hypothesis import settings

from espalier.data.synthetic import write_scenes
from espalier_edge.bundle import Bundle
from helpers import QUICK, SHARED_DATA, SMALL, espalier
from servers import eventually, free_port, http, program, running

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=40)
settings.load_profile("seeded")


def pytest_configure(config):
    """Each worker keeps to its own cores: torch's threads wait by spinning, and would starve the other's."""
    if (worker := getattr(config, "workerinput", None)) and hasattr(os, "sched_setaffinity"):
        cores, number = sorted(os.sched_getaffinity(0)), int(worker["workerid"].removeprefix("gw"))
        own = cores[number :: worker["workercount"]] or cores
        os.sched_setaffinity(0, own)
        os.environ["OMP_NUM_THREADS"] = str(len(own))


@pytest.fixture(scope="session", autouse=True)
def _isolated_user(tmp_path_factory):
    """No test reads or leaves anything in the user's own caches and configuration."""
    home = tmp_path_factory.mktemp("home")
    os.environ.update(
        XDG_CACHE_HOME=str(home / "cache"),
        XDG_CONFIG_HOME=str(home / "config"),
        XDG_DATA_HOME=str(home / "share"),
        DVC_SITE_CACHE_DIR=str(home / "dvc"),
        GIT_CONFIG_GLOBAL=str(home / "gitconfig"),
        AWS_EC2_METADATA_DISABLED="true",
    )
    (home / "gitconfig").write_text("[user]\nname = Test\nemail = test@example.com\n")


@pytest.fixture(scope="session")
def scenes(tmp_path_factory):
    folder = tmp_path_factory.mktemp("scenes")
    write_scenes(folder, 60, seed=3, side=192)
    return folder


@pytest.fixture(scope="session")
def trained(tmp_path_factory, scenes):
    """A project after one real run, long enough to learn. Tests that change it take `project` instead."""
    base = tmp_path_factory.getbasetemp()
    folder = (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / "trained"
    with FileLock(folder.with_suffix(".lock")):  # the workers share it
        if not (summary := folder / "outputs" / "summary" / "summary.json").exists():
            shutil.copytree(scenes, folder / "data" / "raw")
            options = (*QUICK, *SMALL, "-S", "train.steps=400", "-S", "report.heatmaps=false")
            # Scores on nine val photos are noisy, and INT8 must stay in the running on any processor.
            options += ("-S", "int8.max_loss=0.05", "-S", "select.margin=0.1")
            done = espalier("run", "--project", folder, "--json", *options)
            assert "leaked" not in done.stderr  # what native libraries print when a process ends untidily
            assert json.loads(done.stdout) == json.loads(summary.read_text())
    return folder, json.loads(summary.read_text())


@pytest.fixture
def project(trained, tmp_path):
    return shutil.copytree(trained[0], tmp_path / "project")


@pytest.fixture(scope="session")
def bundle(trained):
    return Bundle.open(trained[0] / trained[1]["bundle"])


@pytest.fixture
def real_data():
    if not SHARED_DATA.is_dir():
        pytest.skip("set ESPALIER_TEST_DATA to the folder of the public data sets")
    return SHARED_DATA


@pytest.fixture(scope="session")
def float_bundle(trained):
    return Bundle.open(trained[0] / "outputs" / "candidates" / "espalier")


@pytest.fixture
def s3(tmp_path_factory, monkeypatch):
    """A client of a real MinIO that has the bucket `plant`. `start` brings its `server` back."""
    address, folder = f"127.0.0.1:{free_port()}", tmp_path_factory.mktemp("s3")
    for name, value in {
        "AWS_ENDPOINT_URL": f"http://{address}",
        "AWS_DEFAULT_REGION": "us-east-1",
        **dict.fromkeys(("AWS_ACCESS_KEY_ID", "MINIO_ROOT_USER"), "test-key"),
        **dict.fromkeys(("AWS_SECRET_ACCESS_KEY", "MINIO_ROOT_PASSWORD"), "test-secret"),
        **dict.fromkeys(("MINIO_UPDATE", "MINIO_BROWSER"), "off"),
    }.items():
        monkeypatch.setenv(name, value)
    with contextlib.ExitStack() as stack:
        client = boto3.Session().client("s3")

        def start():
            client.server = stack.enter_context(running(program("minio"), "server", "--address", address, folder))
            eventually(lambda: http().get(f"http://{address}/minio/health/cluster").is_success)

        client.start = start
        start()
        client.create_bucket(Bucket="plant")
        yield client


@pytest.fixture
def page():
    """A tab of a real browser, in which no script may fail or open a dialog."""
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        tab, troubles = playwright.chromium.launch(executable_path=program("chromium")).new_page(), []
        tab.on("pageerror", lambda error: troubles.append(error))
        tab.on("dialog", lambda dialog: (troubles.append(dialog.message), dialog.dismiss()))
        yield tab
    assert not troubles
