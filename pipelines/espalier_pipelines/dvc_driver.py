"""Runs DVC in a project."""

import contextlib
import os
import signal
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path

import psutil

from espalier_edge.errors import InputError
from espalier_pipelines.dvc_stage import COMPLAINT_VARIABLE

_STANDARD_ERROR = 2
_SECONDS_TO_STOP_UNASKED = 1


def dvc(project: Path, *arguments: str) -> None:
    """All that DVC and the stages print goes to standard error."""
    with tempfile.TemporaryDirectory() as scratch:
        complaint = Path(scratch, "complaint")
        environment = os.environ | {
            # The stages must be this installation's, whether or not its environment is activated.
            "PATH": os.pathsep.join([sysconfig.get_path("scripts"), os.environ.get("PATH", os.defpath)]),
            COMPLAINT_VARIABLE: str(complaint),
        }
        command = [sys.executable, "-m", "dvc", *arguments]
        with subprocess.Popen(command, cwd=project, env=environment, stdout=_STANDARD_ERROR) as process:
            try:
                process.wait()
            except KeyboardInterrupt:
                _stop(process)
                raise SystemExit("Stopped. Finished stages are kept: the same command goes on from here.") from None
        if complaint.exists():
            raise InputError(complaint.read_text(encoding="utf-8"))
    if process.returncode:
        raise SystemExit(f"`dvc {arguments[0]}` failed in {project}; the cause is above.")


def _stop(process: subprocess.Popen[bytes]) -> None:
    """Ctrl-C reaches DVC and its stage by itself. A signal sent to this process alone must be passed on."""
    try:
        process.wait(_SECONDS_TO_STOP_UNASKED)
    except subprocess.TimeoutExpired:
        parent = psutil.Process(process.pid)
        for member in [parent, *parent.children(recursive=True)]:
            with contextlib.suppress(psutil.NoSuchProcess):
                member.send_signal(signal.SIGINT)
        process.wait()
