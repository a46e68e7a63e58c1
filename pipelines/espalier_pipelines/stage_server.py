"""Runs DVC's stages as forks of one process, so that a run imports torch once and not once for each stage.

DVC still starts `espalier stage`, which hands its work over here. Under a plain `dvc repro` it does the work itself.
"""

import atexit
import importlib
import json
import os
import platform
import signal
import socket
import subprocess
import sys
import tempfile
import threading
import traceback
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from espalier_edge.errors import run_command
from espalier_pipelines.handover import SOCKET_VARIABLE
from espalier_pipelines.process import prepare_process


@contextmanager
def stage_server(wanted: bool) -> Iterator[tuple[dict[str, str], list[int]]]:
    """Yields what the stages' environment needs, and the server's process id. Only on Linux is forking safe."""
    if not wanted or platform.system() != "Linux":
        yield {}, []
        return
    # The folder is this user's alone, and short enough for a socket's name wherever TMPDIR points.
    with tempfile.TemporaryDirectory(dir="/tmp") as folder, socket.socket(socket.AF_UNIX) as listener:
        listener.bind(address := f"{folder}/stages")
        listener.listen()
        command = [sys.executable, "-m", __name__, str(listener.fileno())]
        with subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL, pass_fds=[listener.fileno()]
        ) as server:
            listener.close()
            yield {SOCKET_VARIABLE: address}, [server.pid]


def _serve(listener: socket.socket) -> None:
    prepare_process()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    from espalier_pipelines.dvc_stage import modules_needed

    while True:
        connection, _ = listener.accept()
        with connection, suppress(OSError):
            request = json.loads(connection.makefile().readline())
            os.chdir(request["folder"])
            for module in modules_needed(request["name"], request["slot"]):
                with suppress(Exception):  # the fork meets the error again, and reports it
                    importlib.import_module(module)
            with warnings.catch_warnings(action="ignore", category=DeprecationWarning):  # the threads here are idle
                child = os.fork()
            if not child:
                listener.close()
                os._exit(_run(request))
            status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
            connection.sendall(str(status if status >= 0 else 128 - status).encode())


def _run(request: dict[str, Any]) -> int:
    from espalier_pipelines.dvc_stage import run_stage

    os.environ.update(request["environment"])
    prepare_process()
    try:
        run_command(lambda: run_stage(request["name"], request["slot"]))
    except SystemExit as end:
        if isinstance(end.code, str):
            print(end.code, file=sys.stderr)
        return end.code if isinstance(end.code, int) else 1
    except KeyboardInterrupt:
        return 128 + signal.SIGINT
    except BaseException:
        traceback.print_exc()
        return 1
    finally:
        atexit._run_exitfuncs()  # the libraries tidy up, without the second that tearing torch down takes
        sys.stderr.flush()
    return 0


def _end_with_parent() -> None:
    os.read(sys.stdin.fileno(), 1)
    os._exit(0)


if __name__ == "__main__":
    _serve(socket.socket(fileno=int(sys.argv[1])))
