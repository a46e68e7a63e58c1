"""Brings a cluster's run back as a DVC experiment on the project's latest commit."""

import contextlib
import os
import subprocess
import tempfile
from collections.abc import Iterator, Mapping
from pathlib import Path

from dvc.config import Config

from espalier_edge.errors import InputError
from espalier_edge.files import write_text
from espalier_fleet.storage import S3_SCHEME, open_store
from espalier_pipelines import dvc_pipeline
from espalier_pipelines.cluster.transport import Transport
from espalier_pipelines.dvc_driver import dvc
from espalier_pipelines.dvc_pipeline import LOCK_FILE
from espalier_pipelines.dvc_stage import write_fingerprints
from espalier_pipelines.params import as_yaml, document_of
from espalier_pipelines.repository import GIT_IDENTITY
from espalier_pipelines.settings import PARAMS_FILE, Settings

TOKEN_VARIABLE = "ESPALIER_GIT_TOKEN"

_SETTING = "cluster.git_remote"
# git asks this for a password, so the token is in no address, file or argument.
_HELPER = f'!f() {{ echo username=espalier; echo "password=${TOKEN_VARIABLE}"; }}; f'


def check_remote(remote: str) -> None:
    with _cloned(remote):
        _git("push", "--dry-run", "origin", "HEAD:refs/exps/trial")
        config = Config(".dvc")
        if not (url := config["remote"].get(config["core"].get("remote"), {}).get("url")):
            raise InputError(
                f"{_SETTING}: {remote} has no default DVC remote. In the project, run `dvc remote add -d NAME "
                "s3://BUCKET/dvc`, then commit and push."
            )
        if url.startswith(S3_SCHEME):
            open_store(url, f"The DVC remote of {_SETTING}").check()


def push_experiment(settings: Settings, name: str, built: Mapping[str, str], transport: Transport) -> None:
    """`built` has each output's digest, by its path in a project."""
    assert settings.cluster.git_remote
    with _cloned(settings.cluster.git_remote):
        write_text(Path(dvc_pipeline.DVC_FILE), dvc_pipeline.render())
        write_text(Path(PARAMS_FILE), as_yaml(document_of(settings)))
        write_fingerprints()
        for path, digest in built.items():
            transport.fetch(digest, Path(path))
        dvc(Path(), "exp", "save", "--name", name, "--include-untracked", str(LOCK_FILE))
        # The files go first, so that no clone sees an experiment without them.
        dvc(Path(), "push")
        refs = _git("for-each-ref", "--format=%(refname)", f"refs/exps/*/*/{name}").split()
        _git("push", "--force", "origin", *refs)


@contextlib.contextmanager
def _cloned(remote: str) -> Iterator[None]:
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        _git("clone", "--quiet", "--depth=1", "--", remote, ".")
        for key, value in GIT_IDENTITY.items():
            _git("config", key, value)
        yield


def _git(*arguments: str) -> str:
    command = ["git", "-c", f"credential.helper={_HELPER}", *arguments]
    environment = os.environ | {"GIT_TERMINAL_PROMPT": "0"}
    done = subprocess.run(command, env=environment, capture_output=True, text=True, check=False)
    if done.returncode:
        raise InputError(f"{_SETTING}: git failed. Check the address and {TOKEN_VARIABLE}.\n{done.stderr}")
    return done.stdout
