import json
import os
import shutil

import pytest
from hypothesis import settings

from espalier.data.synthetic import write_scenes
from espalier_edge.bundle import Bundle
from helpers import QUICK, SHARED_DATA, espalier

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
    folder = tmp_path_factory.mktemp("trained")
    shutil.copytree(scenes, folder / "data" / "raw")
    done = espalier("run", "--project", folder, "--json", *QUICK, "-S", "train.steps=400", "-S", "model.size=160")
    assert "leaked" not in done.stderr  # what native libraries print when a process ends untidily
    return folder, json.loads(done.stdout)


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
