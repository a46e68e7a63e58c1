"""Runs DVC in a project."""

import contextlib
import os
import re
import signal
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path

import psutil

from espalier_edge.errors import InputError
from espalier_pipelines.dvc_stage import COMPLAINT_VARIABLE
from espalier_pipelines.stage_server import stage_server

_SECONDS_TO_STOP_UNASKED = 1


def dvc(project: Path, *arguments: str) -> None:
    """The stages and DVC's errors speak on standard error. Its chatter is dropped; `--quiet` would drop errors too."""
    _release_stale_lock(project)
    with tempfile.TemporaryDirectory() as scratch, stage_server(arguments[0] == "repro") as (address, servers):
        complaint = Path(scratch, "complaint")
        environment = os.environ | {
            # The stages must be this installation's, whether or not its environment is activated.
            "PATH": os.pathsep.join([sysconfig.get_path("scripts"), os.environ.get("PATH", os.defpath)]),
            COMPLAINT_VARIABLE: str(complaint),
            **address,
        }
        command = [sys.executable, "-m", "espalier_pipelines.dvc_main", *arguments]
        with subprocess.Popen(command, cwd=project, env=environment, stdout=subprocess.DEVNULL) as process:
            try:
                process.wait()
            except KeyboardInterrupt:
                _stop(process, servers)
                raise SystemExit("Stopped. Finished stages are kept: the same command goes on from here.") from None
        if complaint.exists():
            raise InputError(complaint.read_text(encoding="utf-8"))
    if process.returncode:
        raise SystemExit(f"`dvc {arguments[0]}` failed in {project}; the cause is above.")


def _release_stale_lock(project: Path) -> None:
    """DVC trusts the lock of a killed run if its process id is still taken, as it often is in a container."""
    lock = project / ".dvc" / "tmp" / "rwlock"
    holders = re.findall(rb'"pid": (\d+)', lock.read_bytes()) if lock.exists() else []
    if holders and not any(_is_dvc(int(pid)) for pid in holders):
        lock.unlink()


def _is_dvc(pid: int) -> bool:
    try:
        return any("dvc" in word for word in psutil.Process(pid).cmdline()[:3])
    except psutil.NoSuchProcess:  # a zombie too
        return False


def _stop(process: subprocess.Popen[bytes], servers: list[int]) -> None:
    """Ctrl-C reaches DVC and its stage by itself. A signal sent to this process alone must be passed on."""
    try:
        process.wait(_SECONDS_TO_STOP_UNASKED)
    except subprocess.TimeoutExpired:
        parents = [psutil.Process(pid) for pid in (process.pid, *servers)]
        for member in [*parents, *(child for parent in parents for child in parent.children(recursive=True))]:
            with contextlib.suppress(psutil.NoSuchProcess):
                member.send_signal(signal.SIGINT)
        process.wait()
