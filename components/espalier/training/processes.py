"""Training in several processes on one machine, through torchrun."""

import ctypes
import os
import signal
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from torch import distributed

from espalier.training.device import Compute

_PR_SET_PDEATHSIG = 1


def run_in_processes(count: int, module: str, argument: str) -> None:
    """Run `python -m module argument` this many times, as one group."""
    command = [
        *(sys.executable, "-m", "torch.distributed.run"),
        *("--standalone", "--local-addr", "127.0.0.1", "--nproc-per-node", str(count)),
        *("-m", module, argument),
    ]
    # The processes share a machine, so their traffic has no reason to leave it.
    loopback = {"GLOO_SOCKET_IFNAME": "lo", "NCCL_SOCKET_IFNAME": "lo"} if sys.platform == "linux" else {}
    with subprocess.Popen(command, env=loopback | os.environ, preexec_fn=_end_with_parent) as launcher:
        try:
            launcher.wait()
        except KeyboardInterrupt:
            launcher.terminate()
            launcher.wait()
            raise
    if launcher.returncode:
        raise RuntimeError("a training process failed; the cause is above")


@contextmanager
def process_group(compute: Compute) -> Iterator[None]:
    _end_with_parent()
    compute.claim()
    distributed.init_process_group("cpu:gloo,cuda:nccl" if compute.device.type == "cuda" else "gloo")
    try:
        yield
    finally:
        distributed.destroy_process_group()


def _end_with_parent() -> None:
    """torchrun's processes have sessions of their own, and would train on after the run was killed."""
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
